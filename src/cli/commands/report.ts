import {
  counted,
  printableLine,
  REPORT_COLUMNS,
  type ReportName,
  type ReportRows,
  UsageError,
  writeOutput,
} from "../../index.js";
import { defineCommand } from "../args/command.js";
import { listingFlags, listingFormat, oneOf, toggle, value, word } from "../args/options.js";
import { withCrawler } from "../open.js";

type Row = ReportRows[ReportName];

const FOUND_SOMETHING = 5;
const NAMES = Object.keys(REPORT_COLUMNS) as ReportName[];

export const command = defineCommand({
  usage: [`report ${NAMES.join("|")} [flags]`],
  details: "For links that leave the site, and for images, crawl with --check-external and --check-assets.",
  words: { name: oneOf(NAMES, word(`the reports are ${NAMES.join(", ")}.`)) },
  flags: {
    fail: toggle("Exit with 5 if there is anything to list"),
    limit: value("N", "For noisy: the most pages to list", "20"),
    ...listingFlags(),
  },
  examples: [
    ["report broken --fail", "A link check for CI"],
    ["report skipped --format csv", "What was left out, and why"],
    ["report noisy", "The pages that change most, and a rule that would quiet each"],
  ],

  async run(args, terminal) {
    const { name, limit } = args;
    if (limit !== undefined && name !== "noisy") throw new UsageError("--limit is only for report noisy.");
    const format = listingFormat(args);
    const found = { any: false };
    const isProse = format === "table" && ["broken", "redirects", "duplicates", "noisy"].includes(name);
    await withCrawler(args, (crawler) => {
      async function* rows(): AsyncGenerator<Row> {
        for await (const row of crawler.report(name, { limit })) {
          found.any = true;
          yield row;
        }
      }
      return isProse ? writeOutput(textOf(rows())) : terminal.printRows(format, rows(), REPORT_COLUMNS[name]);
    });
    if (!found.any && format === "table") terminal.note("Nothing to report.");
    return found.any && args.fail ? FOUND_SOMETHING : 0;
  },
});

/** A row that holds a list is too wide for a table. */
async function* textOf(rows: AsyncIterable<Row>): AsyncGenerator<string> {
  for await (const row of rows) for (const line of linesOf(row)) yield `${printableLine(line)}\n`;
}

function linesOf(row: Row): string[] {
  if ("quieted" in row) return noisyLines(row);
  if ("urls" in row) return [`${row.kind} duplicates:`, ...row.urls.map((url) => `    ${url}`)];
  if ("chain" in row)
    return [`${row.status} ${row.chain.join(" -> ")} (${row.loop ? "a loop" : (row.finalStatus ?? "not asked")})`];
  if (!("linkedFrom" in row)) return [];
  const cause = row.error === null || row.errorKind === "http" ? "" : ` (${row.error})`;
  return [`${row.status ?? "---"} ${row.url}${cause}`, ...row.linkedFrom.map((url) => `    on ${url}`)];
}

function noisyLines({
  url,
  kind,
  changes,
  visits,
  lines,
  rule,
  quieted,
  left,
  caution,
}: ReportRows["noisy"]): string[] {
  const effect = `Of ${counted(quieted + left, "change")} tried, this would have quieted ${quieted} and left ${left}:`;
  const below = [
    ...lines.map((line) => `| ${line}`),
    ...(rule === null ? [] : [effect, rule]),
    ...(caution === null ? [] : [rule === null ? caution : `Careful: ${caution}`]),
  ];
  return [
    `${url}: ${counted(changes, kind === "sitewide" ? "sitewide change" : "change")} in ${counted(visits, "visit")}`,
    ...below.map((line) => `    ${line}`),
    "",
  ];
}
