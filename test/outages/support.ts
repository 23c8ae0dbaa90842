import { setImmediate as nextTurn } from "node:timers/promises";
import type { CrawlOptions, FailureCode, Fetcher, FetchResult } from "../../src/index.js";
import { DAY, links, MINUTE, startCrawler, type TestCrawler, type TestOptions } from "../support/crawl.js";
import { all, article } from "../support/history.js";
import { htmlResponse } from "../support/web.js";

export const MILL = "http://mill.test";
/** The site that stays up, unless a test says otherwise. */
export const YARD = "https://yard.test";
export const HOME = `${MILL}/`;
export const SEEDS = [HOME, `${YARD}/`];
export const INNER = ["/oats", "/rye", "/spelt", "/wheat"];

/** How a URL is answered. With nothing, it is answered as on a good day. */
export type Fault = (url: URL) => FetchResult | undefined;

export const broken = (code: FailureCode, message: string): FetchResult => ({ kind: "failure", code, message });
export const REFUSED = broken("connect", "connection refused (ECONNREFUSED)");
export const NO_HOST = broken("dns", "no such host (ENOTFOUND)");
export const EXPIRED = broken("tls", "certificate has expired (CERT_HAS_EXPIRED)");
export const MISMATCH = broken("tls", "certificate is for another host (ERR_TLS_CERT_ALTNAME_INVALID)");
export const TIMEOUT = broken("timeout", "no answer within 30 s");
export const MAINTENANCE = htmlResponse("<title>We are down for maintenance</title><p>Back at six.</p>");

export function status(code: number, headers: Record<string, string> = {}): FetchResult {
  return { kind: "response", status: code, headers, body: null };
}

const isPage = ({ pathname }: URL): boolean => pathname !== "/robots.txt" && pathname !== "/sitemap.xml";

/** Every request to the origin. */
export function whole(answer: FetchResult, origin = MILL): Fault {
  return (url) => (url.origin === origin ? answer : undefined);
}

/** These paths of the mill, or else all its pages. */
export function pages(answer: FetchResult, ...paths: string[]): Fault {
  const isMeant = (url: URL): boolean => (paths.length > 0 ? paths.includes(url.pathname) : isPage(url));
  return (url) => (url.origin === MILL && isMeant(url) ? answer : undefined);
}

/** Sites with a home page that links to `INNER`. */
export class Sites implements Fetcher {
  faults: Fault[] = [];
  /** Faults that are part of the good days too, such as redirects. */
  always: Fault[] = [];

  async fetch(request: { url: string }): Promise<FetchResult> {
    await nextTurn();
    const url = new URL(request.url);
    for (const fault of [...this.faults, ...this.always]) {
      const answer = fault(url);
      if (answer) return answer;
    }
    const more = url.pathname === "/" ? links(...INNER) : "";
    return htmlResponse(isPage(url) ? article(url.hostname + url.pathname, more) : undefined);
  }
}

export function outagesOf(crawler: TestCrawler) {
  return all(crawler.changes({ kind: ["down", "up"] }));
}

/** A crawl that has had one night, which was good but for `always`. */
export async function watched(seeds: string[], options: TestOptions = {}, ...always: Fault[]) {
  const sites = new Sites();
  sites.always = always;
  const crawler = await startCrawler({
    speed: 20,
    timeout: "1h",
    retries: 0,
    patience: "1s",
    fetcher: sites,
    ...options,
  });
  await crawler.crawl({ seeds });
  let had = 0;
  const notes: string[] = [];

  /** Crawls after so long, and gives what was told. */
  async function after(ms: number, faults: Fault[], settings: CrawlOptions = {}): Promise<string> {
    sites.faults = faults;
    crawler.clock.skip(ms);
    notes.push(...(await crawler.crawl(settings)).notes.filter((note) => /^(?:newly down|up again)/.test(note)));
    const told = (await outagesOf(crawler)).slice(had);
    had += told.length;
    return told.map(({ kind, url, scope, cause }) => `${kind} ${scope} ${cause} ${url}`).join(", ");
  }

  /** Gives what was told in each night. */
  async function nights(count: number, ...faults: Fault[]): Promise<string[]> {
    const told: string[] = [];
    while (told.length < count) told.push(await after(DAY + MINUTE, faults));
    return told;
  }
  return { sites, crawler, notes, after, nights };
}

export const quiet = (nights: number): string[] => Array.from({ length: nights }, () => "");
