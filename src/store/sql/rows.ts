import type { Failure } from "../../model/failure.js";
import type { StoredPoliteness } from "../../model/origin.js";
import type { Crawled } from "../../model/page.js";

/** The column of `crawled` that holds each field. */
export const CRAWLED_COLUMNS: Record<keyof Crawled, string> = {
  state: "state",
  status: "status",
  contentType: "content_type",
  redirectTo: "redirect_to",
  error: "error",
  errorKind: "error_kind",
  etag: "etag",
  lastModified: "last_modified",
  failingSince: "failing_since",
  presence: "presence",
  ownRole: "own_role",
  identity: "identity",
  version: "version",
  capture: "capture",
  visits: "visits",
  responseMs: "response_ms",
  firstCrawledAt: "first_crawled_at",
  lastCrawledAt: "last_crawled_at",
  lastChangedAt: "last_changed_at",
  runAt: "run_at",
  rule: "rule",
  changeHistory: "spells",
  notes: "notes",
};

/** Selects a `Crawled` from `crawled c`. */
export const CRAWLED = Object.entries(CRAWLED_COLUMNS)
  .map(([field, column]) => `c.${column} AS "${field}"`)
  .join(", ");

/** The columns that `version` and `first_response` both have for a response. */
export const RESPONSE_COLUMNS =
  "title description language canonical fields fingerprint recipe digest headers body_id".split(" ");

/** The parameters for `error = ?, error_kind = ?`. */
export function errorColumns(failure: Failure | null): [string | null, string | null] {
  return [failure?.message ?? null, failure?.kind ?? null];
}

/** Selects a `PolitenessRow` from `host h`. */
export const POLITENESS = "h.paced_at, h.wait_ms, h.asked, h.backoff_ms";

export interface PolitenessRow {
  paced_at: number | null;
  wait_ms: number;
  asked: number;
  backoff_ms: number;
}

export function politenessOf(row: PolitenessRow): StoredPoliteness | null {
  if (row.paced_at === null) return null;
  return { pacedAt: row.paced_at, waitMs: row.wait_ms, asked: row.asked === 1, backoffMs: row.backoff_ms };
}

/** The id of the seed that `url u` is, or is the target of; else null. */
export const SEED_ID = `CASE WHEN u.depth = 0 THEN
  coalesce((SELECT url_id FROM seed WHERE url_id = u.id), (SELECT seed_id FROM seed_target WHERE url_id = u.id)) END`;

/** The URL of the page that `crawled c` is a copy of, while that has content; else null. */
export const COPY_OF = `(SELECT ou.url FROM page_copy k JOIN url ou ON ou.id = k.original_id JOIN crawled o ON o.url_id = ou.id
  WHERE k.url_id = c.url_id AND k.original_version > 0 AND o.presence = 'live' AND ou.role = 'page')`;
