import type { Content, Crawled } from "../../../src/model/page.js";
import type { SeedSpec } from "../../../src/model/seed.js";
import type { PageClaim } from "../../../src/model/work.js";
import { type Batch, type Committed, emptyBatch, type Found, type Visit } from "../../../src/store/batch.js";
import type { ClaimRequest, Release } from "../../../src/store/frontier.js";
import type { Claims, Timetable } from "../../../src/model/work.js";
import type { Store } from "../../../src/store/store.js";
import type { SeedStore } from "../../../src/store/seeds.js";

export const A = "http://a.test";
export const B = "http://b.test";
export const NOW = Date.UTC(2026, 0, 1);
export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

const INTERVALS: Record<string, number> = { hourly: HOUR, daily: DAY };

/** Knows the buckets `hourly`, `daily` and `forced`. Nothing in any other is ever due. */
export function timetable(now: number, exceptRun: number | null = null): Timetable {
  return {
    now,
    exceptRun,
    robotsMs: DAY,
    checkMs: new Map([
      ["external", DAY],
      ["asset", DAY],
    ]),
    sitemapMs: new Map([
      ["seed", HOUR],
      ["feed", HOUR],
      ["sitemap", DAY],
    ]),
    cutoff(rule) {
      if (rule === "forced") return { runAt: Number.MAX_SAFE_INTEGER, crawledAt: Number.MAX_SAFE_INTEGER };
      const ms = INTERVALS[rule];
      return ms === undefined ? null : { runAt: now - ms, crawledAt: now - ms };
    },
    urgency: () => 0,
    dueAt: (rule, runAt, crawledAt) =>
      rule === "forced" || runAt === 0 ? 0 : crawledAt + (INTERVALS[rule] ?? Number.POSITIVE_INFINITY),
  };
}

/** A path stands for a URL on origin A. */
export const urlOf = (path: string): string => (path.startsWith("/") ? A + path : path);
export const pathsOf = (rows: readonly { url: string }[]): string[] => rows.map(({ url }) => url.replace(A, ""));

export function found(path: string, depth = 1, rest: Partial<Found> = {}): Found {
  return {
    url: urlOf(path),
    depth,
    foundOn: null,
    hops: 0,
    skip: null,
    marks: 0,
    doubtful: false,
    rule: "daily",
    ...rest,
  };
}

export function content(text: string): Content {
  const data = Buffer.from(text);
  const size = data.length;
  return {
    title: text,
    description: `About ${text}`,
    language: "en",
    canonical: null,
    fields: null,
    fingerprint: `fingerprint of ${text}`,
    extraction: "plain",
    digest: `digest of ${text}`,
    headers: "{}",
    body: { hash: `hash of ${text}`, kind: "html", start: 0, size, pack: { codec: "none", size, data } },
  };
}

/** A good visit at `at`, unless `crawled` says otherwise. With no text, it brings no new version. */
export function visit(claim: PageClaim, at: number, text: string | null, crawled: Partial<Crawled> = {}): Visit {
  const { id, originId, depth, previous } = claim;
  return {
    id,
    originId,
    depth,
    content: text === null ? null : content(text),
    change: text === null ? null : previous ? "changed" : "added",
    isMinor: false,
    formerVersion: previous?.version ?? 0,
    links: null,
    assets: [],
    crawled: {
      state: "ok",
      status: 200,
      contentType: "text/html",
      redirectTo: null,
      error: null,
      errorKind: null,
      etag: '"1"',
      lastModified: null,
      failingSince: null,
      presence: "live",
      ownRole: "content",
      identity: "",
      version: (previous?.version ?? 0) + Number(text !== null),
      capture: "html",
      visits: (previous?.visits ?? 0) + 1,
      firstCrawledAt: previous?.firstCrawledAt ?? at,
      lastCrawledAt: at,
      lastChangedAt: text === null ? (previous?.lastChangedAt ?? null) : at,
      runAt: at,
      rule: "daily",
      changeHistory: "",
      notes: null,
      ...crawled,
    },
  };
}

export function only<T>(rows: readonly T[]): T {
  if (rows.length !== 1) throw new Error(`expected one row, got ${JSON.stringify(rows)}`);
  return rows[0] as T;
}

/** A store with a run under way, and shorthands for what a crawl does with it. */
export class Bench {
  readonly store: Store;
  runId: number;

  constructor(store: Store, runId: number) {
    this.store = store;
    this.runId = runId;
  }

  async nextRun(at = NOW): Promise<void> {
    this.runId = await this.store.runs.begin(at);
  }

  seed(seeds: (string | SeedSpec)[], how: Partial<Parameters<SeedStore["add"]>[1]> = {}): Promise<number> {
    const specs = seeds.map((seed) =>
      typeof seed === "string" ? { url: urlOf(seed), priority: null, everyMs: null } : seed,
    );
    return this.store.seeds.add(specs, { source: "command", fileHash: null, reach: "host", at: NOW, ...how });
  }

  commit(parts: Partial<Batch>): Promise<Committed> {
    return this.store.frontier.commit({ ...emptyBatch(this.runId), ...parts });
  }

  async find(...outlinks: Found[]): Promise<number[]> {
    return (await this.commit({ found: outlinks })).found.map(({ id }) => id);
  }

  async originId(origin = A): Promise<number> {
    return only((await this.store.pages.origins(100)).filter((row) => row.origin === origin)).id;
  }

  async claim(request: Partial<ClaimRequest> = {}): Promise<Claims> {
    const originId = request.originId ?? (await this.originId());
    return this.store.frontier.claim({
      originId,
      limit: 1000,
      order: "bfs",
      held: new Set(),
      timetable: null,
      ...request,
    });
  }

  async queue(request: Partial<ClaimRequest> = {}): Promise<string[]> {
    return pathsOf((await this.claim(request)).queued);
  }

  async stale(now: number, exceptRun: number | null = null): Promise<string[]> {
    return pathsOf((await this.claim({ timetable: timetable(now, exceptRun) })).stale);
  }

  /** The claim on a page that is queued, or will one day be due. */
  async claimOf(path: string): Promise<PageClaim> {
    const url = urlOf(path);
    const originId = await this.originId(new URL(url).origin);
    const { queued, stale } = await this.claim({ originId, timetable: timetable(NOW + 1000 * DAY) });
    return only([...queued, ...stale].filter((claim) => claim.url === url));
  }

  /** Finds a page if need be, and visits it. Gives its id. */
  async crawl(path: string, at = NOW, text: string | null = path, crawled: Partial<Crawled> = {}): Promise<number> {
    await this.find(found(path, 5));
    const claim = await this.claimOf(path);
    await this.commit({ visits: [visit(claim, at, text, crawled)] });
    return claim.id;
  }

  async lease(now = NOW, limit = 100, abovePriority: number | null = null): Promise<string[]> {
    return (await this.store.frontier.lease(this.runId, now, limit, abovePriority)).map(({ origin }) => origin);
  }

  async release(origin: string, now: number, release: Partial<Release> = {}): Promise<void> {
    const whole = { originId: await this.originId(origin), answered: true, failure: null, rest: null, ...release };
    await this.store.frontier.release(this.runId, [whole], timetable(now));
  }

  /** Sweeps to the end without moving anything, and gives the URLs that were offered. */
  async swept(): Promise<string[]> {
    const offered: string[] = [];
    const note = async (urls: { url: string }[]) => {
      offered.push(...pathsOf(urls));
      return [];
    };
    while (await this.store.sweep.step(2, note));
    return offered;
  }
}
