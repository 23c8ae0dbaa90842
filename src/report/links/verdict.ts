import type { FailureKind } from "../../model/failure.js";
import type { UrlRecord } from "../../store/urls.js";

/** `unchecked` says that nothing has been learned of the link. */
export type Verdict = "ok" | "broken" | "unchecked";

type Trouble = Pick<UrlRecord, "status" | "error" | "errorKind">;

/** These say that we did not get to ask, and nothing of the link. */
const NOT_ASKED = new Set<FailureKind | null>(["robots", "busy", "private-address", "proxy", "action", "sign-in"]);

/** An outage of its site is the latest that is known of a URL. */
export function troubleOf({ outage, outageKind, status, error, errorKind }: UrlRecord): Trouble {
  return outage === null ? { status, error, errorKind } : { status: null, error: outage, errorKind: outageKind };
}

/**
 * Judges one URL's own answer, so a redirect is `ok` wherever it leads. A URL that has not been asked, because it is
 * skipped or still queued, is `unchecked`. One whose answer we did not take, as for its size, is `ok`.
 */
export function verdictOf(record: UrlRecord): Verdict {
  const { status, error, errorKind } = troubleOf(record);
  if (errorKind === "blocked") return "unchecked";
  if (status === null) return error === null || NOT_ASKED.has(errorKind) ? "unchecked" : "broken";
  if (status < 400 && errorKind === "sign-in") return "unchecked";
  if (record.state === "missing") return "broken";
  if (status === 429) return "unchecked";
  if (status >= 400 || (status >= 300 && error !== null)) return "broken";
  return errorKind === "placeholder" ? "unchecked" : "ok";
}
