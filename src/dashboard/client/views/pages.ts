import type { SearchHit } from "../../../index.js";
import { href, read } from "../api.js";
import { type Child, h } from "../dom.js";
import { live, type Visit } from "../live.js";
import { badge, empty, filters, pager, table, tabs, time, titled } from "../widgets.js";
import { plain } from "../words.js";

const STAGES = [
  ["", "All crawled"],
  ["ok", "OK"],
  ["redirect", "Redirects"],
  ["missing", "Missing"],
  ["failed", "Failed"],
  ["queued", "Queued"],
  ["skipped", "Skipped"],
] as const;

export function pagesHeading(current: "pages" | "search" | "sections"): Child {
  const views = [
    ["List", "pages"],
    ["Search", "search"],
    ["Sections", "sections"],
  ] as const;
  return h(
    "div",
    "heading",
    h("h1", {}, "Pages"),
    tabs(
      "Ways to find a page",
      views.map(([name, view]) => [name, href(view), view === current]),
    ),
  );
}

export function pagesView({ query, signal }: Visit): Child {
  const list = live({ load: () => read("urls", query), signal }, ({ rows, more }) => {
    if (rows.length === 0) {
      return query.part || query.stage
        ? empty("No URL matches", "Try a wider filter.")
        : empty("No pages yet", "They are listed here as ", h("code", {}, "crawlite crawl"), " visits them.");
    }
    const urls = table(rows, [
      ["Page", ({ url, title }) => titled(url, title), "wide"],
      [
        "State",
        ({ skip, state, status }) =>
          skip ? badge(skip) : badge(state ?? "queued", [state ?? "queued", status !== null && ` ${status}`]),
      ],
      ["Depth", ({ depth }) => depth, "figure"],
      ["Last visit", ({ lastCrawledAt }) => time(lastCrawledAt)],
    ]);
    return [h("div", "card flush", urls), pager("pages", query, "after", more && rows.at(-1)?.id)];
  });
  return [
    pagesHeading("pages"),
    filters("pages", query, [
      { name: "part", label: "URL contains", type: "search" },
      { name: "stage", label: "State", options: STAGES },
    ]),
    list,
  ];
}

function hit({ url, title, snippet, highlights }: SearchHit): HTMLElement {
  const edges = [0, ...highlights.flat(), snippet.length];
  const parts = edges
    .slice(1)
    .map((end, n) => h(n % 2 === 0 ? "span" : "mark", {}, plain(snippet.slice(edges[n], end))));
  return h("li", {}, titled(url, title), h("p", "note", parts));
}

export function searchView({ query, signal }: Visit): Child {
  const form = filters("search", query, [{ name: "words", label: "Words on the page", type: "search" }], "Search");
  if (!query.words)
    return [
      pagesHeading("search"),
      form,
      empty("Search the text of all pages", "A page must have every word. Words in double quotes must stand together."),
    ];
  const list = live({ load: () => read("search", query), signal }, ({ done, value }) => {
    if (!done)
      return empty(
        "Indexing new pages",
        "This is done once for each page.",
        h("progress", { value: value.indexed, "aria-label": "Pages indexed" }),
      );
    return value.hits.length === 0
      ? empty("No page has that", "Try fewer words.")
      : h("ol", "card hits", value.hits.map(hit));
  });
  return [pagesHeading("search"), form, list];
}
