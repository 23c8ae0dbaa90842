import type { CheckClaim, Claim, Claims, PageClaim, Timetable } from "../model/work.js";
import { REQUEUED, URGENT } from "./schedule.js";

interface Ordering {
  /** How many of each kind were asked for. A kind that came in full may have more behind it. */
  limit: number;
  /** Under a budget, the kind whose turn it is; otherwise null, and unvisited pages go before stale ones. */
  turn: "queued" | "stale" | null;
  timetable: Timetable;
}

/**
 * Puts one origin's claims in the order of their visits. A list that came in full may have more behind it in the store,
 * so the claims that would have to follow those are left out.
 */
export function orderClaims(claims: Claims, ordering: Ordering): Claim[] {
  const urgent = claims.stale.filter(({ previous }) => previous?.rule === URGENT);
  if (urgent.length >= ordering.limit) return urgent;
  const stale = claims.stale.filter(({ previous }) => previous?.rule !== URGENT);
  return [...urgent, ...orderOthers({ ...claims, stale }, ordering)];
}

/** It has been made due now, and goes before unvisited pages unless the two take turns. */
export function isRequeued({ previous }: PageClaim): boolean {
  return previous?.rule === REQUEUED;
}

function orderOthers(claims: Claims, ordering: Ordering): Claim[] {
  const { queued, stale, sitemaps, checks } = claims;
  const isAll = [queued, stale, sitemaps].every(({ length }) => length < ordering.limit);
  // New files go first, so that the pages of a crawl that is cut short are whole.
  const newFiles = checks.filter(isNewFile);
  if (newFiles.length >= ordering.limit) return newFiles;
  return [...newFiles, ...orderPages(claims, ordering), ...(isAll ? checks.filter((check) => !isNewFile(check)) : [])];
}

function isNewFile({ kind, askedAt }: CheckClaim): boolean {
  return askedAt === 0 && (kind === "file" || kind === "download");
}

function orderPages({ queued, stale, sitemaps }: Claims, { limit, turn, timetable }: Ordering): Claim[] {
  const urgency = ({ previous }: PageClaim): number =>
    previous ? timetable.urgency(previous.rule ?? "", previous.runAt, previous.lastCrawledAt) : 0;
  const leading = [...queued, ...stale].filter(({ leads }) => leads);
  const first = [...leading, ...sitemaps];
  if (leading.length >= limit) return [...sitemaps, ...leading];
  if (sitemaps.length >= limit) return first;

  const unvisited = queued.filter(({ leads }) => !leads);
  const overdue = stale
    .filter(({ leads }) => !leads)
    .map((claim) => ({ claim, urgency: urgency(claim) }))
    .sort((a, b) => b.urgency - a.urgency)
    .slice(0, limit)
    .map(({ claim }) => claim);
  const moreUnvisited = queued.length >= limit;
  if (turn === null) {
    const requeued = stale.filter((claim) => !claim.leads && isRequeued(claim));
    if (stale.filter(isRequeued).length >= limit) return [...first, ...requeued];
    const others = moreUnvisited ? [] : overdue.filter((claim) => !isRequeued(claim));
    return [...first, ...requeued, ...unvisited, ...others];
  }

  const [one, other] = turn === "queued" ? [unvisited, overdue] : [overdue, unvisited];
  const rounds = moreUnvisited ? unvisited.length : Math.max(unvisited.length, overdue.length);
  return [...first, ...Array.from({ length: rounds }, (_, n) => [one[n] ?? [], other[n] ?? []].flat()).flat()];
}

interface Rank {
  priority: number;
  level: number;
}

/** Below 0 if `a` goes first: the higher priority, then a domain before its subdomains. */
export function compareRanks(a: Rank, b: Rank): number {
  return b.priority - a.priority || a.level - b.level;
}
