import { join } from "node:path";
import { checkExport, COLUMNS, counted, type Crawler, type ExportOptions, isStandardOutput } from "../../index.js";
import { defineCommand } from "../args/command.js";
import { ALL_PAGES_FLAG, EXPORT_FLAGS, repeatable, toggle, value } from "../args/options.js";
import { turnOffInlining } from "../inlining.js";
import { withCrawler } from "../open.js";
import { progressLine } from "../progress-line.js";
import { exitOnSignal } from "../signals.js";
import type { Terminal } from "../terminal.js";

export const SCRIPTS_FLAG = toggle("With --format site, let the pages' scripts run", "on");

export const command = defineCommand({
  details:
    "It reads the database and makes no request. By default it prints JSON Lines, one object for each page. " +
    `--columns chooses from: ${COLUMNS.join(", ")}.`,
  flags: {
    ...EXPORT_FLAGS,
    columns: value("A,B", "Write only these columns, in this order"),
    since: value("TIME", "Export only the pages that have changed since this time"),
    include: repeatable("PATTERN", "Export only the URLs that match"),
    exclude: repeatable("PATTERN", "Leave out the URLs that match"),
    each: value(
      "CSS",
      "Write a record for each element that matches, instead of each page; --extract then looks inside that element",
    ),
    history: toggle("Write a record for every stored version of a page"),
    "all-pages": {
      ...ALL_PAGES_FLAG,
      help: "With --format markdown or site, also write duplicates and tool pages, such as edit forms",
    },
    at: value("TIME", "With --format site, write the site as it was at this time"),
    scripts: SCRIPTS_FLAG,
    extract: repeatable(
      "NAME=SELECTOR",
      "Add a field called NAME, with the text that SELECTOR matches in each stored page",
    ),
  },
  examples: [
    ["export -o pages.csv --bom", "Write a spreadsheet"],
    ["export --columns url,title,text", "Print each page's URL, title and text"],
    ["export --since 1d --format urls", "List the pages that changed in the last day"],
    ["export --include '/docs/*'", "Export one part of a site"],
    ["export --format site -o copy", "Write a copy that a browser opens offline"],
    ["export --each .item --extract name=h2", "Write a record for each item of a list"],
  ],

  async run(args, terminal) {
    const { format, output, since, include, exclude, each, history, extract, "all-pages": allPages } = args;
    const { at, scripts, bom } = args;
    const columns = args.columns?.split(",");
    const options = {
      format,
      output,
      since,
      include,
      exclude,
      each,
      history,
      extract,
      allPages,
      columns,
      at,
      scripts,
      bom,
    };
    await withCrawler(args, (crawler) => exportAndTell(crawler, checkExport(options, crawler.name), terminal));
  },
});

export async function exportAndTell(crawler: Crawler, options: ExportOptions, terminal: Terminal): Promise<void> {
  const file = typeof options.output === "string" && !isStandardOutput(options.output) ? options.output : null;
  if (file !== null) exitOnSignal();
  const tell = progressLine(terminal, "Writing pages");
  const onProgress = (share: number): void => {
    // A mirror that is mostly up to date starts near its end, and would only pay for the flag.
    if (share < 0.5) turnOffInlining();
    tell(share);
  };
  const warnings: string[] = [];
  const records = await crawler.export({ ...options, onProgress, onWarning: (message) => warnings.push(message) });
  terminal.live([]);
  for (const warning of warnings) terminal.note(warning);
  if (file === null) return;
  terminal.note(outcomeLine(options.format, records, file));
}

/** A folder is brought up to date, so its count is of the pages that it holds, and not of the files written. */
function outcomeLine(format: ExportOptions["format"], count: number, path: string): string {
  if (format !== "site" && format !== "markdown")
    return `Wrote ${counted(count, format === "urls" || format === "sitemap" ? "URL" : "record")} to ${path}.`;
  if (count === 0) return `There are no pages to export to ${path}.`;
  const pages = counted(count, "page");
  if (format === "markdown") return `The folder ${path} now has ${pages} as Markdown.`;
  return `Wrote ${pages} to ${path}. Open ${join(path, "index.html")}`;
}
