import {
  counted,
  REPORT_COLUMNS,
  reportColumns,
  type ReportName,
  UsageError,
  withCommas,
  writeOutput,
} from "../../index.js";
import { defineCommand } from "../args/command.js";
import { listingFlags, listingFormat, oneOf, toggle, value, word } from "../args/options.js";
import { withCrawler } from "../open.js";
import { reportLines } from "../report-lines.js";

const FOUND_SOMETHING = 5;
const NAMES = Object.keys(REPORT_COLUMNS) as ReportName[];
/** What Excel can hold. One row is the header. */
const EXCEL = { cellChars: 32_767, rows: 1_048_576 - 1 };

export const command = defineCommand({
  usage: ["report <name> [flags]"],
  details: `The reports are ${NAMES.join(", ")}. For links that leave the site, and for images, crawl with --check-external and --check-assets.`,
  words: { name: oneOf(NAMES, word(`the reports are ${NAMES.join(", ")}.`)) },
  flags: {
    fail: toggle("Exit with 5 if there is anything to list"),
    flat: toggle("For a spreadsheet: a row for each entry of a list"),
    limit: value("N", "For noisy and slow: the most pages to list", "20"),
    "slower-than": value("DURATION", "For slow: all pages that took longer than this"),
    reason: value("REASON", "For skipped: only the URLs that are skipped for this reason"),
    ...listingFlags(),
  },
  examples: [
    ["report broken --fail", "A link check for CI"],
    ["report broken --flat --format csv", "A row for each link and page"],
    ["report skipped --format csv", "What was left out, and why"],
    ["report slow --slower-than 2s", "The pages that keep a visitor waiting"],
    ["report blocked", "The sites that keep the crawl out"],
    ["report noisy", "The pages that change most, and a rule that would quiet each"],
  ],

  async run(args, terminal) {
    const { name, limit, reason, flat = false, "slower-than": slowerThan } = args;
    if (limit !== undefined && name !== "noisy" && name !== "slow")
      throw new UsageError("--limit is only for report noisy and report slow.");
    if (slowerThan !== undefined && name !== "slow") throw new UsageError("--slower-than is only for report slow.");
    if (reason !== undefined && name !== "skipped") throw new UsageError("--reason is only for report skipped.");
    const format = listingFormat(args);
    const columns = reportColumns(name, flat);
    const found = { rows: 0, longCells: 0, isUncertain: false };
    async function* counting(rows: AsyncIterable<object>): AsyncGenerator<object> {
      for await (const row of rows) {
        found.rows++;
        if (format === "csv") found.longCells += Object.values(row).filter(isTooLongList).length;
        found.isUncertain ||= "certain" in row && row.certain === false;
        yield row;
      }
    }
    await withCrawler(args, (crawler) => {
      const rows = counting(crawler.report(name, { limit, slowerThan, reason, flat }));
      const lines = format === "table" && !flat ? reportLines(name, rows) : null;
      return lines ? writeOutput(lines) : terminal.printRows(format, rows, columns);
    });
    if (found.rows === 0 && format === "table") terminal.note("Nothing to report.");
    if (found.isUncertain)
      terminal.note(
        "The crawl is not finished, and a page that is still queued may link to these. Crawl again to be sure.",
      );
    if (found.longCells > 0) {
      terminal.note(
        `Excel holds ${withCommas(EXCEL.cellChars)} characters in a cell, and this CSV has ${counted(found.longCells, "longer cell")}. Add --flat for a row for each entry of a list.`,
      );
    }
    if (format === "csv" && found.rows > EXCEL.rows)
      terminal.note(`Excel shows only the first ${withCommas(EXCEL.rows)} of these ${withCommas(found.rows)} rows.`);
    return found.rows > 0 && args.fail ? FOUND_SOMETHING : 0;
  },
});

function isTooLongList(cell: unknown): boolean {
  return Array.isArray(cell) && JSON.stringify(cell).length > EXCEL.cellChars;
}
