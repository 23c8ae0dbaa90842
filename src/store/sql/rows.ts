import type { StoredPoliteness } from "../../model/origin.js";

/** Selects a `Crawled` from `crawled c`. */
export const CRAWLED = `c.state, c.status, c.content_type AS "contentType", c.redirect_to AS "redirectTo", c.error,
  c.error_kind AS "errorKind", c.etag, c.last_modified AS "lastModified", c.presence, c.version, c.capture, c.visits, c.rule,
  c.run_at AS "runAt", c.spells AS "changeHistory", c.notes,
  c.first_crawled_at AS "firstCrawledAt", c.last_crawled_at AS "lastCrawledAt", c.last_changed_at AS "lastChangedAt"`;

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
