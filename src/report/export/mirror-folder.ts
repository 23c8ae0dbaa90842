// The calls are synchronous: most of them are one `lstat` of a file that has not changed, which a promise would make five times as slow.
import fs from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { codeOf } from "../../model/errors.js";
import { shortHash } from "../../parse/hash.js";
import { normalizeUrl, routeIn } from "../../parse/url.js";
import { mirrorPath } from "./mirror-path.js";

/** How a mirror knows its own files, with no list of them that a kill could leave behind the times. */
const HEAD = /^---\r?\ngenerator: crawlite\r?\nurl: "([^\n]*)"\r?\n/;
const HEAD_BYTES = 16 * 1024;
const PARTIAL = /^\.crawlite(?:-(\d+))?\.partial$/;
/** A second edit within one tick of a disk's clock leaves the times as they were. FAT counts in steps of two seconds. */
const TICK_MS = { fine: 20, coarse: 2000 };
const ENTRIES_PER_TURN = 2000;

/** What the disk says of a file. Any edit changes it, even one that keeps the size and puts the time back. */
export interface Stamp {
  text: string;
  /** From when a later edit is sure to change it. */
  settledAt: number;
}

function stampOf({ ino, size, mtimeMs, ctimeMs }: fs.Stats): Stamp {
  const tickMs = mtimeMs % 1000 === 0 ? TICK_MS.coarse : TICK_MS.fine;
  return { text: `${ino} ${size} ${mtimeMs} ${ctimeMs}`, settledAt: Math.max(mtimeMs, ctimeMs) + tickMs };
}

function statOf(path: string): fs.Stats | undefined {
  return fs.lstatSync(path, { throwIfNoEntry: false });
}

/** The files of a mirror. It alters none but its own, and follows no symbolic link. */
export class MirrorFolder {
  /** Folders within it that have been seen to be real ones. */
  readonly #folders = new LRUCache<string, true>({ max: 1000 });

  constructor(readonly root: string) {
    fs.mkdirSync(root, { recursive: true });
  }

  /** The file's stamp, if it has the bytes with this hash. It is read only if its stamp is not the known one. */
  check(path: string, known: { hash: string; stamp: string }): Stamp | null {
    const file = join(this.root, path);
    const found = this.#reach(dirname(path), false) ? statOf(file) : undefined;
    if (!found?.isFile()) return null;
    const stamp = stampOf(found);
    return stamp.text === known.stamp || shortHash(fs.readFileSync(file)) === known.hash ? stamp : null;
  }

  /** Gives null if something that is not the mirror's is in the way. A file appears whole or not at all. */
  put(path: string, bytes: Uint8Array): Stamp | null {
    if (!this.#reach(dirname(path), true)) return null;
    const file = join(this.root, path);
    const found = statOf(file);
    if (found) {
      if (!found.isFile()) return null;
      if (found.size === bytes.length && fs.readFileSync(file).equals(bytes)) return stampOf(found);
      if (!HEAD.test(headOf(file)) && !isStump(file, found.size, bytes)) return null;
    }
    const partial = join(dirname(file), `.crawlite-${process.pid}.partial`);
    if (statOf(partial)) fs.rmSync(partial);
    fs.writeFileSync(partial, bytes, { flag: "wx" });
    fs.renameSync(partial, file);
    return stampOf(fs.lstatSync(file));
  }

  /** Removes what a kill has left, and those of its own files that are not `isPlaced` and whose page `isGone`. */
  async sweep(isPlaced: (path: string) => boolean, isGone: (url: string) => Promise<boolean>): Promise<void> {
    let entries = 0;
    const isStale = async (path: string, name: string): Promise<boolean> => {
      if (!name.endsWith(".md")) return isAbandoned(name);
      const plain = path.normalize("NFC");
      const url = isPlaced(plain) ? null : urlIn(join(this.root, path));
      return url !== null && mirrorPath(url) === plain && isGone(url);
    };
    const visit = async (prefix: string): Promise<boolean> => {
      let removed = false;
      for (const entry of fs.readdirSync(join(this.root, prefix), { withFileTypes: true })) {
        if (++entries % ENTRIES_PER_TURN === 0) await setImmediate();
        const path = prefix + entry.name;
        if (entry.isDirectory() && !entry.name.startsWith(".") && (await visit(`${path}/`))) {
          removed = true;
          // It stays if anything is left in it.
          await fs.promises.rmdir(join(this.root, path)).catch(() => undefined);
        } else if (entry.isFile() && (await isStale(path, entry.name))) {
          fs.rmSync(join(this.root, path), { force: true });
          removed = true;
        }
      }
      return removed;
    };
    await visit("");
  }

  /** Whether this is a folder, and so are all above it. */
  #reach(path: string, create: boolean): boolean {
    if (path === "." || this.#folders.has(path)) return true;
    if (!this.#reach(dirname(path), create)) return false;
    const found = statOf(join(this.root, path));
    if (found ? !found.isDirectory() : !create) return false;
    if (!found) fs.mkdirSync(join(this.root, path), { recursive: true });
    this.#folders.set(path, true);
    return true;
  }
}

function headOf(path: string): string {
  const [file, buffer] = [fs.openSync(path, "r"), Buffer.allocUnsafe(HEAD_BYTES)];
  try {
    return buffer.toString("utf8", 0, fs.readSync(file, buffer));
  } finally {
    fs.closeSync(file);
  }
}

/** A power cut can leave a file empty, cut short or full of zeros. Nothing of anyone's is lost by writing it again. */
function isStump(path: string, size: number, bytes: Uint8Array): boolean {
  if (size > 2 * bytes.length) return false;
  const stump = fs.readFileSync(path);
  return stump.equals(bytes.subarray(0, size)) || stump.every((byte) => byte === 0);
}

function urlIn(path: string): string | null {
  const written = HEAD.exec(headOf(path))?.[1]?.replaceAll("\\\\", "\\") ?? "";
  const url = normalizeUrl(written);
  return url && url + routeIn(written);
}

/** Whether a file is one that was being written, by an export that has ended since. */
function isAbandoned(name: string): boolean {
  const match = PARTIAL.exec(name);
  if (!match) return false;
  const pid = Number(match[1] ?? process.pid);
  try {
    return pid === process.pid || !process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}
