import type { Root, SeedReach, SeedSpec } from "../../../model/seed.js";
import { domainOf } from "../../../parse/domain.js";
import { splitUrl } from "../../../parse/url.js";
import type { Batch } from "../../batch.js";
import { batchesOf } from "../../paging.js";
import type { Adding, SeedStore, StoredSeed } from "../../seeds.js";
import { internUrls, urlKey, wakeOrigins } from "../commit/urls.js";
import { byId, type Database, NEVER, reads, singles, type Sql, sure, writes } from "../database.js";
import { raiseScopeVersion } from "../meta.js";
import { DEFAULT_BUCKET, ENQUEUE, enqueueKnown, MARK_LOWERED, SEED_PLACE } from "./queue.js";

const SEED = `SELECT url_id AS id, url, priority, every_ms AS "everyMs", source, added_at AS "addedAt", name FROM seed`;
const BY_KEY = `${SEED} WHERE url_id = (SELECT id FROM url WHERE key = ?)`;
const OF_OTHER_FILES = `${SEED} WHERE url_id > ? AND source = 'file' AND edition <> ? ORDER BY url_id LIMIT 5000`;

const ON_HOST = "FROM host h JOIN origin o ON o.host_id = h.id";
const ROOT = `SELECT s.url, s.priority, s.every_ms AS "everyMs", NULL AS via ${ON_HOST}`;
/** The roots on a host, by kind. */
const ALL_SEEDS = `${ROOT} JOIN seed s ON s.origin_id = o.id WHERE h.name = ?`;
const FIRST_SEEDS = `${ROOT} JOIN seed s ON s.url_id = (SELECT min(url_id) FROM seed WHERE origin_id = o.id) WHERE h.name = ?`;
const TUNED_SEEDS = `${ALL_SEEDS} AND (s.priority IS NOT NULL OR s.every_ms IS NOT NULL)`;
const TO_TARGETS =
  "JOIN seed_target t ON t.origin_id = o.id JOIN url u ON u.id = t.url_id JOIN seed s ON s.url_id = t.seed_id";
const TARGETS = `SELECT u.url, s.priority, s.every_ms AS "everyMs", s.url AS via ${ON_HOST} ${TO_TARGETS}
  WHERE h.name = ?`;
const NAMES = `SELECT url, name FROM (
  SELECT s.url, s.name ${ON_HOST} JOIN seed s ON s.origin_id = o.id WHERE h.name = ?
  UNION ALL SELECT u.url, s.name ${ON_HOST} ${TO_TARGETS} WHERE h.name = ?
) roots ORDER BY name IS NULL, url LIMIT ?`;

export function seedStore(database: Database): SeedStore {
  return {
    add: writes(database, add),

    remove: writes(database, async (sql, urls, reach) =>
      remove(sql, await sql.allEach(BY_KEY, singles([...new Set(urls)].map(urlKey))), reach),
    ),

    async retire(fileHash, reach) {
      const removeNext = writes(database, async (sql, afterId: number) =>
        remove(sql, await sql.all(OF_OTHER_FILES, [afterId, fileHash ?? ""]), reach),
      );
      let retired = 0;
      for await (const seeds of batchesOf(removeNext)) retired += seeds.length;
      return retired;
    },

    list: reads(database, async (sql, afterId, limit) => {
      const seeds = await sql.all<StoredSeed>(`${SEED} WHERE url_id > ? ORDER BY url_id LIMIT ?`, [afterId, limit]);
      return seeds.map(withInfinity);
    }),

    roots: reads(database, async (sql, hosts, all) => {
      const queries = all ? [ALL_SEEDS, TARGETS] : [FIRST_SEEDS, TUNED_SEEDS, TARGETS];
      const roots = await Promise.all(queries.map((query) => sql.allEach<Root>(query, singles(hosts))));
      return roots.flat().map(withInfinity);
    }),

    names: reads(database, (sql, host, limit) => sql.all(NAMES, [host, host, limit])),
  };
}

function withInfinity<T extends SeedSpec>(seed: T): T {
  return seed.everyMs === NEVER ? { ...seed, everyMs: Number.POSITIVE_INFINITY } : seed;
}

async function add(sql: Sql, given: readonly SeedSpec[], { source, fileHash, reach, at }: Adding): Promise<number> {
  const specs = [...new Map(given.map((seed) => [seed.url, seed])).values()];
  const urls = await internUrls(sql, specs, "page");
  const known = urls.filter((row) => !row.isNew);
  const before = await sql.allEach<StoredSeed>(`${SEED} WHERE url_id = ?`, byId(known));
  const olds = new Map(before.map((seed) => [seed.id, seed]));
  const originIds = singles(new Set(urls.map((row) => row.origin_id)));
  const seeded = await sql.allEach<{ id: number }>("SELECT id FROM origin WHERE id = ? AND seeds > 0", originIds);
  const seededIds = new Set(seeded.map(({ id }) => id));

  const seeds = specs.map((spec, index) => {
    const row = sure(urls[index]);
    const old = olds.get(row.id);
    // A file says all there is to say of its seeds; naming a seed again on a command line takes nothing away.
    const kept = source === "command" ? old : undefined;
    const priority = spec.priority ?? kept?.priority ?? null;
    const everyMs = spec.everyMs === null ? (kept?.everyMs ?? null) : Math.min(spec.everyMs, NEVER);
    const retuned = priority !== (old?.priority ?? null) || everyMs !== (old?.everyMs ?? null);
    const widens = !old && (!row.isNew || reach === "folder" || !seededIds.has(row.origin_id));
    return { url: spec.url, name: spec.name ?? null, row, old, priority, everyMs, matters: retuned || widens };
  });
  await sql.runEach(
    `INSERT INTO seed (url_id, origin_id, url, priority, every_ms, source, edition, added_at, name)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
     ON CONFLICT (url_id) DO UPDATE SET priority = excluded.priority, every_ms = excluded.every_ms,
       edition = coalesce(excluded.edition, seed.edition),
       name = CASE WHEN excluded.source = 'file' THEN excluded.name ELSE seed.name END`,
    seeds.map((s) => [s.row.id, s.row.origin_id, s.url, s.priority, s.everyMs, source, fileHash, at, s.name]),
  );
  const fresh = seeds.filter(({ old }) => !old).map(({ row }) => row);
  const joining = fresh.filter((row) => row.isNew).map((row) => [row.id, row.origin_id, SEED_PLACE, 0]);
  const promoted = fresh.filter((row) => !row.isNew);
  await sql.runEach(ENQUEUE, joining);
  await promote(sql, promoted);
  await wakeOrigins(sql, new Set(fresh.map((row) => row.origin_id)));
  const changingScope = seeds.filter(({ matters }) => matters);
  await markForSweep(sql, changingScope, reach, "widened");
  return fresh.length;
}

/** Makes seeds of URLs that were known already. */
async function promote(sql: Sql, urls: readonly { id: number }[]): Promise<void> {
  const rows = byId(urls);
  await sql.runEach("UPDATE url SET depth = 0, found_on = NULL, hops = 0, skip = NULL WHERE id = ?", rows);
  await sql.runEach("UPDATE url SET role = 'page' WHERE id = ? AND role IN ('asset', 'forgotten')", rows);
  await sql.runEach(`UPDATE crawled SET rule = '${DEFAULT_BUCKET}' WHERE url_id = ? AND rule IS NULL`, rows);
  await sql.runEach("DELETE FROM checked WHERE url_id = ?", rows);
  await sql.runEach(`UPDATE queue SET place = ${SEED_PLACE}, doubtful = 0 WHERE url_id = ?`, rows);
  await sql.runEach("UPDATE listing SET source = 'seed', nesting = 0 WHERE url_id = ?", rows);
  await sql.runEach(MARK_LOWERED, rows);
  await enqueueKnown(sql, urls);
}

async function remove(sql: Sql, seeds: readonly StoredSeed[], reach: SeedReach): Promise<StoredSeed[]> {
  const ids = byId(seeds);
  const targets = await sql.allEach<{ id: number; url: string }>(
    "SELECT u.id, u.url FROM seed_target t JOIN url u ON u.id = t.url_id WHERE t.seed_id = ?",
    ids,
  );
  await sql.runEach("DELETE FROM seed_target WHERE seed_id = ?", ids);
  await sql.runEach("DELETE FROM seed WHERE url_id = ?", ids);
  const roots = [...seeds, ...targets];
  const rootIds = byId(roots);
  await sql.runEach("DELETE FROM listing WHERE url_id = ?", rootIds);
  const changed = await sql.countEach("UPDATE url SET role = 'page' WHERE id = ? AND role = 'listing'", rootIds);
  const listed = roots.filter((_, index) => changed[index] === 1);
  // A seed that was a sitemap is queued as a page, so that the sweep can skip it or keep it.
  await enqueueKnown(sql, listed);
  await markForSweep(sql, roots, reach, "narrowed");
  return seeds.map(withInfinity);
}

export async function addSeedTargets(sql: Sql, targets: Batch["seedTargets"]): Promise<void> {
  const added = await sql.countEach(
    `INSERT INTO seed_target (url_id, origin_id, seed_id)
     SELECT u.id, u.origin_id, s.url_id FROM seed s, url u WHERE s.url_id = ? AND u.key = ? ON CONFLICT DO NOTHING`,
    targets.map(({ seedId, url }) => [seedId, urlKey(url)]),
  );
  const urls = targets.filter((_, index) => added[index] === 1);
  await markForSweep(sql, urls, "domain", "widened");
}

/** A wider scope can change nothing on an origin whose URLs are all still queued, as are those of a new seed list. */
async function markForSweep(
  sql: Sql,
  urls: readonly { url: string }[],
  reach: SeedReach,
  how: "widened" | "narrowed",
): Promise<void> {
  if (urls.length === 0) return;
  await raiseScopeVersion(sql);
  await sql.settle();
  const sites = [...new Set(urls.map(({ url }) => splitUrl(url).host.replace(/^www\./, "")))];
  const mark = `UPDATE origin SET ranked = 0, rest_run = NULL, sweep_marks = sweep_marks + 1,
    sweep_after = CASE WHEN crawled + skipped > 0 ${how === "narrowed" ? "OR queued > 0" : ""} THEN 0 ELSE sweep_after END`;
  if (reach === "domain") {
    const domains = singles(new Set(sites.map(domainOf)));
    await sql.runEach(`${mark} WHERE host_id IN (SELECT id FROM host WHERE domain = ?)`, domains);
  } else {
    const names = sites.map((site) => [site, `www.${site}`]);
    await sql.runEach(`${mark} WHERE host_id IN (SELECT id FROM host WHERE name IN (?, ?))`, names);
  }
}
