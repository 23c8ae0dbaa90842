import type { SearchHit } from "../../../index.js";
import { type Answer, href } from "../api.js";
import { type Child, h } from "../dom.js";
import { live, type ViewInput } from "../live.js";
import { badge, empty, filters, heading, pager, table, tabs, time, titled } from "../widgets.js";
import { plain } from "../words.js";

const STAGES = {
  "": "All crawled",
  ok: "OK",
  redirect: "Redirects",
  missing: "Missing",
  failed: "Failed",
  queued: "Queued",
  skipped: "Skipped",
};
const WAYS = { pages: "List", search: "Search", sections: "Sections" };

export function pagesHeading(current: keyof typeof WAYS): Child {
  const ways = Object.entries(WAYS).map(([view, name]) => [name, href(view), view === current] as const);
  return heading("Pages", tabs("Ways to find a page", ways));
}

function stateOf({ skip, state, status }: Answer<"urls">["rows"][number]): Child {
  return skip ? badge(skip) : badge(state ?? "queued", [state ?? "queued", status !== null && ` ${status}`]);
}

export function pagesView({ query, signal }: ViewInput): Child {
  const list = live("urls", { query, signal }, ({ rows, more }) => {
    if (rows.length === 0) {
      return query.part || query.stage
        ? empty("No URL matches", "Try a wider filter.")
        : empty("No pages yet", "They are listed here as ", h("code", {}, "crawlite crawl"), " visits them.");
    }
    const urls = table(rows, [
      ["Page", ({ url, title }) => titled(url, title), "wide"],
      ["State", stateOf],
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

function hit({ url, title, snippet, highlights, anchor, headings }: SearchHit): HTMLElement {
  const edges = [0, ...highlights.flat(), snippet.length];
  const parts = edges
    .slice(1)
    .map((end, n) => h(n % 2 === 0 ? "span" : "mark", {}, plain(snippet.slice(edges[n], end))));
  const below = headings.filter((name, n) => n > 0 || !title?.replace(/\s+/g, " ").includes(name));
  const place = [below.join(" › "), anchor !== null && `#${anchor}`].filter(Boolean).join("  ");
  return h("li", {}, titled(url, title), place !== "" && h("p", "faint note", plain(place)), h("p", "note", parts));
}

function hits({ done, value }: Answer<"search">): Child {
  if (!done) {
    const progress = h("progress", { value: value.indexed, "aria-label": "Pages indexed" });
    return empty("Indexing new pages", "This is done once for each page.", progress);
  }
  if (value.hits.length === 0) return empty("No page has that", "Try fewer words.");
  return h("ol", "card hits", value.hits.map(hit));
}

export function searchView({ query, signal }: ViewInput): Child {
  const form = filters("search", query, [{ name: "words", label: "Words on the page", type: "search" }], "Search");
  const advice = "A page must have every word. Words in double quotes must stand together.";
  const results = query.words ? live("search", { query, signal }, hits) : empty("Search the text of all pages", advice);
  return [pagesHeading("search"), form, results];
}
