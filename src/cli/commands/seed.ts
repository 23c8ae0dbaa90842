import { counted, suggestion, UsageError, withCommas } from "../../index.js";
import type { Args } from "../args.js";
import type { Command } from "../command.js";
import { LISTING_FLAGS, listingFormat } from "../flags.js";
import { crawlCommand, withCrawler } from "../open.js";
import type { Terminal } from "../terminal.js";

const ACTIONS = new Map([
  ["add", add],
  ["remove", remove],
  ["list", list],
]);

export const command: Command = {
  usage: ["seed add URL [priority=N] [every=DURATION] [URL...]", "seed remove URL...", "seed list"],
  summary: "Add, remove or list seeds",
  details: "Removing a seed stops its crawl and keeps its pages. A running crawl takes up the change.",
  flags: LISTING_FLAGS,
  examples: [
    ["seed add example.com every=6h", "A site to revisit every six hours"],
    ["seed remove example.com", "Stop crawling it"],
    ["seed list --format csv", "Every seed"],
  ],

  async run(args, terminal) {
    const [name = "list", ...words] = args.words;
    const action = ACTIONS.get(name);
    if (!action) {
      const hint = suggestion(name, [...ACTIONS.keys()]) || ". See: crawlite seed --help";
      throw new UsageError(`seed takes add, remove or list, not "${name}"${hint}`);
    }
    if (action !== list && words.length === 0) throw new UsageError(`name a URL: crawlite seed ${name} URL`);
    await action(args, terminal, words);
    return 0;
  },
};

async function add(args: Args, terminal: Terminal, words: readonly string[]): Promise<void> {
  const lines: string[] = [];
  for (const word of words) lines.push(/^\w+=/.test(word) && lines.length > 0 ? `${lines.pop()} ${word}` : word);
  const added = await withCrawler(args, (crawler) => crawler.seeds.add(lines), { create: true });
  if (args.switch("json")) return terminal.printJson({ added });
  const known = lines.length > added ? ` (${withCommas(lines.length - added)} known already)` : "";
  await terminal.confirm(
    `Added ${counted(added, "seed")}${known}. To crawl, run: ${crawlCommand(args, terminal.program)}`,
  );
}

async function remove(args: Args, terminal: Terminal, urls: readonly string[]): Promise<void> {
  const removed = await withCrawler(args, (crawler) => crawler.seeds.remove(urls));
  if (removed.length === 0) throw new UsageError(`no such seed: ${urls.join(", ")}. See: crawlite seed list`);
  if (args.switch("json")) return terminal.printJson({ removed });
  const unknown = urls.length > removed.length ? ` (${withCommas(urls.length - removed.length)} not found)` : "";
  await terminal.confirm(`Removed ${counted(removed.length, "seed")}${unknown}. Crawled pages are kept.`);
}

async function list(args: Args, terminal: Terminal): Promise<void> {
  args.atMost(1);
  const format = listingFormat(args);
  const columns = ["url", "priority", "every", "source", "addedAt"];
  await withCrawler(args, (crawler) => terminal.printRows(format, crawler.seeds.list(), columns));
}
