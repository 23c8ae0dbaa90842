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
  since: value("TIME", "List only the changes since this time"),
  kind: repeatable(
    "KIND",
    `List only this kind of change: ${ALL_KINDS.join(", ")}`,
    "all but sitewide, down and up, which only a digest includes",
  ),
  baseline: toggle("List the pages that a site's first crawl added; a digest leaves them out by default", "on"),
  include: repeatable("PATTERN", "List only the URLs that match"),
  exclude: repeatable("PATTERN", "Leave out the URLs that match"),
  match: repeatable("WORD", "List a change only if an added or removed line contains this, in upper or lower case"),
  fell: repeatable("FIELD", "List a change only if the number in this --extract field went down"),
  rose: repeatable("FIELD", "List a change only if the number in this --extract field went up"),
  "ignore-text": repeatable(
    "TEXT",
    "Preview a rule without saving it: list the changes that remain if this text is ignored",
  ),
  "ignore-selector": repeatable("CSS", "The same preview, ignoring the elements that match"),
  "change-selector": repeatable("CSS", "The same preview, comparing only the elements that match"),
  "all-pages": ALL_PAGES_FLAG,
  limit: value("N", "List the latest N changes, newest first; with --cursor, the next N"),
  diff: toggle("Show how the text and the fields differ"),
  sections: toggle("Add each page's new and edited sections, and the ids of its removed ones"),
  columns: value("A,B", "Add these columns of each page, as in export"),
  cursor: value("NAME", "List only the changes that are new to this cursor, and mark them as read"),
  peek: toggle("With --cursor, list the changes without marking them as read"),
  ack: value("ID", "With --cursor, mark the changes up to this id as read, and list nothing"),
  ...listingFlags("atom", "digest"),
};

type Args = ValuesOf<typeof FLAGS>;

export const command = defineCommand({
  details:
    "It reads what earlier crawls found, and makes no request. A digest is a summary for a person to read. " +
    "A cursor is a bookmark with a name of your choice, which remembers the changes that you have read.",
  flags: FLAGS,
  examples: [
    ["changes --since 1d --diff", "Show what changed in the last day, and how"],
    ["changes --since 1d --format digest", "Summarise that, unusual changes first"],
    ["changes --fell price --diff", "Show the prices that have dropped"],
    ["changes --cursor mail --format jsonl", "Give a script each change only once"],
    ["changes --cursor index --sections --json", "Get edited sections for a search index"],
    ["changes --limit 100 --format atom", "Print a feed for a feed reader"],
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
