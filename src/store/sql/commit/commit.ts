import { REQUEUED, URGENT } from "../../../policy/schedule.js";
import type { Batch, Committed } from "../../batch.js";
import { slices } from "../../paging.js";
import { type Scope, singles, type Sql } from "../database.js";
import { applyPlacements, isByScope, markUrls } from "../frontier/queue.js";
import { addSeedTargets } from "../frontier/seeds.js";
import { scopeVersion } from "../meta.js";
import { recordChecks, recordFiles } from "./checks.js";
import { noteWork, recordFound } from "./found.js";
import { recordSharedEdits } from "./shared-edits.js";
import { recordSiteState } from "./site-state.js";
import { recordSitemaps } from "./sitemaps.js";
import { urlKey, wakeOrigins } from "./urls.js";
import { recordHistory, recordVisits } from "./visits.js";

/** A sitemap's date does not make a page due if this run visited it less than this long ago. */
const JUST_VISITED_MS = 600_000;
const BY_KEY = "url_id = (SELECT id FROM url WHERE key = ?)";

/** The one transaction in which pages are stored, their links are queued and they leave the queue. */
export async function commit(sql: Sql, batch: Batch): Promise<Committed> {
  const result: Committed = {
    found: [],
    woken: new Map(),
    queued: 0,
    trapped: 0,
    actions: 0,
    lowered: false,
    outdated: false,
  };
  // First, so that a link in this batch can undo a skip, and can mark a page as lowered again.
  for (const originId of await applyPlacements(sql, batch.placements)) noteWork(result, originId, false);
  await sql.runEach(
    "DELETE FROM lowered WHERE url_id = ? AND (SELECT depth FROM url WHERE id = url_id) = ?",
    batch.relaxed.map(({ id, depth }) => [id, depth]),
  );
  await recordCuts(sql, batch, result);
  await recordToolFamilies(sql, batch, result);
  for (const found of slices(batch.found)) await recordFound(sql, found, result);
  const assetIds = await recordChecks(sql, batch, result);
  const visits = await recordVisits(sql, batch, result, assetIds);
  await recordFiles(sql, batch, result, assetIds);
  await recordSitemaps(sql, batch, result);
  await markIfOutdated(sql, batch, result);
  await addSeedTargets(sql, batch.seedTargets);
  await recordLoops(sql, batch, result);
  await recordSiteState(sql, batch);
  await recordSharedEdits(sql, batch);
  for (const pages of slices(batch.hints.pages)) await recordHints(sql, pages, batch, result);
  await wakeOrigins(sql, result.woken.keys());
  await recordHistory(sql, visits, batch.keepVersions);
  return result;
}

/**
 * The origins whose rows a commit writes, for locking. Undefined, which locks all, if a seed's redirect changes the
 * scope.
 */
export function scopeOf(batch: Batch): (() => Scope) | undefined {
  if (batch.seedTargets.length > 0) return undefined;
  const { visits, families, notes, found, assets, sitemaps, hints, laps, loops } = batch;
  const { placements, checks, files, sitemapReads, relaxed, cuts } = batch;
  return () => ({
    originIds: [...visits, ...families, ...notes, ...batch.robots, ...batch.reopened, ...batch.sharedEdits].map(
      ({ originId }) => originId,
    ),
    urls: [...found, ...assets, ...sitemaps, ...hints.pages, ...laps, ...loops].map(({ url }) => url),
    urlIds: [...placements, ...checks, ...files, ...sitemapReads, ...relaxed].map(({ id }) => id).concat(cuts),
  });
}

/**
 * A sweep under the new scope may be over already, and would never see what this batch skips under the old one.
 * Whatever the scope, a page that was too deep when it was claimed may have been reached by a shorter route since.
 */
async function markIfOutdated(sql: Sql, batch: Batch, result: Committed): Promise<void> {
  const outdated = batch.scopeVersion !== null && batch.scopeVersion !== (await scopeVersion(sql));
  result.outdated = outdated;
  await markUrls(sql, [
    ...result.found.filter(({ isNew }, index) => outdated && isNew && batch.found[index]?.skip !== null),
    ...batch.placements.filter(({ skip }) => (outdated ? isByScope(skip) : skip === "too-deep")),
  ]);
}

async function recordCuts(sql: Sql, { cuts }: Batch, result: Committed): Promise<void> {
  const removed = await sql.countEach("DELETE FROM queue WHERE url_id = ? AND doubtful = 1", singles(cuts));
  const cut = cuts.filter((_, index) => removed[index] === 1);
  await sql.runEach("UPDATE url SET skip = 'trap' WHERE id = ?", singles(cut));
  result.trapped = cut.length;
}

async function recordToolFamilies(sql: Sql, { urlFamilies, reopened }: Batch, result: Committed): Promise<void> {
  await sql.runEach(
    "UPDATE url SET family = ? WHERE id = ?",
    urlFamilies.map(({ id, family }) => [family, id]),
  );
  const skipped = await sql.allEach<{ id: number }>(
    "SELECT id FROM url WHERE origin_id = ? AND skip = 'tool' AND family = ?",
    reopened.map(({ originId, family }) => [originId, family]),
  );
  const placements = skipped.map(({ id }) => ({ id, skip: null, rule: null }));
  for (const originId of await applyPlacements(sql, placements)) noteWork(result, originId, false);
  result.queued += placements.length;
}

async function recordLoops(sql: Sql, { laps, loops }: Batch, result: Committed): Promise<void> {
  const lapping = await sql.allEach<{ origin_id: number }>(
    `UPDATE crawled SET laps = ?, rule = ? WHERE ${BY_KEY} AND rule IS NOT NULL RETURNING origin_id`,
    laps.map((lap) => [lap.laps, lap.rule, urlKey(lap.url)]),
  );
  for (const row of lapping) noteWork(result, row.origin_id, true);
  await sql.runEach(
    `UPDATE crawled SET state = 'failed', error = ?, error_kind = ?, failing_since = coalesce(failing_since, last_crawled_at)
     WHERE ${BY_KEY}`,
    loops.map(({ url, failure }) => [failure.message, failure.kind, urlKey(url)]),
  );
}

/** A page that is skipped has no bucket, and one that is requeued must not lose its place. */
async function recordHints(sql: Sql, pages: Batch["hints"]["pages"], batch: Batch, result: Committed): Promise<void> {
  const { rule, now } = batch.hints;
  const rows = await sql.allEach<{ origin_id: number }>(
    `UPDATE crawled SET rule = ? WHERE ${BY_KEY} AND rule NOT IN ('${URGENT}', '${REQUEUED}')
       AND last_crawled_at < ? AND (run_id <> ? OR last_crawled_at < ?)
       AND NOT EXISTS (SELECT 1 FROM site_note WHERE origin_id = crawled.origin_id AND doubted_until > ?)
     RETURNING origin_id`,
    pages.map(({ url, modifiedAt }) => [rule, urlKey(url), modifiedAt, batch.runId, now - JUST_VISITED_MS, now]),
  );
  for (const row of rows) noteWork(result, row.origin_id, false);
}
