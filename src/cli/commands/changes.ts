import { type Change, CHANGE_KINDS, checkColumns, type Crawler, UsageError, writeOutput } from "../../index.js";
import type { Args } from "../args.js";
import { changeText } from "../change-lines.js";
import type { Command } from "../command.js";
import { JSON_FLAG, listingFormat } from "../flags.js";
import { withCrawler } from "../open.js";
import type { Terminal } from "../terminal.js";

export const command: Command = {
  usage: ["changes [flags]"],
  summary: "List what is new, changed, moved, gone or back",
  flags: [
    { name: "since", type: "value", placeholder: "TIME", help: "Only since then: 2025-01-31T09:00Z, or 7d" },
    { name: "kind", type: "value", placeholder: "KIND", repeatable: true, help: `Only ${CHANGE_KINDS.join(", ")}` },
    { name: "baseline", type: "switch", defaultText: "on", help: "Include the first pass over each site" },
    { name: "limit", type: "value", placeholder: "N", help: "The latest N, newest first; with a cursor, the next N" },
    { name: "diff", type: "switch", help: "Show how the text and the fields differ" },
    { name: "columns", type: "value", placeholder: "A,B", help: "Add these columns of the page" },
    { name: "cursor", type: "value", placeholder: "NAME", help: "Only what this cursor has not had, and advance it" },
    { name: "peek", type: "switch", help: "Leave the cursor where it is" },
    { name: "ack", type: "value", placeholder: "ID", help: "Move the cursor past this change, and list nothing" },
    {
      name: "format",
      type: "value",
      placeholder: "FORMAT",
      help: "List as table, jsonl, json, csv, atom",
      defaultText: "table",
    },
    JSON_FLAG,
  ],
  examples: [
    ["changes --since 1d --diff", "What changed in the last day, and how"],
    ["changes --cursor mail --format jsonl", "Each change once, for a script"],
    ["changes --limit 100 --format atom", "For a feed reader"],
  ],

  async run(args, terminal) {
    args.atMost(0);
    const [cursor, ack] = [args.value("cursor"), args.value("ack")];
    if (cursor === undefined && (ack !== undefined || args.switch("peek"))) {
      throw new UsageError(`--${ack === undefined ? "peek" : "ack"} needs a cursor. Add --cursor NAME.`);
    }
    await withCrawler(args, async (crawler) => {
      const lastId = ack ?? (await list(crawler, args, terminal));
      if (cursor !== undefined && lastId !== null && (ack !== undefined || !args.switch("peek")))
        await crawler.ack(cursor, lastId);
    });
    return 0;
  },
};

/** Gives the id of the last change, if all of them reached the reader. */
async function list(crawler: Crawler, args: Args, terminal: Terminal): Promise<number | null> {
  const format = args.value("format")?.toLowerCase() === "atom" ? "atom" : listingFormat(args, "atom");
  const diff = args.switch("diff") ?? format === "atom";
  const asked = checkColumns(args.value("columns")?.split(",") ?? []).filter((name) => name !== "url");
  const isProse = format === "atom" || (format === "table" && diff);
  const changes = crawler.changes({
    since: args.value("since"),
    kind: args.values("kind"),
    baseline: args.switch("baseline"),
    limit: args.value("limit"),
    cursor: args.value("cursor"),
    peek: true,
    diff,
    columns: isProse ? ["title", "redirectTo"] : asked,
  });
  const seen: { lastId: number | null } = { lastId: null };
  async function* noted<Row>(shape: (change: Change) => Row): AsyncGenerator<Row> {
    for await (const change of changes) {
      seen.lastId = change.id;
      yield shape(change);
    }
  }
  const columns = [
    "id",
    "url",
    "kind",
    "at",
    "baseline",
    ...asked,
    ...(diff ? ["diff", "fieldsBefore", "fieldsAfter"] : []),
  ];
  let isWhole: boolean;
  if (format === "atom") isWhole = await writeOutput(crawler.atom(noted((change) => change)));
  else if (isProse) isWhole = await writeOutput(noted((change) => changeText(change, terminal, process.stdout.isTTY)));
  else if (format !== "table")
    isWhole = await terminal.printRows(
      format,
      noted((change) => change),
      columns,
    );
  else {
    const rows = noted((change) => ({ ...change, kind: change.baseline ? "baseline" : change.kind }));
    isWhole = await terminal.printRows(format, rows, ["id", "at", "kind", "url", ...asked]);
  }
  if (seen.lastId === null && format === "table" && process.stderr.isTTY) terminal.note("No changes.");
  return isWhole ? seen.lastId : null;
}
