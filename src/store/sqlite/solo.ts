import type { Coordinator } from "../sql/coordinator.js";
import { candidates } from "../sql/frontier/candidates.js";
import type { SqliteDatabase } from "./driver.js";
import type { FileGuard } from "./file-guard.js";
import type { CrawlLock } from "./lock.js";
import type { Reserve } from "./reserve.js";

interface Files {
  lock: CrawlLock;
  guard: FileGuard;
  reserve: Reserve;
}

/** With SQLite there is one worker. It holds the file's lock, so its leases need only be kept in memory. */
export function soloCoordinator(database: SqliteDatabase, { lock, guard, reserve }: Files): Coordinator {
  const held = new Set<number>();
  return {
    async lock() {
      await lock.take();
      try {
        await database.alone(() => guard.stamp());
      } catch (error) {
        lock.release();
        throw error;
      }
      reserve.keep();
    },
    async unlock() {
      guard.unstamp();
      lock.release();
    },
    isRunning: async () => lock.isTaken(),
    inTurn: (work) => work(),
    holdsLeases: () => true,
    join(start) {
      held.clear();
      return database.write(start);
    },
    pool: async (_sql, _runId, report) => report,
    checkLeases: async () => {},
    async take(wanted) {
      const rows = await database.read((sql) => candidates(sql, { ...wanted, limit: wanted.limit + held.size }));
      const free = rows.filter(({ originId }) => !held.has(originId)).slice(0, wanted.limit);
      for (const { originId } of free) held.add(originId);
      return free;
    },
    giveBack: async (_sql, releases) => releases,
    forget(originIds) {
      for (const id of originIds) held.delete(id);
    },
    endRests: async () => {},
    clusterState: async () => ({ others: 0, unfinished: false, surplus: 0 }),
  };
}
