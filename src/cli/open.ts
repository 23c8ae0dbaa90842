import { commandDefaults, type Crawler, type CrawlerOptions, openCrawler, withoutPasswords } from "../index.js";
import type { Args } from "./args.js";

/** The database is the one that --db names, else CRAWLITE_DB, else the config file. */
export async function placesOf(args: Args): Promise<Pick<CrawlerOptions, "db" | "config">> {
  const config = args.value("config");
  return { config, db: args.value("db") ?? (process.env.CRAWLITE_DB || (await commandDefaults({ config })).db) };
}

/** Lends `use` the crawl that the command line names. Only with `create: true` can that make a database. */
export async function withCrawler<Result>(
  args: Args,
  use: (crawler: Crawler) => Promise<Result>,
  options: CrawlerOptions = {},
): Promise<Result> {
  const crawler = await openCrawler({ ...(await placesOf(args)), create: false, ...options });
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
    return path === undefined ? [] : [`--${name}`, shellWord(withoutPasswords(path))];
  });
  return [program, "crawl", ...places].join(" ");
}

export function shellWord(text: string): string {
  return /^[\w./:@%+=,-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
