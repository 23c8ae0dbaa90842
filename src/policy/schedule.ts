/** What decides when a crawled page is due again. */
export type Interval =
  /** `--recrawl-after`, with no pattern or host. */
  | { kind: "default" }
  /** The `--recrawl-after` for a pattern or a host rule. */
  | { kind: "rule"; rule: string }
  /** A seed's `every=`, or an early second look. */
  | { kind: "every"; ms: number }
  /** The class of rates that `--adaptive` has put it in. */
  | { kind: "learned"; rateClass: number }
  /** Due now, by `requeue` or for another lap of a redirect loop. It is urgent if `requeue` has singled it out. */
  | { kind: "requeued"; isUrgent?: boolean }
  /** Due now, because a sitemap or feed dates it after its last visit. */
  | { kind: "hinted" };

/** A page keeps its schedule and no due time, so that a new interval rewrites no row. */
export type Schedule = Interval & {
  /** It goes before the other pages of its origin, as a seed does. */
  leads: boolean;
};

export function isDueNow({ kind }: Interval): boolean {
  return kind === "requeued" || kind === "hinted";
}

/**
 * The key of a schedule's bucket in the index of due pages, which is stored as `crawled.rule`. Released databases hold
 * these keys, so none may change. Only this function and `scheduleOf` know how they are written.
 */
export function bucketOf(schedule: Schedule): string {
  return (schedule.leads ? "^" : "") + keyOf(schedule);
}

/** The bucket of the pages that go before all else on their origin. */
export const URGENT = bucketOf({ kind: "requeued", isUrgent: true, leads: false });
/** The bucket of the other requeued pages, but for those that lead. */
export const REQUEUED = bucketOf({ kind: "requeued", leads: false });

function keyOf(interval: Interval): string {
  switch (interval.kind) {
    case "default":
      return "";
    case "rule":
      return interval.rule;
    case "every":
      return `every=${interval.ms}`;
    case "learned":
      return `~${interval.rateClass}`;
    case "requeued":
      return interval.isUrgent ? "!!" : "!";
    case "hinted":
      return "?";
  }
}

/** A page with no bucket, being skipped, would return to the default schedule. */
export function scheduleOf(bucket: string | null): Schedule {
  const leads = bucket?.startsWith("^") ?? false;
  const key = bucket?.slice(Number(leads)) ?? "";
  if (key === "") return { kind: "default", leads };
  if (key === "!") return { kind: "requeued", leads };
  if (key === "!!") return { kind: "requeued", isUrgent: true, leads };
  if (key === "?") return { kind: "hinted", leads };
  if (/^every=[^/]+$/.test(key)) return { kind: "every", ms: Number(key.slice("every=".length)), leads };
  if (/^~\d+$/.test(key)) return { kind: "learned", rateClass: Number(key.slice(1)), leads };
  return { kind: "rule", rule: key, leads };
}
