/**
 * The tables of format 1, in SQLite's words, from which PostgreSQL's are derived. Instants are milliseconds since 1970.
 * docs/database.md describes the tables that SQL users may rely on.
 */
export const TABLES_1 = `
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE run (
  id INTEGER PRIMARY KEY,
  started_at INTEGER NOT NULL,
  seen_at INTEGER NOT NULL,
  answered INTEGER NOT NULL DEFAULT 0,
  progress TEXT,
  summary TEXT
);

-- Pace is kept per host name.
CREATE TABLE host (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  domain TEXT NOT NULL,
  paced_at INTEGER,
  wait_ms INTEGER NOT NULL DEFAULT 0,
  asked INTEGER NOT NULL DEFAULT 0,
  backoff_ms INTEGER NOT NULL DEFAULT 0
);
-- Subdomains that a seed brings into scope.
CREATE INDEX host_domain ON host (domain);

-- Work is handed out per origin, so that a dead port holds up no live one on the same host.
CREATE TABLE origin (
  id INTEGER PRIMARY KEY,
  origin TEXT NOT NULL UNIQUE,
  host_id INTEGER NOT NULL,
  priority INTEGER NOT NULL DEFAULT 0,
  level INTEGER NOT NULL DEFAULT 0,
  ranked INTEGER NOT NULL DEFAULT 0,
  work_at INTEGER, -- it has no work before this instant
  rest_run INTEGER,
  rest_until INTEGER,
  answered_run INTEGER,
  error TEXT,
  error_run INTEGER,
  sweep_after INTEGER, -- its URLs past this id have yet to be placed under new settings
  baseline INTEGER NOT NULL DEFAULT 1,
  seeds INTEGER NOT NULL DEFAULT 0,
  queued INTEGER NOT NULL DEFAULT 0,
  crawled INTEGER NOT NULL DEFAULT 0,
  failed INTEGER NOT NULL DEFAULT 0,
  skipped INTEGER NOT NULL DEFAULT 0
);
-- A host's origins.
CREATE INDEX origin_host ON origin (host_id);
-- The best origins that have work.
CREATE INDEX origin_work ON origin (priority DESC, level, work_at) WHERE work_at IS NOT NULL;
-- Origins whose priority has yet to be worked out.
CREATE INDEX origin_unranked ON origin (id) WHERE ranked = 0 AND work_at IS NOT NULL;
-- Origins that await a sweep.
CREATE INDEX origin_sweep ON origin (id) WHERE sweep_after IS NOT NULL;
-- Origins in their first pass.
CREATE INDEX origin_baseline ON origin (id) WHERE baseline = 1 AND answered_run IS NOT NULL;

CREATE TABLE robots (origin_id INTEGER PRIMARY KEY, read_at INTEGER NOT NULL, state TEXT NOT NULL, body BLOB);
-- What has been learned of an origin. The dates in its sitemaps are not believed before doubted_until.
CREATE TABLE site_note (origin_id INTEGER PRIMARY KEY, doubted_until INTEGER NOT NULL, notes TEXT NOT NULL);
CREATE TABLE cookie_jar (domain TEXT PRIMARY KEY, cookies TEXT NOT NULL);
CREATE TABLE family (
  origin_id INTEGER NOT NULL,
  shape TEXT NOT NULL,
  dry INTEGER NOT NULL,
  numbered INTEGER NOT NULL,
  from_depth INTEGER NOT NULL,
  marks TEXT NOT NULL,
  PRIMARY KEY (origin_id, shape)
);

-- Every URL ever seen. Rows are never deleted, so an id is never used twice.
CREATE TABLE url (
  id INTEGER PRIMARY KEY,
  key TEXT NOT NULL UNIQUE, -- 132 bits of the URL's SHA-256, which keeps long URLs out of the index
  url TEXT NOT NULL,
  origin_id INTEGER NOT NULL,
  role TEXT NOT NULL,
  depth INTEGER NOT NULL,
  found_on INTEGER,
  hops INTEGER NOT NULL,
  skip TEXT
);
-- An origin's URLs, for a sweep.
CREATE INDEX url_origin ON url (origin_id);
-- URLs to reconsider when robots.txt changes.
CREATE INDEX url_blocked ON url (origin_id) WHERE skip IN ('robots', 'private-address');

CREATE TABLE seed (
  url_id INTEGER PRIMARY KEY,
  origin_id INTEGER NOT NULL,
  url TEXT NOT NULL,
  priority INTEGER,
  every_ms INTEGER,
  source TEXT NOT NULL,
  edition TEXT,
  added_at INTEGER NOT NULL
);
-- An origin's seeds, and those of them that carry settings.
CREATE INDEX seed_origin ON seed (origin_id);
CREATE INDEX seed_tuned ON seed (origin_id) WHERE priority IS NOT NULL OR every_ms IS NOT NULL;

CREATE TABLE seed_target (url_id INTEGER PRIMARY KEY, origin_id INTEGER NOT NULL, seed_id INTEGER NOT NULL);
-- The roots on an origin, and the targets that go with a seed.
CREATE INDEX seed_target_origin ON seed_target (origin_id);
CREATE INDEX seed_target_seed ON seed_target (seed_id);

CREATE TABLE queue (
  url_id INTEGER PRIMARY KEY,
  origin_id INTEGER NOT NULL,
  place INTEGER NOT NULL, -- the depth; below 0 for seeds and the targets of redirects
  doubtful INTEGER NOT NULL
);
-- An origin's next URLs.
CREATE INDEX queue_next ON queue (origin_id, place);

CREATE TABLE crawled (
  url_id INTEGER PRIMARY KEY,
  origin_id INTEGER NOT NULL,
  state TEXT NOT NULL,
  status INTEGER,
  content_type TEXT,
  redirect_to TEXT,
  error TEXT,
  etag TEXT,
  last_modified TEXT,
  presence TEXT,
  version INTEGER NOT NULL,
  capture TEXT,
  visits INTEGER NOT NULL,
  laps INTEGER NOT NULL DEFAULT 0,
  first_crawled_at INTEGER NOT NULL,
  last_crawled_at INTEGER NOT NULL,
  last_changed_at INTEGER,
  run_id INTEGER NOT NULL,
  run_at INTEGER NOT NULL,
  rule TEXT,
  spells TEXT NOT NULL DEFAULT '',
  notes TEXT
);
-- An origin's stale pages, oldest first in each bucket.
CREATE INDEX crawled_due ON crawled (origin_id, rule, run_at, last_crawled_at, run_id);
-- Pages for the reports of broken links and of redirects.
CREATE INDEX crawled_troubled ON crawled (url_id) WHERE state IN ('missing', 'failed');
CREATE INDEX crawled_redirect ON crawled (url_id) WHERE redirect_to IS NOT NULL;

-- A row takes a new id whenever its words change, so the search index can catch up by id.
CREATE TABLE version (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  url_id INTEGER NOT NULL,
  number INTEGER NOT NULL,
  at INTEGER NOT NULL,
  title TEXT,
  description TEXT,
  language TEXT,
  canonical TEXT,
  fields TEXT,
  fingerprint TEXT NOT NULL,
  recipe TEXT NOT NULL,
  digest TEXT NOT NULL,
  body_id INTEGER,
  headers TEXT NOT NULL,
  UNIQUE (url_id, number)
);
-- Whether a body is still in use.
CREATE INDEX version_body ON version (body_id);

CREATE TABLE body (
  id INTEGER PRIMARY KEY,
  hash TEXT NOT NULL UNIQUE,
  kind TEXT NOT NULL,
  pack_id INTEGER NOT NULL,
  start INTEGER NOT NULL,
  size INTEGER NOT NULL
);
-- What is left in a pack.
CREATE INDEX body_pack ON body (pack_id);

-- AUTOINCREMENT, so that a repack never mistakes a new pack for one that it has read.
CREATE TABLE pack (id INTEGER PRIMARY KEY AUTOINCREMENT, codec TEXT NOT NULL, size INTEGER NOT NULL, data BLOB NOT NULL);
-- Packs that are small (fill 0), or of which only fill percent is still in use.
CREATE TABLE loose_pack (pack_id INTEGER PRIMARY KEY, fill INTEGER NOT NULL, size INTEGER NOT NULL, live INTEGER NOT NULL);
-- The packs most worth making anew.
CREATE INDEX loose_pack_fill ON loose_pack (fill);

CREATE TABLE link (url_id INTEGER PRIMARY KEY, targets BLOB NOT NULL, assets BLOB);
CREATE TABLE lowered (url_id INTEGER PRIMARY KEY);

CREATE TABLE listing (
  url_id INTEGER PRIMARY KEY,
  origin_id INTEGER NOT NULL,
  source TEXT NOT NULL,
  owner TEXT NOT NULL,
  nesting INTEGER NOT NULL,
  read_at INTEGER NOT NULL DEFAULT 0,
  run_id INTEGER NOT NULL DEFAULT 0,
  etag TEXT,
  last_modified TEXT,
  entries INTEGER,
  error TEXT
);
-- An origin's sitemaps and feeds that are due.
CREATE INDEX listing_due ON listing (origin_id, source, read_at);

-- URLs that are asked for their status only. read_at is 0 until they have been.
CREATE TABLE checked (
  url_id INTEGER PRIMARY KEY,
  origin_id INTEGER NOT NULL,
  kind TEXT NOT NULL,
  read_at INTEGER NOT NULL DEFAULT 0,
  run_id INTEGER NOT NULL DEFAULT 0,
  status INTEGER,
  redirect_to TEXT,
  error TEXT
);
-- An origin's checks that are due.
CREATE INDEX checked_due ON checked (origin_id, kind, read_at);

-- Rows are never deleted, so a cursor never misses one.
CREATE TABLE change (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  url_id INTEGER NOT NULL,
  kind TEXT NOT NULL,
  at INTEGER NOT NULL,
  baseline INTEGER NOT NULL,
  version INTEGER NOT NULL,
  former_version INTEGER NOT NULL,
  moved_to TEXT
);
-- A page's history.
CREATE INDEX change_url ON change (url_id);
CREATE TABLE change_cursor (name TEXT PRIMARY KEY, change_id INTEGER NOT NULL);
`;
