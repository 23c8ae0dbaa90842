import type { Site } from "./crawl-site.js";
import { chain, links, numberIn, page, range, story, word } from "./finite-sites.js";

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
    if (target.startsWith("/product")) return story(numberIn(target));
    const chosen = choices.get(target) ?? new Map<string, string>();
    const salt = Buffer.from(target).reduce((sum, byte) => (sum * 31 + byte) % 9973, 0);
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
