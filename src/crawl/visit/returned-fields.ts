// The fields that `onPage` returns are stored with a version, but are not in its fingerprint. A program may return a
// time or a random value, and a run without the program returns nothing. Neither is a change.
import type { Returned } from "../../model/page.js";
import type { FieldRule } from "../../model/settings.js";
import type { Previous } from "../../model/work.js";
import type { VisitPlan } from "../../policy/visit.js";

/** What `onPage` has returned for this very version, as JSON. */
export function ownFields(previous: Previous | null, version: number): string | null {
  return previous?.returned?.version === version ? previous.returned.fields : null;
}

export interface ReturnedFacts {
  previous: Previous | null;
  plan: VisitPlan;
  /** What `onPage` has returned now; undefined if it said nothing of fields, or was not called. */
  fields: string | null | undefined;
  hasHook: boolean;
  selectors: readonly FieldRule[];
}

/** What to store with the page's version; undefined if that needs no write. */
export function returnedAfter(facts: ReturnedFacts): Returned | undefined {
  const { previous, plan } = facts;
  // What a program makes of an error page must not replace what it made of the page.
  if (plan.crawled.state !== "ok") return undefined;
  const before = previous?.returned;
  const after = returnedNow(facts);
  if (after.fields === null) return before && after;
  // Content is stored as a new row, which starts with none.
  return plan.content || after.fields !== before?.fields || after.version !== before.version ? after : undefined;
}

function returnedNow({ previous, plan, fields, hasHook, selectors }: ReturnedFacts): Returned {
  const { version } = plan.crawled;
  const before = previous?.returned;
  if (fields !== undefined) return { fields, version };
  if (hasHook || !before?.fields || before.version === version)
    return { fields: ownFields(previous, version), version };
  // They stand until the program sees this version, except where they would hide what a selector takes from it.
  const kept = Object.entries(JSON.parse(before.fields) as object).filter(
    ([name]) => !selectors.some((rule) => rule.name === name),
  );
  return { fields: kept.length === 0 ? null : JSON.stringify(Object.fromEntries(kept)), version: before.version };
}
