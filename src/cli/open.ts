import { type Crawler, type CrawlerOptions, openCrawler } from "../index.js";
import type { Args } from "./args.js";

/** Lends `use` the crawl that the command line names. Only with `create: true` can that make a database. */
export async function withCrawler<Result>(
  args: Args,
  use: (crawler: Crawler) => Promise<Result>,
  options: CrawlerOptions = {},
): Promise<Result> {
  const crawler = await openCrawler({ db: args.value("db"), config: args.value("config"), create: false, ...options });
  try {
    return await use(crawler);
  } finally {
    await crawler.close();
  }
}

/** The command that crawls what this command line names, ready to paste into a shell. */
export function crawlCommand(args: Args, program: string): string {
  const places = ["db", "config"].flatMap((name) => {
    const path = args.value(name);
    return path === undefined ? [] : [`--${name}`, shellWord(path)];
  });
  return [program, "crawl", ...places].join(" ");
}

function shellWord(text: string): string {
  return /^[\w./:@%+=,-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
