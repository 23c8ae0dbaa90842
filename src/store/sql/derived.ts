/** A trigger that keeps counters of `origin`, so that nothing is counted at start-up. */
export interface Counter {
  name: string;
  event: string;
  when?: string;
  /** The row whose origin is meant. */
  of: "old" | "new";
  adds: Partial<Record<(typeof COUNTED)[number], string>>;
}

export const COUNTED = ["seeds", "queued", "crawled", "failed", "skipped"] as const;

const failed = (row: string): string => `CAST(${row}.state = 'failed' AS INTEGER)`;

export const COUNTERS_1: readonly Counter[] = [
  { name: "seed_added", event: "INSERT ON seed", of: "new", adds: { seeds: "1" } },
  { name: "seed_removed", event: "DELETE ON seed", of: "old", adds: { seeds: "-1" } },
  { name: "queue_joined", event: "INSERT ON queue", of: "new", adds: { queued: "1" } },
  { name: "queue_left", event: "DELETE ON queue", of: "old", adds: { queued: "-1" } },
  { name: "crawled_added", event: "INSERT ON crawled", of: "new", adds: { crawled: "1", failed: failed("new") } },
  {
    name: "crawled_removed",
    event: "DELETE ON crawled",
    of: "old",
    adds: { crawled: "-1", failed: `-${failed("old")}` },
  },
  {
    name: "crawled_state",
    event: "UPDATE OF state ON crawled",
    when: "old.state <> new.state",
    of: "new",
    adds: { failed: `${failed("new")} - ${failed("old")}` },
  },
  { name: "url_added", event: "INSERT ON url", when: "new.skip IS NOT NULL", of: "new", adds: { skipped: "1" } },
  {
    name: "url_skip",
    event: "UPDATE OF skip ON url",
    when: "(old.skip IS NULL) <> (new.skip IS NULL)",
    of: "new",
    adds: { skipped: "CASE WHEN new.skip IS NULL THEN -1 ELSE 1 END" },
  },
];

/** The view for those who query a crawl themselves. `iso` writes an instant as text. */
export const pagesView1 = (iso: (column: string) => string): string => `
CREATE VIEW pages AS
SELECT u.url, c.state, c.status, c.content_type, v.title, v.description, v.language, v.canonical, v.fields, u.depth,
  parent.url AS found_on, c.redirect_to, c.error,
  ${iso("c.first_crawled_at")} AS first_crawled_at,
  ${iso("c.last_crawled_at")} AS last_crawled_at,
  ${iso("c.last_changed_at")} AS last_changed_at
FROM crawled c
JOIN url u ON u.id = c.url_id
LEFT JOIN url parent ON parent.id = u.found_on
LEFT JOIN version v ON v.url_id = c.url_id AND v.number = c.version;
`;
