import { checkExport, COLUMNS, counted, type Crawler, type ExportOptions, isStandardOutput } from "../../index.js";
import type { Command } from "../command.js";
import { EXPORT_FLAGS } from "../flags.js";
import { withCrawler } from "../open.js";
import { exitOnSignal } from "../signals.js";
import type { Terminal } from "../terminal.js";

export const command: Command = {
  usage: ["export [flags]"],
  summary: "Write one record per crawled URL",
  details: `By default as JSON Lines on stdout. The columns are: ${COLUMNS.join(", ")}.`,
  flags: [
    ...EXPORT_FLAGS,
    { name: "columns", type: "value", placeholder: "A,B", help: "Only these columns, in this order" },
    {
      name: "since",
      type: "value",
      placeholder: "TIME",
      help: "Only pages changed since then: 2025-01-31T09:00Z, or 7d",
    },
    { name: "include", type: "value", placeholder: "PATTERN", repeatable: true, help: "Only URLs that match" },
    { name: "history", type: "switch", help: "A record for each version that is kept" },
    {
      name: "extract",
      type: "value",
      placeholder: "NAME=SELECTOR",
      repeatable: true,
      help: "A field to take from the stored pages",
    },
  ],
  examples: [
    ["export -o pages.csv", "For a spreadsheet"],
    ["export --columns url,title,text", "Just the text"],
    ["export --since 1d --format urls", "What changed in the last day"],
    ["export --include '/docs/*'", "One part of a site"],
  ],

  async run(args, terminal) {
    args.atMost(0);
    const options = {
      format: args.value("format"),
      output: args.value("output"),
      columns: args.value("columns")?.split(","),
      since: args.value("since"),
      include: args.values("include"),
      history: args.switch("history"),
      extract: args.values("extract"),
    };
    await withCrawler(args, (crawler) => exportAndTell(crawler, checkExport(options, crawler.name), terminal));
    return 0;
  },
};

export async function exportAndTell(crawler: Crawler, options: ExportOptions, terminal: Terminal): Promise<void> {
  const file = typeof options.output === "string" && !isStandardOutput(options.output) ? options.output : null;
  if (file !== null) exitOnSignal();
  const records = await crawler.export(options);
  if (file !== null) terminal.note(`Wrote ${counted(records, "record")} to ${file}.`);
}
