// Whether what an origin has refused amounts to keeping the crawl out.
import { groupBy } from "../../model/group-by.js";
import type { Refusals, RefusingOrigin } from "../../store/urls.js";

/** `forbidden` is a 403 with no sign of a known wall. */
export type BarrierKind = "blocked" | "forbidden" | "sign-in" | "busy" | "robots";

export interface Barrier {
  kind: BarrierKind;
  urls: number;
  since: number | null;
  error: string | null;
  example: string | null;
}

/** Fewer failures say nothing of a site that has other pages. */
const FEWEST_URLS = 3;
/** A site refuses throughout if no more than one URL, or one for so many that it refuses, got another answer. */
const REFUSED_PER_OTHER = 10;
/** A site that refuses robots.txt too is left before any page is asked for. The error alone has that status. */
const BUSY_AT_ROBOTS = /^robots: HTTP (?:429|503)\b/;

/** What the origin was left for, or else what keeps most of its URLs out. Null if it lets the crawl in. */
export function barrierOf(origin: RefusingOrigin, refusals: readonly Refusals[]): Barrier | null {
  const byKind = groupBy(refusals, kindOf);
  const leftFor = leftForOf(origin);
  if (leftFor) {
    const { since, example } = summed(leftFor, byKind.get(leftFor) ?? []);
    const urls = origin.unreached + sumOf(refusals, "inLastRun");
    const whole = { since: earliest([since, origin.failingSince]), example: example ?? origin.waiting };
    // With nothing to ask it for, it has left the crawl since.
    if (whole.example !== null) return { kind: leftFor, urls, error: origin.error, ...whole };
  }
  const barriers = [...byKind].flatMap(([kind, those]) => (keepsOut(kind, those, origin) ? summed(kind, those) : []));
  if (origin.forbiddenRoot !== null)
    barriers.push({ kind: "robots", urls: origin.forbidden, since: null, error: null, example: origin.forbiddenRoot });
  return barriers.sort((a, b) => b.urls - a.urls)[0] ?? null;
}

function leftForOf({ errorKind, error }: RefusingOrigin): BarrierKind | null {
  if (errorKind === "blocked" || errorKind === "sign-in" || errorKind === "busy") return errorKind;
  return errorKind === "robots" && BUSY_AT_ROBOTS.test(error ?? "") ? "busy" : null;
}

function kindOf({ kind, status }: Refusals): BarrierKind {
  if (kind !== "http") return kind;
  return status === 403 ? "forbidden" : "busy";
}

/** A bot wall or a 429 is aimed at us. Any site may have a few pages that are private or out of order. */
function keepsOut(kind: BarrierKind, refusals: readonly Refusals[], { crawled, checked }: RefusingOrigin): boolean {
  if (kind === "blocked" || refusals.some(({ status }) => status === 429)) return true;
  const pages = sumOf(
    refusals.filter(({ isCheck }) => !isCheck),
    "urls",
  );
  if (kind === "sign-in") return refusals.some(({ hasRoot }) => hasRoot) || 2 * pages > crawled;
  if (crawled > 0) return pages === crawled || isThroughout(pages, crawled);
  return isThroughout(sumOf(refusals, "urls"), checked);
}

function isThroughout(refused: number, asked: number): boolean {
  return refused >= FEWEST_URLS && asked - refused <= Math.max(1, refused / REFUSED_PER_OTHER);
}

function summed(kind: BarrierKind, refusals: readonly Refusals[]): Barrier {
  const { error = null, example = null } = refusals.find(({ hasRoot }) => hasRoot) ?? refusals[0] ?? {};
  return { kind, urls: sumOf(refusals, "urls"), since: earliest(refusals.map(({ since }) => since)), error, example };
}

function sumOf(refusals: readonly Refusals[], count: "urls" | "inLastRun"): number {
  return refusals.reduce((sum, each) => sum + each[count], 0);
}

function earliest(instants: readonly (number | null)[]): number | null {
  const known = instants.filter((at) => at !== null);
  return known.length > 0 ? Math.min(...known) : null;
}
