import { type Change, CHANGE_KINDS, checkColumns, type Crawler, UsageError, writeOutput } from "../../index.js";
import { defineCommand } from "../args/command.js";
import {
  ALL_PAGES_FLAG,
  listingFlags,
  listingFormat,
  repeatable,
  toggle,
  value,
  type ValuesOf,
} from "../args/options.js";
import { changeText } from "../change-lines.js";
import { withCrawler } from "../open.js";
import type { Terminal } from "../terminal.js";

const FLAGS = {
  since: value("TIME", "Only since then: 2025-01-31T09:00Z, or 7d"),
  kind: repeatable("KIND", `Only ${CHANGE_KINDS.join(", ")}`),
  baseline: toggle("Include the first pass over each site", "on"),
  "all-pages": ALL_PAGES_FLAG,
  limit: value("N", "The latest N, newest first; with a cursor, the next N"),
  diff: toggle("Show how the text and the fields differ"),
  sections: toggle("Add the sections that are new or differ, and the ids of those that went"),
  columns: value("A,B", "Add these columns of the page"),
  cursor: value("NAME", "Only what this cursor has not had, and advance it"),
  peek: toggle("Leave the cursor where it is"),
  ack: value("ID", "Move the cursor past this change, and list nothing"),
  ...listingFlags("atom"),
};

export const command = defineCommand({
  flags: FLAGS,
  examples: [
    ["changes --since 1d --diff", "What changed in the last day, and how"],
    ["changes --cursor mail --format jsonl", "Each change once, for a script"],
    ["changes --cursor index --sections --json", "What a search index has to take in"],
    ["changes --limit 100 --format atom", "For a feed reader"],
  ],

  async run(args, terminal) {
    const { cursor, ack, peek } = args;
    if (cursor === undefined && (ack !== undefined || peek)) {
      throw new UsageError(`--${ack === undefined ? "peek" : "ack"} needs a cursor. Add --cursor NAME.`);
    }
    await withCrawler(args, async (crawler) => {
      const lastId = ack ?? (await list(crawler, args, terminal));
      if (cursor !== undefined && lastId !== null && (ack !== undefined || !peek)) await crawler.ack(cursor, lastId);
    });
  },
});

/** Gives the id of the last change, if all of them reached the reader. */
async function list(crawler: Crawler, args: ValuesOf<typeof FLAGS>, terminal: Terminal): Promise<number | null> {
  const format = listingFormat(args);
  const { since, kind, baseline, limit, cursor, sections, "all-pages": allPages } = args;
  if (sections && format === "atom") throw new UsageError("a feed has no place for sections. Use --format jsonl.");
  const diff = args.diff ?? format === "atom";
  const asked = checkColumns(args.columns?.split(",") ?? []).filter((name) => name !== "url");
  const isProse = format === "atom" || (format === "table" && diff);
  const columns = isProse ? ["title", "redirectTo"] : asked;
  const ofSections = sections ? ["upserted", "deleted"] : [];
  const seen: { lastId: number | null } = { lastId: null };
  async function* noted<Row>(shape: (change: Change) => Row): AsyncGenerator<Row> {
    for await (const change of crawler.changes({
      since,
      kind,
      baseline,
      limit,
      cursor,
      peek: true,
      diff,
      sections,
      columns,
      allPages,
    })) {
      seen.lastId = change.id;
      yield shape(change);
    }
  }
  const write = (): Promise<boolean> => {
    const changes = noted((change) => change);
    if (format === "atom") return writeOutput(crawler.atom(changes));
    if (isProse) return writeOutput(noted((change) => changeText(change, terminal, process.stdout.isTTY)));
    if (format === "table") {
      const rows = noted((change) => ({
        ...change,
        kind: change.baseline ? "baseline" : change.kind,
        upserted: change.upserted?.length,
        deleted: change.deleted === null ? "rest" : change.deleted?.length,
      }));
      return terminal.printRows(format, rows, ["id", "at", "kind", "url", ...asked, ...ofSections]);
    }
    const differences = diff ? ["diff", "fieldsBefore", "fieldsAfter"] : [];
    return terminal.printRows(format, changes, [
      "id",
      "url",
      "kind",
      "at",
      "baseline",
      ...asked,
      ...differences,
      ...ofSections,
    ]);
  };
  const isWhole = await write();
  if (seen.lastId === null && format === "table" && process.stderr.isTTY) terminal.note("No changes.");
  return isWhole ? seen.lastId : null;
}
