import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { type Clock, type Crawler, type CrawlerOptions, openCrawler, type PageRecord } from "../../src/index.js";
import type { Reply, Site } from "./site.js";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Real time, running `speed` times as fast, with a wall clock that can be set forward or back. */
export class TestClock implements Clock {
  readonly #realStart = performance.now();
  #wallStart = Date.now();

  constructor(readonly speed = 1) {}

  now(): number {
    return this.#wallStart + this.monotonic();
  }

  monotonic(): number {
    return (performance.now() - this.#realStart) * this.speed;
  }

  after(ms: number, wake: () => void): () => void {
    const timer = setTimeout(wake, Math.min(Math.ceil(ms / this.speed), 2 ** 31 - 1));
    return () => clearTimeout(timer);
  }

  /** Moves the wall time only. */
  skip(ms: number): void {
    this.#wallStart += ms;
  }
}

export interface TestOptions extends CrawlerOptions {
  /** Deadlines shrink too, so keep `timeout / speed` well above what a busy machine needs for a request. */
  speed?: number;
}

export interface TestCrawler extends Crawler {
  readonly clock: TestClock;
  readonly cwd: string;
  readonly db: string;
  /** The records of a site's pages, by path and query. */
  records(site: Site): Promise<Record<string, PageRecord>>;
  /** Writes a file in `cwd` and gives its path. */
  write(name: string, content: string): string;
  /** Another crawler on the same database and clock, given none of this one's settings. */
  another(options?: CrawlerOptions): Promise<TestCrawler>;
}

/** A crawler with no delay, in an empty folder of its own. Both go when the current test ends. */
export function startCrawler({ speed, ...options }: TestOptions = {}): Promise<TestCrawler> {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), "crawlite-test-")));
  onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
  return open(cwd, new TestClock(speed), { delay: 0, minFree: 0, ...options });
}

async function open(cwd: string, clock: TestClock, options: CrawlerOptions): Promise<TestCrawler> {
  const db = options.db ?? join(cwd, "crawl.db");
  const crawler = await openCrawler({ db, cwd, clock, ...options });
  onTestFinished(() => crawler.close());
  return {
    ...crawler,
    clock,
    cwd,
    db,
    async records({ origin }) {
      const records: Record<string, PageRecord> = {};
      for await (const page of crawler.pages()) {
        if (page.url.startsWith(`${origin}/`)) records[page.url.slice(origin.length)] = page;
      }
      return records;
    },
    write(name, content) {
      writeFileSync(join(cwd, name), content);
      return join(cwd, name);
    },
    another: (others = {}) => open(cwd, clock, { db, ...others }),
  };
}

/** A page that links to each of `hrefs`. */
export function links(...hrefs: string[]): string {
  return hrefs.map((href) => `<a href="${href}">${href}</a>`).join("\n");
}

/** `/p0`, `/p1` and so on. */
export function paths(count: number, prefix = "/p"): string[] {
  return Array.from({ length: count }, (_, n) => prefix + String(n));
}

export function redirect(location: string, status = 302, headers: Reply["headers"] = {}): Reply {
  return { status, headers: { location, ...headers } };
}
