import type { ChangeOptions, CrawlOptions } from "../../src/index.js";
import { DAY, links, startCrawler, type TestOptions } from "./crawl.js";
import { type Routes, startSite } from "./site.js";

export async function all<Row>(rows: AsyncIterable<Row>): Promise<Row[]> {
  const list: Row[] = [];
  for await (const row of rows) list.push(row);
  return list;
}

/** A number as a word, so that pages differ in more than a figure. */
export function wordOf(n: number | string): string {
  return String(n).replace(
    /\d/g,
    (digit) => ["ba", "ce", "di", "fo", "gu", "ha", "ke", "li", "mo", "nu"][Number(digit)] ?? "",
  );
}

/** A page with enough words of its own that one more line is no drastic change. */
export function article(name: string, more = ""): string {
  const word = wordOf(name).replace(/\W/g, "");
  return `<title>About ${word}</title><p>The long story of ${word} begins here.<p>And this is how ${word} ends.${more}`;
}

/** A site that has been crawled once, with a home page that links to `pages`. */
export async function crawledSite(pages: string[], routes: Routes, options: TestOptions = {}) {
  const site = await startSite({ "/": article("home", links(...pages)), ...routes });
  const crawler = await startCrawler({ speed: 20, timeout: "1h", ...options });
  await crawler.crawl({ seeds: [site.url()] });
  const changes = (more: ChangeOptions = {}) => all(crawler.changes(more));
  await changes({ cursor: "test" });
  site.takePages();
  return {
    site,
    crawler,
    changes,
    /** Crawls a day later, and gives what has changed since the last call. */
    nextDay: async (settings: CrawlOptions = {}, days = 1) => {
      crawler.clock.skip(days * DAY);
      const summary = await crawler.crawl(settings);
      const news = (await changes({ cursor: "test" })).map(
        ({ kind, url }) => `${kind} ${url.slice(site.origin.length)}`,
      );
      return { summary, news: news.sort() };
    },
  };
}
