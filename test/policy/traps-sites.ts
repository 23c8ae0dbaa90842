import type { Site } from "./traps-crawl.js";

const range = (length: number) => Array.from({ length }, (_, n) => n);
const page = (title: string) => `<title>${title}</title><p>${title} body</p>`;
const links = (...hrefs: (string | false)[]) =>
  hrefs.map((href) => (href ? `<a href="${href}">link</a>` : "")).join("\n");
const numberIn = (target: string) => Number(/\d+/.exec(target)?.[0] ?? 0);
const word = (n: number) =>
  (n * 7919 + 20_000).toString(26).replace(/\d/g, (digit) => "qrstuvwxyz".charAt(Number(digit)));

function seeded(): (below: number) => number {
  let seed = 1;
  return (below) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * below);
  };
}

function tokens(alphabet: string, length: number): () => string {
  const random = seeded();
  return () => Array.from({ length }, () => alphabet[random(alphabet.length)]).join("");
}

const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const HEX = "0123456789abcdef";

/** `pages` pages of a list, each with links to `each` items. */
function list(
  pages: number,
  each: number,
  listText: (n: number) => string,
  item: (n: number) => string,
  nextFirst = false,
): Site {
  return (target) => {
    const n = numberIn(target);
    if (target.startsWith("/item")) return item(n);
    const all = [...range(each).map((k) => `/item/${n * each + k}`), n + 1 < pages && `/list?page=${n + 1}`];
    return listText(n) + links(...(nextFirst ? all.reverse() : all));
  };
}

const story = (n: number) => `<title>${word(n)}</title><p>The story of ${word(n)}.</p>`;
const chain =
  (length: number, path: string, text: (n: number) => string): Site =>
  (target) =>
    text(numberIn(target)) + links(numberIn(target) + 1 < length && `${path}${numberIn(target) + 1}`);
const tree =
  (size: number, text: (n: number) => string): Site =>
  (target) =>
    text(numberIn(target)) + links(...[1, 2].map((k) => 2 * numberIn(target) + k).map((k) => k < size && `/${k}`));
const hubs =
  (count: number, each: number, hub: (n: number) => string, leaf: (n: number) => string): Site =>
  (target) => {
    const n = numberIn(target);
    if (target === "/") return links(...range(count).map((k) => `/hub/${k}`));
    return target.startsWith("/hub") ? hub(n) + links(...range(each).map((k) => `/leaf/${n * each + k}`)) : leaf(n);
  };
const BOILERPLATE = range(300).map((n) => `<p>A line about ${word(n)} that stands on every page of the site.</p>`);

/** Sites that end, each with its number of pages. */
export const REAL_SITES: Record<string, [pages: number, site: Site]> = {
  "a tree of pages that say only their number": [5000, tree(5000, (n) => page(`Page ${n}`))],
  "a tree of pages with one new line among hundreds": [
    800,
    tree(
      800,
      (n) =>
        `<title>Site</title>${BOILERPLATE.toSpliced(151, 0, `<p>${word(n + 999).repeat(1 + (n % 7))}</p>`).join("")}`,
    ),
  ],
  "a chain of pages that say only their number": [900, chain(900, "/p/", (n) => page(`Page ${n}`))],
  "a chain of stories": [3000, chain(3000, "/story/", story)],
  "a chain of pages that say only their name": [
    600,
    (target) => {
      const n = range(600).findIndex((k) => target === `/${word(k)}`);
      return page(word(n)) + links(n < 598 && `/${word(n + 1)}`);
    },
  ],
  "identical leaves under one page": [
    3002,
    hubs(
      1,
      3000,
      () => "",
      () => page("Leaf"),
    ),
  ],
  "identical leaves under identical pages": [
    4201,
    hubs(
      200,
      20,
      () => "",
      () => page("Leaf"),
    ),
  ],
  "stories under a thousand identical pages": [3001, hubs(1000, 2, () => page("Index"), story)],
  "a list of 5,000 numbered pages and items": [
    10_000,
    list(
      5000,
      1,
      (n) => page(`List ${n}`),
      (n) => page(`Item ${n}`),
    ),
  ],
  "a list that links to its next page first": [
    1200,
    list(
      600,
      1,
      (n) => page(`List ${n}`),
      (n) => page(`Item ${n}`),
      true,
    ),
  ],
  "a list of identical pages that lead to stories": [3000, list(1000, 2, () => page("Index"), story)],
  "a list of items that each lead to an empty page": [
    4500,
    (target) =>
      target.startsWith("/reviews")
        ? page("No reviews")
        : list(
            1500,
            1,
            () => page("Index"),
            (n) => page(`Item ${n}`) + links(`/reviews/${n}`),
          )(target),
  ],
  "a catalogue that differs only in prices": [
    4400,
    list(
      400,
      10,
      () => page("Shop"),
      (n) => `${page("Product")}<p>$${(n * 37) % 991}.${n % 89}</p>`,
    ),
  ],
  "tables of figures for 1,500 days": [
    1500,
    (target) => {
      const n = target === "/" ? 0 : Date.parse(target.slice(7)) / 86_400_000;
      const next = new Date((n + 1) * 86_400_000).toISOString().slice(0, 10);
      const rows = range(8).map((k) => `<p>${word(k)} ${((n * 7919 + k) % 100_003) / 1000}</p>`);
      return page("Rates") + rows.join("") + links(n < 1499 && `/rates/${next}`);
    },
  ],
  "a diary with an entry every other month": [
    2000,
    (target) => {
      const n = target === "/" ? 0 : Date.parse(target.slice(7)) / 86_400_000;
      const next = new Date((n + 1) * 86_400_000).toISOString().slice(0, 10);
      return page("Diary") + (n % 60 === 0 ? story(n) : "") + links(n < 1999 && `/diary/${next}`);
    },
  ],
  "a gallery with no text, photo by photo": [
    900,
    chain(900, "/photo/", (n) => `<title>Holiday</title><img src="/${n}.jpg">`),
  ],
  "a gallery with no text, by index pages": [
    3300,
    list(
      300,
      10,
      () => "",
      (n) => `<img src="/${n}.jpg">`,
    ),
  ],
};

const DAY_MS = 86_400_000;
const TODAY = Date.UTC(2026, 0, 15);
const NAVIGATION = `<nav>${links("/about", "/contact")}</nav>`;

/** Month pages that link both ways and to each of their days, which link to the days beside them. */
function calendar(language: string, urlOf: (date: Date, whole: "month" | "day") => string, noise = () => ""): Site {
  const dates = new Map<string, [Date, "month" | "day"]>([["/", [new Date(TODAY), "month"]]]);
  const link = (at: number, whole: "month" | "day", text: string) => {
    const url = urlOf(new Date(at), whole);
    dates.set(url, [new Date(at), whole]);
    return `<a href="${url}">${text}</a>`;
  };
  const month = new Intl.DateTimeFormat(language, { month: "long", year: "numeric", timeZone: "UTC" });
  const day = new Intl.DateTimeFormat(language, { dateStyle: "full", timeZone: "UTC" });
  return (target) => {
    const [date, whole] = dates.get(target) ?? [];
    if (!date) return story(target.length);
    const title = (whole === "day" ? day : month).format(date);
    const at = (months: number, dayOfMonth: number) =>
      Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + months, dayOfMonth);
    const onward =
      whole === "day"
        ? [-1, 1].map((step) => link(date.getTime() + step * DAY_MS, "day", "→"))
        : [
            ...[-1, 1].map((step) => link(at(step, 15), "month", month.format(at(step, 15)))),
            ...range(28).map((n) => link(at(0, n + 1), "day", `${n + 1}`)),
          ];
    return `<title>${title}</title>${NAVIGATION}<h1>${title}</h1><p>No events.</p>${noise()}<ul><li>${onward.join("<li>")}</ul>`;
  };
}

const iso = (date: Date, whole: string) => date.toISOString().slice(0, whole === "day" ? 10 : 7);

function clockAndCounter(): () => string {
  const random = seeded();
  return () =>
    `<p>It is ${random(24)}:${10 + random(50)}.</p><p>Made in 0.${random(9999)} s</p><p>Visitor ${random(1e6)}</p>`;
}

/** Thirty real pages, whose links carry a new token each time. */
function sessions(token: () => string, urlOf: (name: string, token: string) => string): Site {
  const random = seeded();
  return (target) => {
    const n = range(30).findIndex((k) => target.includes(`/${word(k)}`));
    const id = token();
    return story(n + 1) + links(...range(6).map(() => urlOf(word(random(30)), id)));
  };
}

const FACETS = ["colour", "size", "brand", "cloth", "sort", "view"];

/** Filters and orders over 120 products. */
function shop(urlOf: (chosen: [string, string][]) => string, extra = (_target: string) => ""): Site {
  const choices = new Map<string, Map<string, string>>();
  return (target) => {
    if (target.startsWith("/cart")) return "blocked";
    if (target.startsWith("/product")) return story(numberIn(target));
    const chosen = choices.get(target) ?? new Map<string, string>();
    const salt = [...target].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9973, 0);
    const products = range(12).map((k) => (salt + k * 7) % 120);
    const filters = FACETS.flatMap((name, f) =>
      range(5).map((k) => {
        const value = name === "size" ? `${36 + k}` : word(500 + f * 5 + k);
        const next = new Map(chosen).set(name, value);
        choices.set(urlOf([...next]), next);
        return `<li><a href="${urlOf([...next])}">${value}</a>`;
      }),
    );
    const rows = products.map((n) => `<li><a href="/product/${n}">${word(n)}</a> $${10 + n}.99`);
    return `<title>Shop: ${[...chosen.values()].join(", ")}</title><p>${salt % 40} results</p><ul>${rows.join("")}</ul>
      <ul>${filters.join("")}</ul>${extra(target)}`;
  };
}

const query = (chosen: [string, string][]) => `/shop?${new URLSearchParams(chosen).toString()}`;

/** Sites that have no end. */
export const TRAPS: Record<string, () => Site> = {
  "a path that grows": () => () => page("Same") + links("more/"),
  "a path that branches": () => (target) =>
    `${page("Same")}<p>You are in ${target}</p>${links("docs/", "img/", "about/")}`,
  "a path that grows by numbers": () => (target) => page("Same") + links(`${target.length}/`, `${target.length + 1}/`),
  "a calendar in the query": () => calendar("en", (date, whole) => `/events?${whole}=${iso(date, whole)}`),
  "a calendar in the path, in German": () =>
    calendar("de", (date, whole) => `/termine/${iso(date, whole).replaceAll("-", "/")}/`),
  "a calendar of timestamps, in Russian": () =>
    calendar("ru", (date, whole) => `/?view=${whole}&time=${date.getTime() / 1000}`),
  "a calendar in parts, in Japanese": () =>
    calendar("ja", (d, whole) => `/${whole}.php?y=${d.getUTCFullYear()}&m=${d.getUTCMonth() + 1}&d=${d.getUTCDate()}`),
  "a calendar of offsets": () =>
    calendar("en", (date, whole) => `/whats-on?${whole}=${(date.getTime() - TODAY) / DAY_MS}`),
  "a calendar with a clock and a counter": () =>
    calendar("fr", (date, whole) => `/e/${iso(date, whole)}`, clockAndCounter()),
  "a calendar with a random token": () => {
    const token = tokens(`${LETTERS}0123456789`, 8);
    return calendar(
      "en",
      (date, whole) => `/e/${iso(date, whole)}`,
      () => `<p>Request ${token()}</p>`,
    );
  },
  "session ids in the query": () => sessions(tokens(HEX, 16), (name, id) => `/${name}?s=${id}`),
  "session ids in the path": () => sessions(tokens(HEX, 24), (name, id) => `/${id}/${name}`),
  "session ids of letters alone": () => sessions(tokens(LETTERS, 12), (name, id) => `/${id}/${name}`),
  "session ids of digits alone": () => sessions(tokens("0123456789", 7), (name, id) => `/${name}/view?s=${id}`),
  "filters in the query": () => shop(query),
  "filters in the path": () => shop((chosen) => `/shop/${chosen.flat().join("/")}`),
  "filters with links that robots.txt blocks": () =>
    shop(query, (target) => links(`/cart?back=${encodeURIComponent(target)}`)),
  "empty pages": () => chain(Infinity, "/list?page=", () => page("No results")),
  "empty pages with their number": () =>
    chain(Infinity, "/news/page/", (n) => `<title>News, page ${n}</title><p>Nothing here.`),
  "empty pages after full ones": () =>
    chain(Infinity, "/list?page=", (n) => (n < 30 ? story(n) : `<p>Showing ${n * 10} to ${n * 10 + 9} of 300`)),
  "pages that each lead to a 404": () => (target) =>
    target.startsWith("/gone")
      ? null
      : page("Same") + links(`/gone/${numberIn(target)}`, `/on/${numberIn(target) + 1}`),
};
