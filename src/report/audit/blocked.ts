import { slices } from "../../store/paging.js";
import type { Refusals, RefusingOrigin } from "../../store/urls.js";
import { pause } from "../pause.js";
import { forbiddingLine } from "../robots.js";
import type { Source } from "../source.js";
import { isoOrNull } from "../time.js";
import { type Barrier, type BarrierKind, barrierOf } from "./barriers.js";

/** An origin that keeps the crawl out. */
export interface BlockedRow {
  origin: string;
  reason: "blocked" | "sign-in" | "busy" | "robots";
  /** The URLs that are kept out, checked links among them. */
  pages: number;
  /** All its crawled pages, those that failed too. */
  crawled: number;
  /** Null for robots.txt and for single checked links, of which that is not recorded. */
  since: string | null;
  error: string | null;
  example: string | null;
  /** What the user can do, in a sentence. */
  advice: string;
}

const ORIGINS_PER_READ = 500;

const ADVICE: Record<BarrierKind, string> = {
  blocked: "Ask the site's owner to let the crawl's user agent in, since crawlite does not solve challenges.",
  forbidden: "The site does not say why, so ask its owner whether you may crawl it, or sign in if you have an account.",
  "sign-in": "If you have an account, sign in with --login-url or --cookies, or check that those you gave still work.",
  busy: "Crawl it more slowly with a longer --delay, or ask the site's owner what pace would suit them.",
  robots: "Ask the site's owner to allow the seed in robots.txt, or give --ignore-robots if the site is your own.",
};
const FOR_LINKS = "Check these links in a browser, since the site does not let crawlite check them.";

/** The crawl's own sites come before those that it only links to, and then the most pages first. */
export async function* blockedRows(source: Source, signal?: AbortSignal): AsyncGenerator<BlockedRow> {
  const store = source.store.urls.refusals;
  const refusals = new Map((await store.suspects()).map((id): [number, Refusals[]] => [id, []]));
  for await (const some of store.all()) {
    signal?.throwIfAborted();
    for (const each of some) if (!refusals.get(each.originId)?.push(each)) refusals.set(each.originId, [each]);
  }
  const found: { origin: RefusingOrigin; barrier: Barrier; isOwn: boolean }[] = [];
  for (const ids of slices([...refusals.keys()], ORIGINS_PER_READ)) {
    for (const origin of await store.origins(ids)) {
      // A root stays skipped until a sweep lifts that, though the settings may ignore robots.txt already.
      const forbiddenRoot = source.settings.ignoreRobots ? null : origin.forbiddenRoot;
      const barrier = barrierOf({ ...origin, forbiddenRoot }, refusals.get(origin.id) ?? []);
      const isOwn = origin.seeds + origin.queued + origin.crawled > 0 || origin.forbiddenRoot !== null;
      if (barrier) found.push({ origin, barrier, isOwn });
    }
    await pause(signal);
  }
  found.sort(
    (a, b) => Number(b.isOwn) - Number(a.isOwn) || b.barrier.urls - a.barrier.urls || a.origin.id - b.origin.id,
  );

  for (const { origin, barrier, isOwn } of found) {
    const { kind, urls, since, error, example } = barrier;
    yield {
      origin: origin.origin,
      reason: kind === "forbidden" ? "blocked" : kind,
      pages: urls,
      crawled: origin.crawled,
      since: isoOrNull(since),
      error: kind === "robots" ? await robotsError(source, origin) : error,
      example,
      advice: isOwn || kind === "busy" ? ADVICE[kind] : FOR_LINKS,
    };
  }
}

async function robotsError(source: Source, { forbiddenRoot }: RefusingOrigin): Promise<string> {
  const line = forbiddenRoot && (await forbiddingLine(source, forbiddenRoot));
  return `robots.txt forbids a seed${line ? ` (${line})` : ""}`;
}
