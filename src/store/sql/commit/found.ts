import { MARK, ownMarks } from "../../../model/link-marks.js";
import type { SkipReason } from "../../../model/page.js";
import type { Placement } from "../../../model/work.js";
import type { Committed, Found } from "../../batch.js";
import { restoreVariants } from "../aside/restore.js";
import { byId, type Param, type Sql, sure } from "../database.js";
import { applyPlacements, ENQUEUE, MARK_LOWERED, REDIRECT_PLACE } from "../frontier/queue.js";
import { internUrls, type UrlRow } from "./urls.js";

/** An outlink to a URL that was stored already. */
type Known = { id: number; outlink: Found; row: UrlRow };

/** Records outlinks: queues the new ones, and lowers the depth or lifts the skip of those already known. */
export async function recordFound(sql: Sql, found: readonly Found[], result: Committed): Promise<void> {
  const rows = await internUrls(sql, found, "page");
  const joining: Param[][] = [];
  const known: Known[] = [];
  found.forEach((outlink, index) => {
    const row = sure(rows[index]);
    const depth = Math.min(row.depth, outlink.depth);
    const marks = marksAfter(outlink, row);
    result.found.push({ id: row.id, depth, marks, settled: !outlink.doubtful, isNew: row.isNew === true });
    if (!row.isNew) {
      if (row.role !== "listing") known.push({ id: row.id, outlink, row });
    } else if (outlink.skip === null) {
      const leads = outlink.hops > 0;
      joining.push([row.id, row.origin_id, leads ? REDIRECT_PLACE : outlink.depth, Number(outlink.doubtful)]);
      noteWork(result, row.origin_id, leads);
    } else if (outlink.skip === "action") result.actions++;
  });
  await sql.runEach(ENQUEUE, joining);
  result.queued += joining.length;
  await improve(sql, known, result);
}

async function improve(sql: Sql, known: readonly Known[], result: Committed): Promise<void> {
  const nearer = known.filter(({ outlink, row }) => outlink.depth < row.depth);
  await sql.runEach(
    "UPDATE url SET depth = ?, found_on = ? WHERE id = ?",
    nearer.map(({ id, outlink }) => [outlink.depth, outlink.foundOn, id]),
  );
  await sql.runEach(
    "UPDATE queue SET place = ? WHERE url_id = ? AND place > ?",
    nearer.map(({ id, outlink }) => [outlink.depth, id, outlink.depth]),
  );
  const marked = await sql.countEach(MARK_LOWERED, byId(nearer));
  result.lowered ||= marked.includes(1);

  const cleared = known.filter(({ outlink, row }) => marksAfter(outlink, row) !== row.marks);
  await sql.runEach(
    "UPDATE url SET marks = ? WHERE id = ?",
    cleared.map(({ id, outlink, row }) => [marksAfter(outlink, row), id]),
  );
  const trusted = known.filter(({ outlink }) => outlink.skip === null && !outlink.doubtful);
  await sql.runEach("UPDATE queue SET doubtful = 0 WHERE url_id = ? AND doubtful = 1", byId(trusted));
  const insisted = known.filter(({ outlink, row }) => row.role === "variant" && outlink.hops > 0);
  for (const originId of await restoreVariants(sql, insisted)) noteWork(result, originId, true);
  const linked = known.filter(({ row }) => row.role === "asset");
  await sql.runEach("UPDATE url SET role = 'page' WHERE id = ?", byId(linked));
  const cured = known.flatMap(({ outlink, row }): Placement | [] => {
    if (row.role === "asset") return { id: row.id, skip: outlink.skip, rule: null };
    const skip = skipAfter(outlink, row);
    return skip === row.skip ? [] : { id: row.id, skip, rule: outlink.rule };
  });
  for (const originId of await applyPlacements(sql, cured)) noteWork(result, originId, false);
  const joined = await sql.allEach("SELECT 1 FROM queue WHERE url_id = ?", byId(cured));
  result.queued += joined.length;
}

/**
 * The marks of a known URL once this link has been seen too. For an asset it is the first link, so its marks stand
 * alone.
 */
function marksAfter({ marks }: Found, row: UrlRow): number {
  return row.role === "asset" ? ownMarks(marks) : row.marks & marks;
}

/** The skip of a known URL once this link to it has been seen too. A refusal is the skip only where there is no other. */
function skipAfter(outlink: Found, row: UrlRow): SkipReason | null {
  const isRefused = (marksAfter(outlink, row) & MARK.refused) !== 0;
  if (row.skip === "refused") return isRefused ? row.skip : outlink.skip === "out-of-scope" ? outlink.skip : null;
  const skip = outlink.skip === "refused" ? null : outlink.skip;
  const other = otherSkipAfter({ ...outlink, skip, marks: outlink.marks | MARK.refused }, row);
  return other === null && row.skip !== null && isRefused ? "refused" : other;
}

function otherSkipAfter({ skip, doubtful, marks }: Found, row: UrlRow): SkipReason | null {
  if (row.skip === "trap") return skip === null && !doubtful ? null : row.skip;
  const isHeld = (reason: SkipReason | null): boolean => reason === "action" || reason === "nofollow";
  if (row.skip === "too-deep") return skip === null || isHeld(skip) ? skip : row.skip;
  if (!isHeld(row.skip) || (row.marks & marks) === row.marks || (marks < 0 && row.skip === "action")) return row.skip;
  if (skip === "nofollow") return row.marks & MARK.nofollow ? skip : null;
  return skip === null || skip === "out-of-scope" ? skip : row.skip;
}

export function noteWork(result: Committed, originId: number, leads: boolean): void {
  if (leads || !result.woken.has(originId)) result.woken.set(originId, leads);
}
