import { SECOND } from "../../parse/units.js";
import type { ClusterState, Lease, Release } from "../frontier.js";
import { one, type Sql } from "../sql/database.js";
import { candidates, type Wanted } from "../sql/frontier/candidates.js";
import { NOW } from "./heartbeat.js";
import { IDS, listed } from "./locks.js";

/** A worker with room looks for hosts every second. */
export const WANTS_MS = 3 * SECOND;

/** A worker, and the host of each origin that it holds. */
interface Holder {
  id: number;
  hostOf: ReadonlyMap<number, number>;
}

/** Another worker: how many hosts it holds, whether it has room for more, and whether it found too few. */
interface Peer {
  hosts: number;
  wants: number;
  starved: number;
}

function peersOf(sql: Sql, { id }: Holder): Promise<Peer[]> {
  return sql.all(
    `SELECT (SELECT count(*) FROM lease WHERE worker_id = worker.id) AS hosts, starved,
       CAST(wants_until > ${NOW} AS INTEGER) AS wants
     FROM worker WHERE id <> ?`,
    [id],
  );
}

function openTo(sql: Sql, { id, hostOf }: Holder, wanted: Wanted): Promise<Lease[]> {
  return candidates(sql, wanted, [
    `o.id <> ALL (${IDS}) AND NOT EXISTS (SELECT 1 FROM lease WHERE host_id = o.host_id AND worker_id <> ?)
     AND NOT EXISTS (SELECT 1 FROM shun WHERE origin_id = o.id AND worker_id = ?)`,
    listed(hostOf.keys()),
    id,
    id,
  ]);
}

/** How many hosts each would hold, if this worker and the others with room shared theirs and `free` more. */
function shareOf(own: number, seekers: readonly Peer[], free: number): number {
  return seekers.reduce((sum, { hosts }) => sum + hosts, own + free) / (seekers.length + 1);
}

/** Leases the hosts of the best origins. Where there are too few for all who have room, it takes only its share. */
export async function takeHosts(sql: Sql, holder: Holder, wanted: Wanted): Promise<Lease[]> {
  const seekers = (await peersOf(sql, holder)).filter(({ wants }) => wants);
  const limit = wanted.limit * (seekers.length + 1);
  const open = await openTo(sql, holder, { ...wanted, limit });
  const own = new Set(holder.hostOf.values());
  const isScarce = open.length < limit;
  // An origin that another worker could not reach is not left for that worker, and so does not count towards a share.
  const unreached = await sql.getEach(
    "SELECT 1 FROM shun WHERE origin_id = ? LIMIT 1",
    open.map(({ originId }) => [originId]),
  );
  const free = new Set(open.flatMap(({ hostId }, index) => (own.has(hostId) || unreached[index] ? [] : hostId)));
  const room = isScarce ? Math.ceil(shareOf(own.size, seekers, free.size)) - own.size : free.size;
  const left = new Set([...free].slice(Math.max(0, room)));
  const chosen = open.filter(({ hostId }) => !left.has(hostId)).slice(0, wanted.limit);
  if (wanted.abovePriority === null) {
    const wants = `UPDATE worker SET wants_until = ${NOW} + ${WANTS_MS}, starved = ? WHERE id = ?`;
    await sql.run(wants, [Number(chosen.length < wanted.limit), holder.id]);
  }
  if (chosen.length === 0) return [];

  const taken = await sql.all<{ hostId: number; idleMs: number | null }>(
    `INSERT INTO lease (host_id, worker_id)
     SELECT id, ? FROM host WHERE id = ANY (${IDS}) ORDER BY id FOR UPDATE SKIP LOCKED
     ON CONFLICT (host_id) DO UPDATE SET worker_id = excluded.worker_id
       WHERE lease.worker_id IS NULL OR lease.worker_id = excluded.worker_id
     RETURNING host_id AS "hostId", ${NOW} - used_at AS "idleMs"`,
    [holder.id, listed(new Set(chosen.map(({ hostId }) => hostId)))],
  );
  const idleOf = new Map(taken.map(({ hostId, idleMs }) => [hostId, idleMs]));
  // Read again, since another worker may have had one of them from start to end since the first look.
  const ids = listed(chosen.filter(({ hostId }) => idleOf.has(hostId)).map(({ originId }) => originId));
  const leased = await candidates(sql, wanted, [`o.id = ANY (${IDS})`, ids]);
  const inUse = new Set([...own, ...leased.map(({ hostId }) => hostId)]);
  const needless = listed([...idleOf.keys()].filter((hostId) => !inUse.has(hostId)));
  if (needless) await sql.run(`UPDATE lease SET worker_id = NULL WHERE host_id = ANY (${IDS})`, [needless]);
  return leased.map((row) => ({ ...row, idleMs: idleOf.get(row.hostId) ?? null }));
}

/** Frees each host whose last origin this is. `now` is by the worker's clock, as is the politeness that it has stored. */
export async function giveBackHosts(
  sql: Sql,
  holder: Holder,
  releases: readonly Release[],
  now: number,
): Promise<Release[]> {
  const released = new Set(releases.map(({ originId }) => originId));
  const hosts = new Set(releases.flatMap(({ originId }) => holder.hostOf.get(originId) ?? []));
  for (const [originId, hostId] of holder.hostOf) if (!released.has(originId)) hosts.delete(hostId);
  await sql.run(
    `UPDATE lease SET worker_id = NULL,
       used_at = greatest(used_at, (SELECT ${NOW} - greatest(0, ? - paced_at) FROM host WHERE id = host_id AND paced_at IS NOT NULL))
     WHERE host_id = ANY (${IDS}) AND worker_id = ?`,
    [now, listed(hosts), holder.id],
  );
  const isUnreached = ({ rest, failure }: Release): boolean => rest === Number.POSITIVE_INFINITY && Boolean(failure);
  await sql.runEach(
    "INSERT INTO shun (origin_id, worker_id) VALUES (?, ?) ON CONFLICT DO NOTHING",
    releases.filter(isUnreached).map(({ originId }) => [originId, holder.id]),
  );
  return releases.map((release) => (isUnreached(release) ? { ...release, rest: null } : release));
}

export async function clusterStateOf(sql: Sql, holder: Holder, runId: number, now: number): Promise<ClusterState> {
  const [peers, open, isListed] = await Promise.all([
    peersOf(sql, holder),
    openTo(sql, holder, { runId, now, limit: 1, abovePriority: null }),
    one(sql, "SELECT 1 FROM worker WHERE id = ?", [holder.id]),
  ]);
  const own = new Set(holder.hostOf.values()).size;
  const seekers = peers.filter(({ wants }) => wants);
  const share = shareOf(own, seekers, 0);
  const isWanted = seekers.some(({ hosts, starved }) => starved && hosts < share);
  return {
    others: peers.length,
    // One that has been dismissed learns of it when it next asks for a lease.
    unfinished: open.length > 0 || peers.some(({ hosts }) => hosts > 0) || !isListed,
    surplus: isWanted ? Math.max(0, own - Math.ceil(share)) : 0,
  };
}
