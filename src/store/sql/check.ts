import { count, type Sql } from "./database.js";

const miscounted = (counter: string, rows: string): string =>
  `origin o WHERE o.${counter} <> (SELECT count(*) FROM ${rows} AND t.origin_id = o.id)`;

/** Rows that no commit leaves behind, by what they mean. */
const FAULTS: Record<string, string> = {
  "URLs that are neither queued, crawled nor skipped": `url u WHERE role = 'page' AND skip IS NULL
    AND NOT EXISTS (SELECT 1 FROM queue WHERE url_id = u.id) AND NOT EXISTS (SELECT 1 FROM crawled WHERE url_id = u.id)`,
  "queued URLs that are unknown, skipped or crawled": `queue q
    WHERE NOT EXISTS (SELECT 1 FROM url WHERE id = q.url_id AND skip IS NULL)
    OR EXISTS (SELECT 1 FROM crawled WHERE url_id = q.url_id)`,
  "crawled pages with no URL": "crawled c WHERE NOT EXISTS (SELECT 1 FROM url WHERE id = c.url_id)",
  "pages whose last good version is missing": `crawled c WHERE version > 0
    AND NOT EXISTS (SELECT 1 FROM version WHERE url_id = c.url_id AND number = c.version)`,
  "versions whose body is missing": `(SELECT body_id FROM version UNION ALL SELECT body_id FROM first_response) v WHERE body_id IS NOT NULL
    AND NOT EXISTS (SELECT 1 FROM body WHERE id = v.body_id)`,
  "versions whose first response is missing": `version v WHERE latest_at IS NOT NULL
    AND NOT EXISTS (SELECT 1 FROM first_response WHERE url_id = v.url_id AND number = v.number)`,
  "bodies whose pack is missing": "body b WHERE NOT EXISTS (SELECT 1 FROM pack WHERE id = b.pack_id)",
  "versions of files that are not known":
    "file_version v WHERE NOT EXISTS (SELECT 1 FROM file WHERE url_id = v.url_id)",
  "pages with a kind of error but no error": "crawled WHERE error_kind IS NOT NULL AND error IS NULL",
  "origins with a wrong count of seeds": miscounted("seeds", "seed t WHERE TRUE"),
  "origins with a wrong count of crawled pages": miscounted("crawled", "crawled t WHERE TRUE"),
  "origins with a wrong count of queued URLs": miscounted("queued", "queue t WHERE TRUE"),
  "origins with a wrong count of failed pages": miscounted("failed", "crawled t WHERE t.state = 'failed'"),
  "origins with a wrong count of skipped URLs": miscounted("skipped", "url t WHERE t.skip IS NOT NULL"),
};

const NEVER_DUE = "crawled c JOIN url u ON u.id = c.url_id WHERE c.rule IS NULL AND u.skip IS NULL";

export async function checkRows(sql: Sql): Promise<string[]> {
  const problems: string[] = [];
  for (const [meaning, rows] of Object.entries(FAULTS)) {
    const faults = await count(sql, `SELECT count(*) FROM ${rows}`);
    if (faults > 0) problems.push(`${meaning}: ${faults}`);
  }
  const lost = await count(sql, `SELECT count(*) FROM ${NEVER_DUE}`);
  if (lost > 0) {
    const first = await sql.all<{ url: string }>(`SELECT u.url FROM ${NEVER_DUE} ORDER BY u.id LIMIT 3`);
    problems.push(`pages that are never due until requeued: ${lost}, such as ${first.map(({ url }) => url).join(" ")}`);
  }
  return problems;
}
