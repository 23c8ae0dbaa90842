import { checkReport, printableLine, REPORT_COLUMNS, type ReportRows, writeOutput } from "../../index.js";
import type { Command } from "../command.js";
import { LISTING_FLAGS, listingFormat } from "../flags.js";
import { withCrawler } from "../open.js";

const FOUND_SOMETHING = 5;

export const command: Command = {
  usage: ["report broken|redirects|errors|skipped|traps|duplicates [flags]"],
  summary: "List broken links, redirects, errors or duplicates",
  details: "For links that leave the site, and for images, crawl with --check-external and --check-assets.",
  flags: [{ name: "fail", type: "switch", help: "Exit with 5 if there is anything to list" }, ...LISTING_FLAGS],
  examples: [
    ["report broken --fail", "A link check for CI"],
    ["report skipped --format csv", "What was left out, and why"],
  ],

  async run(args, terminal) {
    const name = checkReport(args.atMost(1)[0] ?? "");
    const format = listingFormat(args);
    const found = { any: false };
    await withCrawler(args, async (crawler) => {
      async function* rows<Row>(shape: (row: ReportRows[typeof name]) => Row): AsyncGenerator<Row> {
        for await (const row of crawler.report(name)) {
          found.any = true;
          yield shape(row);
        }
      }
      const hasLists = name === "broken" || name === "redirects" || name === "duplicates";
      if (format === "table" && hasLists)
        await writeOutput(
          rows((row) =>
            linesOf(row)
              .map((line) => `${printableLine(line)}\n`)
              .join(""),
          ),
        );
      else
        await terminal.printRows(
          format,
          rows((row) => row),
          REPORT_COLUMNS[name],
        );
    });
    if (!found.any && format === "table") terminal.note("Nothing to report.");
    return found.any && args.switch("fail") ? FOUND_SOMETHING : 0;
  },
};

/** A row that holds a list is too wide for a table. */
function linesOf(row: ReportRows[keyof ReportRows]): string[] {
  if ("urls" in row) return [`${row.kind} duplicates:`, ...row.urls.map((url) => `    ${url}`)];
  if ("chain" in row)
    return [`${row.status} ${row.chain.join(" -> ")} (${row.loop ? "a loop" : (row.finalStatus ?? "not asked")})`];
  if (!("linkedFrom" in row)) return [];
  const cause = row.error === null || row.errorKind === "http" ? "" : ` (${row.error})`;
  return [`${row.status ?? "---"} ${row.url}${cause}`, ...row.linkedFrom.map((url) => `    on ${url}`)];
}
