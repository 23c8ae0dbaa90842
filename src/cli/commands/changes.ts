import {
  type AnyChange,
  type ChangeOptions,
  checkColumns,
  type Crawler,
  UsageError,
  writeOutput,
} from "../../index.js";
import { ALL_KINDS } from "../../model/page.js";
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
import { printChanges } from "../change-rows.js";
import { withCrawler } from "../open.js";
import type { Terminal } from "../terminal.js";

const FLAGS = {
  since: value("TIME", "Only since then: 2025-01-31T09:00Z, or 7d"),
  kind: repeatable("KIND", `Only ${ALL_KINDS.join(", ")}`, "the first five; all in a digest"),
  baseline: toggle("Include the first pass over each site; off in a digest", "on"),
  include: repeatable("PATTERN", "Only URLs that match"),
  exclude: repeatable("PATTERN", "No URLs that match"),
  match: repeatable("WORD", "Only if a line that came or went holds this, in any case"),
  fell: repeatable("FIELD", "Only if the number in this field fell"),
  rose: repeatable("FIELD", "Only if the number in this field rose"),
  "ignore-text": repeatable("TEXT", "Try this rule: list only the changes that it would have left"),
  "ignore-selector": repeatable("CSS", "Try ignoring this part of each page"),
  "change-selector": repeatable("CSS", "Try counting only this part of each page"),
  "all-pages": ALL_PAGES_FLAG,
  limit: value("N", "The latest N, newest first; with a cursor, the next N"),
  diff: toggle("Show how the text and the fields differ"),
  sections: toggle("Add the sections that are new or differ, and the ids of those that went"),
  columns: value("A,B", "Add these columns of the page"),
  cursor: value("NAME", "Only what this cursor has not had, and advance it"),
  peek: toggle("Leave the cursor where it is"),
  ack: value("ID", "Move the cursor past this change, and list nothing"),
  ...listingFlags("atom", "digest"),
};

type Args = ValuesOf<typeof FLAGS>;

export const command = defineCommand({
  flags: FLAGS,
  examples: [
    ["changes --since 1d --diff", "What changed in the last day, and how"],
    ["changes --since 1d --format digest", "The same for a person, the rarest first"],
    ["changes --fell price --diff", "Prices that have dropped"],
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
      if (cursor !== undefined && ack !== undefined) return crawler.ack(cursor, ack);
      const format = listingFormat(args);
      const query = queryOf(args);
      const looking = { ...query, peek: true, onWarning: (message: string) => terminal.note(message) };
      const { isWhole, lastId } = await (format === "digest" ? digest : list)(crawler, looking, args, terminal);
      if (lastId === null && (format === "table" || format === "digest") && process.stderr.isTTY)
        terminal.note("No changes.");
      if (cursor === undefined || peek || !isWhole) return;
      if (lastId !== null) await crawler.ack(cursor, lastId);
      // If nothing else is left for it, this takes the cursor past what the filters dropped.
      for await (const _ of crawler.changes({ ...query, onWarning: () => undefined })) break;
    });
  },
});

/** Whether all of a listing reached the reader, and the id of its last change. */
interface Listed {
  isWhole: boolean;
  lastId: number | null;
}

function queryOf(args: Args): ChangeOptions {
  const { since, limit, cursor, include, exclude, match, fell, rose, "all-pages": allPages } = args;
  const { "ignore-text": ignoreText, "ignore-selector": ignoreSelector, "change-selector": changeSelector } = args;
  const { kind = args.format === "digest" ? ALL_KINDS : undefined, baseline = args.format !== "digest" } = args;
  const rules = { ignoreText, ignoreSelector, changeSelector };
  return { since, kind, baseline, limit, cursor, allPages, include, exclude, match, fell, rose, ...rules };
}

async function digest(crawler: Crawler, query: ChangeOptions, { sections, columns }: Args): Promise<Listed> {
  if (sections || columns !== undefined)
    throw new UsageError(`a digest has no place for ${sections ? "sections" : "columns"}. Use --format jsonl.`);
  const { text, lastId } = await crawler.digest(query);
  return { isWhole: await writeOutput([text]), lastId };
}

async function list(crawler: Crawler, query: ChangeOptions, args: Args, terminal: Terminal): Promise<Listed> {
  const format = listingFormat(args) as Exclude<NonNullable<Args["format"]>, "digest">;
  const { sections = false, diff = format === "atom", kind: kinds = [] } = args;
  if (sections && format === "atom") throw new UsageError("a feed has no place for sections. Use --format jsonl.");
  const asked = checkColumns(args.columns?.split(",") ?? []).filter((name) => name !== "url");
  const isProse = format === "atom" || (format === "table" && diff);
  const columns = isProse ? ["title", "redirectTo"] : asked;
  const listed: Listed = { isWhole: false, lastId: null };
  async function* noted<Row>(shape: (change: AnyChange) => Row): AsyncGenerator<Row> {
    for await (const change of crawler.changes({ ...query, diff, sections, columns })) {
      listed.lastId = change.id;
      yield shape(change);
    }
  }
  const write = (): Promise<boolean> => {
    const changes = noted((change) => change);
    if (format === "atom") return writeOutput(crawler.atom(changes));
    if (isProse) return writeOutput(noted((change) => changeText(change, terminal, process.stdout.isTTY)));
    const isTrial = (query.ignoreText ?? query.ignoreSelector ?? query.changeSelector) !== undefined;
    return printChanges(format, changes, { asked, kinds, diff, sections, isTrial }, terminal);
  };
  listed.isWhole = await write();
  return listed;
}
