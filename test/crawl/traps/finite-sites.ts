import type { Site } from "./crawl-site.js";

export const range = (length: number) => Array.from({ length }, (_, n) => n);
export const page = (title: string) => `<title>${title}</title><p>${title} body</p>`;
export const links = (...hrefs: (string | false)[]) =>
  hrefs.map((href) => (href ? `<a href="${href}">link</a>` : "")).join("\n");
export const numberIn = (target: string) => Number(/\d+/.exec(target)?.[0] ?? 0);
export const word = (n: number) =>
  (n * 7919 + 20_000).toString(26).replace(/\d/g, (digit) => "qrstuvwxyz".charAt(Number(digit)));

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

export const story = (n: number) => `<title>${word(n)}</title><p>The story of ${word(n)}.</p>`;
export const chain =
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
