import { openSync, readSync, statSync, truncateSync } from "node:fs";

/** How a database with pages of 4 KB starts if it has never used a log, which is so of every backup. */
const WITHOUT_LOG = Buffer.from("SQLite format 3\0\x10\0\x01\x01", "latin1");

/**
 * Open descriptors, by device and inode. None is ever closed, since that would drop this process's SQLite locks on the
 * file.
 */
const descriptors = new Map<string, number>();

/**
 * A backup that is copied over a killed crawl finds that crawl's log beside it, and SQLite would mix the two. Such a log
 * is emptied, and not deleted, since its crawl may still have it open.
 */
export function emptyStaleLog(path: string): void {
  const log = statSync(`${path}-wal`, { bigint: true, throwIfNoEntry: false });
  const { ctimeNs, dev, ino } = statSync(path, { bigint: true });
  if (!log?.size || ctimeNs <= log.mtimeNs) return;
  const file = descriptors.get(`${dev} ${ino}`) ?? openSync(path, "r");
  descriptors.set(`${dev} ${ino}`, file);
  const start = Buffer.alloc(WITHOUT_LOG.length);
  readSync(file, start, 0, start.length, 0);
  if (start.equals(WITHOUT_LOG)) truncateSync(`${path}-wal`);
}
