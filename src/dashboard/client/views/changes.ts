import type { Change, ChangeKind } from "../../../index.js";
import { href } from "../api.js";
import { type Child, h } from "../dom.js";
import { live, type ViewInput } from "../live.js";
import { badge, card, empty, filters, link, list, pageLink, pager, titled } from "../widgets.js";
import { diffOf } from "./diff.js";

const KINDS: Record<ChangeKind, string> = {
  added: "Added",
  changed: "Changed",
  moved: "Moved",
  gone: "Gone",
  back: "Back",
};
const PERIODS = { "": "Any time", "1d": "Last day", "7d": "Last week", "30d": "Last 30 days" };
const OPEN_DIFFS = 3;

function timeline(changes: readonly Change[], signal: AbortSignal): Child {
  const opened = changes.filter(({ kind }) => kind === "changed").slice(0, OPEN_DIFFS);
  const days = new Map<string, Child[]>();
  for (const change of changes) {
    const { id, url, kind, at, baseline, title, redirectTo } = change;
    const day = new Date(at).toLocaleDateString(undefined, { dateStyle: "full" });
    const entry = [
      h("time", { datetime: at, class: "faint" }, new Date(at).toLocaleTimeString(undefined, { timeStyle: "short" })),
      badge(baseline ? "baseline" : kind),
      h("div", {}, titled(url, title), kind === "moved" && redirectTo && h("p", "note", "to ", pageLink(redirectTo))),
      kind !== "gone" && kind !== "moved" && diffOf(id, opened.includes(change), signal),
    ];
    days.set(day, [...(days.get(day) ?? []), entry]);
  }
  return Array.from(days, ([day, entries]) => card(day, list("ol", "timeline", entries)));
}

export function changesView({ query, signal }: ViewInput): Child {
  const found = live("changes", { query, signal }, ({ rows, more }) => {
    if (rows.length > 0) return [timeline(rows, signal), pager("changes", query, "before", more && rows.at(-1)?.id)];
    if (query.kind || query.since || query.part) return empty("No change matches", "Try a wider filter.");
    const firstPass = !query.baseline && [" ", link(href("changes", { baseline: "on" }), "Show the first pass"), "."];
    const advice = "What a recrawl finds to be new, changed or gone is listed here.";
    return empty("Nothing has changed yet", advice, firstPass);
  });
  return [
    h("h1", {}, "Changes"),
    filters("changes", query, [
      { name: "part", label: "URL contains", type: "search" },
      { name: "kind", label: "Kind", options: { "": "All kinds", ...KINDS } },
      { name: "since", label: "Since", options: PERIODS },
      { name: "baseline", label: "First pass too", type: "checkbox" },
    ]),
    found,
  ];
}
