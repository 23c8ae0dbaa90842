PRAGMA application_id = 1668446060;
PRAGMA user_version = 1;
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE run (
  id INTEGER PRIMARY KEY,
  started_at INTEGER NOT NULL,
  seen_at INTEGER NOT NULL,
  answered INTEGER NOT NULL DEFAULT 0,
  progress TEXT,
  summary TEXT
);
CREATE TABLE host (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  domain TEXT NOT NULL,
  paced_at INTEGER,
  wait_ms INTEGER NOT NULL DEFAULT 0,
  asked INTEGER NOT NULL DEFAULT 0,
  backoff_ms INTEGER NOT NULL DEFAULT 0
);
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
CREATE TABLE robots (origin_id INTEGER PRIMARY KEY, read_at INTEGER NOT NULL, state TEXT NOT NULL, body BLOB);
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
CREATE TABLE seed_target (url_id INTEGER PRIMARY KEY, origin_id INTEGER NOT NULL, seed_id INTEGER NOT NULL);
CREATE TABLE queue (
  url_id INTEGER PRIMARY KEY,
  origin_id INTEGER NOT NULL,
  place INTEGER NOT NULL, -- the depth; below 0 for seeds and the targets of redirects
  doubtful INTEGER NOT NULL
);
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
CREATE TABLE body (
  id INTEGER PRIMARY KEY,
  hash TEXT NOT NULL UNIQUE,
  kind TEXT NOT NULL,
  pack_id INTEGER NOT NULL,
  start INTEGER NOT NULL,
  size INTEGER NOT NULL
);
CREATE TABLE pack (id INTEGER PRIMARY KEY AUTOINCREMENT, codec TEXT NOT NULL, size INTEGER NOT NULL, data BLOB NOT NULL);
CREATE TABLE loose_pack (pack_id INTEGER PRIMARY KEY, fill INTEGER NOT NULL, size INTEGER NOT NULL, live INTEGER NOT NULL);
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
CREATE TABLE change_cursor (name TEXT PRIMARY KEY, change_id INTEGER NOT NULL);
INSERT INTO meta VALUES ('note', 'kept');
INSERT INTO meta VALUES ('scope-edition', '1');
INSERT INTO run VALUES (1, 1767225600000, 1767225600000, 0, NULL, NULL);
INSERT INTO host VALUES (1, 'a.test', 'a.test', NULL, 0, 0, 0);
INSERT INTO host VALUES (2, 'b.test', 'b.test', NULL, 0, 0, 0);
INSERT INTO origin VALUES (1, 'http://a.test', 1, 0, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, 1, 1, 1, 2, 1, 0);
INSERT INTO origin VALUES (2, 'http://b.test', 2, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 0, 0, 0, 0, 1);
INSERT INTO url VALUES (1, 'so4-_WlIuM9q2ccTzBIlrR', 'http://a.test/', 1, 'page', 0, NULL, 0, NULL);
INSERT INTO url VALUES (2, 'oz51DdMmjVZ7PMsHenreFK', 'http://a.test/queued', 1, 'page', 1, NULL, 0, NULL);
INSERT INTO url VALUES (3, 'HKy1CxfYCXO_3ra4Vd1kpz', 'http://b.test/', 2, 'page', 1, NULL, 0, 'out-of-scope');
INSERT INTO url VALUES (4, 'JNQgiirjhmTiyYIZTp-R5k', 'http://a.test/sitemap.xml', 1, 'listing', 0, NULL, 0, NULL);
INSERT INTO url VALUES (5, 'naA2sXTxVjxVdGRtgRsJBg', 'http://a.test/failed', 1, 'page', 5, NULL, 0, NULL);
INSERT INTO seed VALUES (1, 1, 'http://a.test/', 2, 86400000, 'command', NULL, 1767225600000);
INSERT INTO queue VALUES (2, 1, 1, 0);
INSERT INTO crawled VALUES (1, 1, 'ok', 200, 'text/html', NULL, NULL, '"1"', NULL, 'live', 2, 'html', 2, 0, 1767225600000, 1767312000000, 1767312000000, 1, 1767312000000, 'daily', '', NULL);
INSERT INTO crawled VALUES (5, 1, 'failed', 500, 'text/html', NULL, 'HTTP 500', '"1"', NULL, 'live', 0, 'html', 1, 0, 1767225600000, 1767225600000, NULL, 1, 1767225600000, 'daily', '', NULL);
INSERT INTO version VALUES (1, 1, 1, 1767225600000, 'First', 'About First', 'en', NULL, NULL, 'fingerprint of First', 'plain', 'digest of First', 1, '{}');
INSERT INTO version VALUES (2, 1, 2, 1767312000000, 'Home', 'About Home', 'en', NULL, NULL, 'fingerprint of Home', 'plain', 'digest of Home', 2, '{}');
INSERT INTO body VALUES (1, 'hash of First', 'html', 1, 0, 5);
INSERT INTO body VALUES (2, 'hash of Home', 'html', 2, 0, 4);
INSERT INTO pack VALUES (1, 'none', 5, X'4669727374');
INSERT INTO pack VALUES (2, 'none', 4, X'486F6D65');
INSERT INTO loose_pack VALUES (1, 0, 5, 5);
INSERT INTO loose_pack VALUES (2, 0, 4, 4);
INSERT INTO link VALUES (1, X'0402', NULL);
INSERT INTO listing VALUES (4, 1, 'sitemap', 'http://a.test/', 0, 0, 0, NULL, NULL, NULL, NULL);
INSERT INTO change VALUES (1, 1, 'added', 1767225600000, 1, 1, 0, NULL);
INSERT INTO change VALUES (2, 1, 'changed', 1767312000000, 0, 2, 1, NULL);
CREATE INDEX host_domain ON host (domain);
CREATE INDEX origin_host ON origin (host_id);
CREATE INDEX origin_work ON origin (priority DESC, level, work_at) WHERE work_at IS NOT NULL;
CREATE INDEX origin_unranked ON origin (id) WHERE ranked = 0 AND work_at IS NOT NULL;
CREATE INDEX origin_sweep ON origin (id) WHERE sweep_after IS NOT NULL;
CREATE INDEX origin_baseline ON origin (id) WHERE baseline = 1 AND answered_run IS NOT NULL;
CREATE INDEX url_origin ON url (origin_id);
CREATE INDEX url_blocked ON url (origin_id) WHERE skip IN ('robots', 'private-address');
CREATE INDEX seed_origin ON seed (origin_id);
CREATE INDEX seed_tuned ON seed (origin_id) WHERE priority IS NOT NULL OR every_ms IS NOT NULL;
CREATE INDEX seed_target_origin ON seed_target (origin_id);
CREATE INDEX seed_target_seed ON seed_target (seed_id);
CREATE INDEX queue_next ON queue (origin_id, place);
CREATE INDEX crawled_due ON crawled (origin_id, rule, run_at, last_crawled_at, run_id);
CREATE INDEX crawled_troubled ON crawled (url_id) WHERE state IN ('missing', 'failed');
CREATE INDEX crawled_redirect ON crawled (url_id) WHERE redirect_to IS NOT NULL;
CREATE INDEX version_body ON version (body_id);
CREATE INDEX body_pack ON body (pack_id);
CREATE INDEX loose_pack_fill ON loose_pack (fill);
CREATE INDEX listing_due ON listing (origin_id, source, read_at);
CREATE INDEX checked_due ON checked (origin_id, kind, read_at);
CREATE INDEX change_url ON change (url_id);
CREATE TRIGGER seed_added AFTER INSERT ON seed BEGIN
  UPDATE OR FAIL origin SET seeds = seeds + 1 WHERE id = new.origin_id;
END;
CREATE TRIGGER seed_removed AFTER DELETE ON seed BEGIN
  UPDATE OR FAIL origin SET seeds = seeds + -1 WHERE id = old.origin_id;
END;
CREATE TRIGGER queue_joined AFTER INSERT ON queue BEGIN
  UPDATE OR FAIL origin SET queued = queued + 1 WHERE id = new.origin_id;
END;
CREATE TRIGGER queue_left AFTER DELETE ON queue BEGIN
  UPDATE OR FAIL origin SET queued = queued + -1 WHERE id = old.origin_id;
END;
CREATE TRIGGER crawled_added AFTER INSERT ON crawled BEGIN
  UPDATE OR FAIL origin SET crawled = crawled + 1, failed = failed + CAST(new.state = 'failed' AS INTEGER) WHERE id = new.origin_id;
END;
CREATE TRIGGER crawled_removed AFTER DELETE ON crawled BEGIN
  UPDATE OR FAIL origin SET crawled = crawled + -1, failed = failed + -CAST(old.state = 'failed' AS INTEGER) WHERE id = old.origin_id;
END;
CREATE TRIGGER crawled_state AFTER UPDATE OF state ON crawled WHEN old.state <> new.state BEGIN
  UPDATE OR FAIL origin SET failed = failed + CAST(new.state = 'failed' AS INTEGER) - CAST(old.state = 'failed' AS INTEGER) WHERE id = new.origin_id;
END;
CREATE TRIGGER url_added AFTER INSERT ON url WHEN new.skip IS NOT NULL BEGIN
  UPDATE OR FAIL origin SET skipped = skipped + 1 WHERE id = new.origin_id;
END;
CREATE TRIGGER url_skip AFTER UPDATE OF skip ON url WHEN (old.skip IS NULL) <> (new.skip IS NULL) BEGIN
  UPDATE OR FAIL origin SET skipped = skipped + CASE WHEN new.skip IS NULL THEN -1 ELSE 1 END WHERE id = new.origin_id;
END;
CREATE VIEW pages AS
SELECT u.url, c.state, c.status, c.content_type, v.title, v.description, v.language, v.canonical, v.fields, u.depth,
  parent.url AS found_on, c.redirect_to, c.error,
  strftime('%Y-%m-%dT%H:%M:%fZ', c.first_crawled_at / 1000.0, 'unixepoch') AS first_crawled_at,
  strftime('%Y-%m-%dT%H:%M:%fZ', c.last_crawled_at / 1000.0, 'unixepoch') AS last_crawled_at,
  strftime('%Y-%m-%dT%H:%M:%fZ', c.last_changed_at / 1000.0, 'unixepoch') AS last_changed_at
FROM crawled c
JOIN url u ON u.id = c.url_id
LEFT JOIN url parent ON parent.id = u.found_on
LEFT JOIN version v ON v.url_id = c.url_id AND v.number = c.version;
