import { type Cause, causeOf } from "../../model/failure.js";
import { splitUrl } from "../../parse/url.js";
import { hostSettings } from "../../policy/host-rules.js";
import { endOfPause, isBackedOff } from "../../policy/politeness.js";
import { RecrawlRules } from "../../policy/recrawl.js";
import type { HeldHost } from "../../store/frontier.js";
import type { Counts, OriginFilter } from "../../store/pages.js";
import { checkCount } from "../input.js";
import { obeyedRobots } from "../robots.js";
import type { Source } from "../source.js";
import { isoOrNull } from "../time.js";
import { type CurrentOrigin, currentOrigins } from "./current-origins.js";

export interface HostStatus extends Omit<Counts, "seeds"> {
  origin: string;
  priority: number;
  due: number;
  /** Why it fails in the crawl that is running, or else why it could not be reached when it was last tried. */
  error: string | null;
  /** The kind of that error. */
  cause: Cause | null;
  /** Since when it has had that error, or else since when all its pages have failed. */
  failingSince: string | null;
  /** It has an error, and a running crawl is still trying it. */
  retrying: boolean;
  /** When a pause that the site asked for ends. */
  pausedUntil: string | null;
}

export interface HostRow extends HostStatus {
  /** The gap between its requests, and what sets that. */
  gapMs: number;
  gapBy: "delay" | "crawl-delay" | "backoff";
  robots: "unread" | "found" | "none" | "private" | "ignored";
}

export interface HostOptions extends OriginFilter {
  /** By default 100. */
  limit?: number | undefined;
}

export interface Pause {
  host: string;
  /** When its Retry-After ends; null if it is only slowed down, after 429 or 503. */
  until: string | null;
}

/** Those of the hosts whose pause or back-off has not run out. */
export function pausesOf(hosts: readonly HeldHost[], now: number): Pause[] {
  return hosts.flatMap(({ name: host, politeness }) => {
    const until = isoOrNull(endOfPause(politeness, now));
    return until !== null || isBackedOff(politeness, now) ? { host, until } : [];
  });
}

export function hostOf(stored: CurrentOrigin, due: number, now: number): HostStatus {
  const { origin, priority, queued, crawled, failed, skipped, error, errorKind, retrying, politeness } = stored;
  const pausedUntil = isoOrNull(endOfPause(politeness, now));
  const failingSince = isoOrNull(stored.failingSince);
  const trouble = { error, failingSince, pausedUntil, cause: causeOf(errorKind), retrying };
  return { origin, priority, queued, crawled, due, failed, skipped, ...trouble };
}

export async function hostRows(source: Source, options: HostOptions): Promise<HostRow[]> {
  const { store, settings, now } = source;
  const origins = await currentOrigins(source, checkCount("limit", options.limit) ?? 100, options);
  const ids = origins.map(({ id }) => id);
  const due = await store.pages.dueOn(ids, new RecrawlRules(settings).timetable(now));
  const rows: HostRow[] = [];
  for (const stored of origins) {
    const robots = settings.ignoreRobots ? "ignored" : (stored.robots ?? "unread");
    const root = `${stored.origin}/`;
    const rules = robots === "found" ? await obeyedRobots(source, root) : null;
    const gaps: [HostRow["gapBy"], number][] = [
      ["delay", hostSettings(settings, splitUrl(root).host).delayMs],
      ["crawl-delay", rules?.crawlDelayMs ?? 0],
      ["backoff", stored.politeness?.backoffMs ?? 0],
    ];
    const [gapBy, gapMs] = gaps.reduce((longest, gap) => (gap[1] > longest[1] ? gap : longest));
    rows.push({ ...hostOf(stored, due.get(stored.id) ?? 0, now), gapMs, gapBy, robots });
  }
  return rows;
}
