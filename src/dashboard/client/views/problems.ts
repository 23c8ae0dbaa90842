import type { ReportRows } from "../../../index.js";
import { address, href } from "../api.js";
import { type Child, h } from "../dom.js";
import { live, type ViewInput } from "../live.js";
import { badge, type Column, empty, heading, link, pageLink, table, tabs, time } from "../widgets.js";
import { counted, figure, plain } from "../words.js";

type Name = Exclude<keyof ReportRows, "duplicates" | "noisy">;

interface Report<Row> {
  tab: string;
  none: [title: string, advice: string];
  columns: Column<Row>[];
}

const LINKERS_SHOWN = 3;

function statusOf({ status, error, errorKind }: ReportRows["broken"]): Child {
  return [
    badge(status === 404 || status === 410 ? "missing" : "failed", status ?? "No answer"),
    error !== null && errorKind !== "http" && h("p", "faint note cause", plain(error)),
  ];
}

function linkers({ url, linkedFrom }: { url: string; linkedFrom: string[] }, none = "It is a seed"): Child {
  if (linkedFrom.length === 0) return h("span", "faint", none);
  const others = linkedFrom.length - LINKERS_SHOWN;
  return [
    linkedFrom.slice(0, LINKERS_SHOWN).map(pageLink),
    others > 0 && link(href("page", { url }), `and ${counted(others, "other page")}`, "faint"),
  ];
}

function endOf({ loop, finalStatus }: ReportRows["redirects"]): Child {
  if (loop) return badge("failed", "A loop");
  return finalStatus === null ? badge("", "Not asked") : badge(finalStatus < 400 ? "ok" : "failed", finalStatus);
}

const SKIPPED: Column<ReportRows["skipped"]>[] = [
  ["URL", ({ url }) => pageLink(url), "wide"],
  ["Reason", ({ reason }) => reason && badge(reason)],
  ["Found on", ({ foundOn }) => foundOn && pageLink(foundOn), "wide"],
];

const REPORTS: { [Each in Name]: Report<ReportRows[Each]> } = {
  broken: {
    tab: "Broken links",
    none: [
      "No broken links",
      "To check images, and links that leave the site, crawl with --check-assets and --check-external.",
    ],
    columns: [
      ["URL", ({ url }) => pageLink(url), "wide"],
      ["Status", statusOf],
      ["Linked from", (row) => linkers(row), "wide"],
    ],
  },
  unchecked: {
    tab: "Unchecked",
    none: ["No unchecked links", "Links that a bot wall or the like kept from being checked would be listed here."],
    columns: [
      ["URL", ({ url }) => pageLink(url), "wide"],
      [
        "Reason",
        ({ reason, error }) => [badge("", reason), error !== null && h("p", "faint note cause", plain(error))],
      ],
      ["Linked from", (row) => linkers(row), "wide"],
    ],
  },
  anchors: {
    tab: "Anchors",
    none: ["No broken anchors", "Links to a #fragment that their page does not have would be listed here."],
    columns: [
      ["Link", ({ url }) => pageLink(url), "wide"],
      ["Linked from", (row) => linkers(row), "wide"],
    ],
  },
  redirects: {
    tab: "Redirects",
    none: ["No redirects", "Chains and loops would be listed here."],
    columns: [
      ["From", ({ url }) => pageLink(url), "wide"],
      ["Status", ({ status }) => badge("redirect", status)],
      ["To", ({ chain }) => chain.slice(1).map(pageLink), "wide"],
      ["Ends in", endOf],
    ],
  },
  errors: {
    tab: "Errors",
    none: ["No errors", "Pages that failed, and sites that did not answer, would be listed here."],
    columns: [
      ["URL", ({ url }) => pageLink(url), "wide"],
      ["Error", ({ error }) => plain(error), "wide"],
      ["Last visit", (row) => time(row.lastCrawledAt)],
    ],
  },
  titles: {
    tab: "Titles",
    none: ["No missing or shared titles", "Each content page has a title of its own."],
    columns: [
      ["URL", ({ url }) => pageLink(url), "wide"],
      ["Title", ({ title }) => (title === null ? h("span", "faint", "None") : plain(title)), "wide"],
      ["Pages alike", ({ pages }) => figure(pages)],
    ],
  },
  orphans: {
    tab: "Orphans",
    none: ["No orphans", "Pages to which no links lead from a seed would be listed here."],
    columns: [
      ["URL", ({ url }) => pageLink(url), "wide"],
      ["Found on", ({ foundOn }) => foundOn && pageLink(foundOn), "wide"],
      ["Linked from", (row) => linkers(row, row.certain ? "No page" : "No page so far"), "wide"],
    ],
  },
  slow: {
    tab: "Slow",
    none: ["No times yet", "Pages are listed here by how long their answers took to begin."],
    columns: [
      ["URL", ({ url }) => pageLink(url), "wide"],
      ["Response", ({ responseMs }) => `${figure(responseMs)} ms`],
      ["Last visit", (row) => time(row.lastCrawledAt)],
    ],
  },
  traps: {
    tab: "Traps",
    none: ["No traps", "Endless calendars and filters are cut off, and listed here."],
    columns: SKIPPED,
  },
  skipped: {
    tab: "Skipped",
    none: ["Nothing was skipped", "URLs that the scope, a pattern or robots.txt left out would be listed here."],
    columns: SKIPPED,
  },
};

function listOf<Each extends Name>(name: Each, signal: AbortSignal): Child {
  const { none, columns } = REPORTS[name];
  return live("problems", { query: { report: name }, signal }, ({ done, value: { rows, more } }) => {
    if (rows.length === 0) return done ? empty(...none) : null;
    const note = !done ? "Still looking…" : more && `These are the first ${figure(rows.length)}. The CSV has all.`;
    return [note && h("p", "faint", note), h("div", "card flush", table(rows as ReportRows[Each][], columns))];
  });
}

export function problemsView({ query, signal }: ViewInput): Child {
  const names = Object.keys(REPORTS) as Name[];
  const name = names.find((each) => each === query.report) ?? "broken";
  const download = h(
    "a",
    { class: "button", href: address(`/${name}.csv`, { flat: "1" }), download: true },
    "Download CSV",
  );
  const reports = names.map((report) => [REPORTS[report].tab, href("problems", { report }), report === name] as const);
  return [heading("Problems", download), tabs("Reports", reports), listOf(name, signal)];
}
