// A file is written under a hidden name beside its place and then renamed, so it appears whole or not at all.
import { hash, randomInt } from "node:crypto";
import fs from "node:fs";
import { hostname } from "node:os";
import { basename, dirname, extname, join } from "node:path";
import { codeOf, CrawliteError } from "../model/errors.js";

/** A pid means something only where it was given out, and a folder may be shared with a container or another machine. */
const MACHINE = hash("sha256", `${process.platform} ${hostname()}`).slice(0, 8);
const STARTED_AT = Date.now() - process.uptime() * 1000;
/** What SQLite and the crawl's lock add to the name of a database. */
const SIDE_FILES = ["-journal", "-wal", "-shm", "-lock"];
const ENDING = `\\.partial(?:${SIDE_FILES.join("|")})?$`;
/** Earlier releases wrote no machine, and some a UUID or nothing in place of the pid. */
const PARTIAL = new RegExp(`^\\.crawlite(?:-(\\d+)(?:-\\d+(?:-(\\w{8}))?)?|-([\\da-f-]{36}))?${ENDING}`);
/** Earlier releases added this to the name of a backup while it was being written. */
const OLD_BACKUP = new RegExp(`^\\.(\\d+)${ENDING}`);
/**
 * If we cannot ask whether a file's writer still runs, the file counts as abandoned after this long without a write.
 */
const SILENT_MS = 24 * 60 * 60 * 1000;
/** What Windows says, also through a network share, of a file that another program has open. */
const IN_USE = ["EPERM", "EACCES", "EBUSY"];
/** A virus scanner or an indexer lets go of a file in about this time. */
const PAUSES_MS = [10, 40, 150, 300, 500, 1000];

/**
 * Has `fill` write a new file, which then takes the place of any at `path`. If that one cannot be replaced, the new one
 * is kept beside it, and the error names it. What killed writers have left in the folder is removed first.
 */
export async function writeWhole<Result>(path: string, fill: (partial: string) => Promise<Result>): Promise<Result> {
  fs.mkdirSync(dirname(path), { recursive: true });
  sweepBeside(path);
  return withPartial(path, async (partial) => {
    const result = await fill(partial);
    if (whenFree(() => fs.renameSync(partial, path))) return result;
    const kept = keepBeside(partial, path);
    throw new CrawliteError(
      `cannot write ${path}, which is open in another program or protected. Nothing is lost: it was written to ${kept}`,
    );
  });
}

/** Lends `use` a free name beside `path`. Whatever still has that name afterwards, or at exit, is removed. */
export async function withPartial<Result>(path: string, use: (partial: string) => Promise<Result>): Promise<Result> {
  const partial = partialBeside(path);
  const discardAll = (): void => ["", ...SIDE_FILES].forEach((suffix) => discard(partial + suffix));
  process.once("exit", discardAll);
  try {
    return await use(partial);
  } finally {
    process.off("exit", discardAll);
    discardAll();
  }
}

export function partialBeside(path: string): string {
  return join(dirname(path), `.crawlite-${process.pid}-${randomInt(2 ** 32)}-${MACHINE}.partial`);
}

/** Removes a partial file if it can. One that is held open is left for a later sweep. */
export function discard(partial: string): void {
  try {
    if (fs.existsSync(partial)) fs.unlinkSync(partial);
  } catch {
    // It must not hide the result of the write.
  }
}

/** Tries a rename or a removal until the file is let go of, and gives false if it is not. It blocks meanwhile. */
export function whenFree(change: () => void, pausesMs: readonly number[] = PAUSES_MS): boolean {
  for (const pauseMs of [0, ...pausesMs]) {
    if (pauseMs > 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauseMs);
    try {
      change();
      return true;
    } catch (error) {
      if (!IN_USE.includes(codeOf(error))) throw error;
    }
  }
  return false;
}

/** Whether another program has a file open in a way that keeps it from being replaced, as Excel does on Windows. */
export function isHeldOpen(path: string, platform = process.platform): boolean {
  try {
    if (platform === "win32") fs.closeSync(fs.openSync(path, "r+"));
    return false;
  } catch (error) {
    return codeOf(error) === "EBUSY";
  }
}

/** Whether this is a partial file whose writer has ended. */
export function isAbandoned(path: string): boolean {
  const match = PARTIAL.exec(basename(path));
  if (!match) return false;
  const [, pid = process.pid, machine, uuid] = match;
  const isWrittenSince = (at: number): boolean => (fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? at) >= at;
  if (uuid || (machine && machine !== MACHINE)) return !isWrittenSince(Date.now() - SILENT_MS);
  if (Number(pid) !== process.pid) return hasEnded(Number(pid));
  // In a container every run has the same pid. A disk's clock may be two seconds behind.
  return !machine || !isWrittenSince(STARTED_AT - 2000);
}

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}

function sweepBeside(path: string): void {
  const [folder, own] = [dirname(path), basename(path)];
  try {
    for (const name of fs.readdirSync(folder)) {
      const pid = name.startsWith(own) && OLD_BACKUP.exec(name.slice(own.length))?.[1];
      if (pid ? hasEnded(Number(pid)) : isAbandoned(join(folder, name))) discard(join(folder, name));
    }
  } catch {
    // A folder may take files and yet not be listed.
  }
}

/** Keeps the finished file beside `path` under a numbered name, such as `pages (2).csv`, and gives that name. */
function keepBeside(partial: string, path: string): string {
  const ending = /\.\w+\.gz$/i.exec(path)?.[0] ?? extname(path);
  for (let number = 2; ; number++) {
    const kept = `${path.slice(0, path.length - ending.length)} (${number})${ending}`;
    if (fs.existsSync(kept)) continue;
    // It may be the new file that is held, which can still be read.
    if (!whenFree(() => fs.renameSync(partial, kept), [])) fs.copyFileSync(partial, kept, fs.constants.COPYFILE_EXCL);
    return kept;
  }
}
