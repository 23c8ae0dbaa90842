import { counted, UsageError, withCommas } from "../../index.js";
import { defineCommand } from "../args/command.js";
import { noUseFor } from "../args/mistakes.js";
import {
  type CommonArgs,
  listingFlags,
  listingFormat,
  oneOf,
  OPTIONAL_WORD,
  type ValuesOf,
  WORDS,
} from "../args/options.js";
import { crawlCommand, withCrawler } from "../open.js";
import type { Terminal } from "../terminal.js";

const FLAGS = listingFlags();
type Args = CommonArgs & ValuesOf<typeof FLAGS>;

export const command = defineCommand({
  usage: ["seed add <url> [priority=N] [every=DURATION] [url..]", "seed remove <url..>", "seed list"],
  details: "Removing a seed stops its crawl and keeps its pages. A running crawl takes up the change.",
  words: { action: oneOf(["add", "remove", "list"], OPTIONAL_WORD), url: WORDS },
  flags: FLAGS,
  examples: [
    ["seed add example.com every=6h", "A site to revisit every six hours"],
    ["seed remove example.com", "Stop crawling it"],
    ["seed list --format csv", "Every seed"],
  ],

  async run(args, terminal) {
    const { action = "list", url: words } = args;
    if (action !== "list" && words.length === 0) throw new UsageError(`name a URL: crawlite seed ${action} URL`);
    await { add, remove, list }[action](args, terminal, words);
  },
});

async function add(args: Args, terminal: Terminal, words: readonly string[]): Promise<void> {
  const lines: string[] = [];
  for (const word of words) lines.push(/^\w+=/.test(word) && lines.length > 0 ? `${lines.pop()} ${word}` : word);
  const added = await withCrawler(args, (crawler) => crawler.seeds.add(lines), { create: true });
  if (args.json) return terminal.printJson({ added });
  const known = lines.length > added ? ` (${withCommas(lines.length - added)} known already)` : "";
  await terminal.confirm(
    `Added ${counted(added, "seed")}${known}. To crawl, run: ${crawlCommand(args, terminal.program)}`,
  );
}

async function remove(args: Args, terminal: Terminal, urls: readonly string[]): Promise<void> {
  const removed = await withCrawler(args, (crawler) => crawler.seeds.remove(urls));
  if (removed.length === 0) throw new UsageError(`no such seed: ${urls.join(", ")}. See: crawlite seed list`);
  if (args.json) return terminal.printJson({ removed });
  const unknown = urls.length > removed.length ? ` (${withCommas(urls.length - removed.length)} not found)` : "";
  await terminal.confirm(`Removed ${counted(removed.length, "seed")}${unknown}. Crawled pages are kept.`);
}

async function list(args: Args, terminal: Terminal, [extra]: readonly string[]): Promise<void> {
  if (extra !== undefined) throw new UsageError(noUseFor("seed", extra));
  const format = listingFormat(args);
  // Programs read CSV by position and count, so its columns stay as they were released.
  const columns = ["url", "priority", "every", "source", "addedAt", ...(format === "csv" ? [] : ["name"])];
  await withCrawler(args, (crawler) => terminal.printRows(format, crawler.seeds.list(), columns));
}
