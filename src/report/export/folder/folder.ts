// The calls are synchronous: most of them are one `lstat` of a file that has not changed, which a promise would make five times as slow.
import fs from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { CrawliteError } from "../../../model/errors.js";
import { RunningHash } from "../../../parse/hash.js";
import { normalizeUrl, routeIn } from "../../../parse/url.js";
import { discard, isAbandoned, partialBeside, whenFree, withPartial } from "../../../system/whole-file.js";

/** How a format recognises its own pages by their first lines. A list of them could be out of date after a kill. */
export interface PageMarks {
  format: "markdown" | "site";
  ending: string;
  /** Matches the start of such a file, and gives its page's URL as JSON writes that. */
  head: RegExp;
}

/** Whether the file of a page, at this path, is to be removed. */
export type IsStale = (url: string, path: string) => Promise<boolean>;

const HEAD_BYTES = 16 * 1024;
const READ_BYTES = 256 * 1024;
/** A second edit within one tick of a disk's clock leaves the times as they were. FAT counts in steps of two seconds. */
const TICK_MS = { fine: 20, coarse: 2000 };
const ENTRIES_PER_TURN = 2000;
const MOST_WAITS = 5;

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

/** The files of a mirror or an offline copy. It follows no symbolic link, and a file appears whole or not at all. */
export class Folder {
  /** Folders within it that have been seen to be real ones. */
  readonly #folders = new LRUCache<string, true>({ max: 1000 });
  /** The files that another program has kept from being replaced or removed. */
  readonly inUse = new Set<string>();

  constructor(
    readonly root: string,
    readonly marks: PageMarks,
  ) {
    fs.mkdirSync(root, { recursive: true });
  }

  /** The file's stamp, if it has the bytes with this hash. It is read only if its stamp is not the known one. */
  check(path: string, known: { hash: string; stamp: string }): Stamp | null {
    const stamp = this.stampOf(path);
    return stamp && (stamp.text === known.stamp || this.hashOf(path) === known.hash) ? stamp : null;
  }

  /** Like the next two, it gives null if there is no such file. */
  stampOf(path: string): Stamp | null {
    const found = this.#fileAt(path);
    return found && stampOf(found);
  }

  hashOf(path: string): string | null {
    const found = this.#fileAt(path);
    return found && hashOf(join(this.root, path), found.size);
  }

  text(path: string): string | null {
    return this.#fileAt(path) && fs.readFileSync(join(this.root, path), "utf8");
  }

  isEmpty(path: string): boolean {
    return this.#fileAt(path)?.size === 0;
  }

  /** Makes the folders above a file. False if one of them, or the file, is something else. */
  makeWayFor(path: string): boolean {
    return this.#reach(dirname(path), true) && statOf(join(this.root, path))?.isFile() !== false;
  }

  /** Writes a page. Gives null if something that is not one of the format's pages is in the way, or it is in use. */
  put(path: string, bytes: Uint8Array): Stamp | null {
    if (!this.#reach(dirname(path), true)) return null;
    const file = join(this.root, path);
    const found = statOf(file);
    if (found) {
      if (!found.isFile()) return null;
      if (found.size === bytes.length && fs.readFileSync(file).equals(bytes)) return stampOf(found);
      if (!this.marks.head.test(headOf(file)) && !isStump(file, found.size, bytes)) return null;
    }
    return this.#replace(path, bytes);
  }

  replace(path: string, bytes: Uint8Array): void {
    this.#claim(path);
    this.#replace(path, bytes);
  }

  append(path: string, text: string): void {
    fs.appendFileSync(this.#claim(path), text);
  }

  /** Takes the place of any file that is there. Gives null if that is in use. */
  async stream(path: string, chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>): Promise<Stamp | null> {
    return withPartial(this.#claim(path), async (partial) => {
      await fs.promises.writeFile(partial, chunks, { flag: "wx" });
      return this.#rename(partial, path);
    });
  }

  /** The folders that this leaves empty go too. Gives false if the file is in use. */
  remove(path: string): boolean {
    if (!this.#fileAt(path)) return true;
    if (!this.#change(path, () => fs.rmSync(join(this.root, path), { force: true }))) return false;
    try {
      for (let folder = dirname(path); folder !== "."; folder = dirname(folder)) {
        fs.rmdirSync(join(this.root, folder));
        this.#folders.delete(folder);
      }
    } catch {
      // Something is left in it.
    }
    return true;
  }

  /** Removes what a kill has left, and those of its own pages that are not `isPlaced` and are stale. */
  async sweep(isPlaced: (path: string) => boolean, isStale: IsStale): Promise<void> {
    for await (const paths of this.#files()) {
      for (const path of paths) {
        const plain = path.normalize("NFC");
        const url = path.endsWith(this.marks.ending) && !isPlaced(plain) ? this.#urlIn(path) : null;
        if (url === null ? this.#isAbandoned(path) : await isStale(url, plain)) this.remove(path);
      }
    }
  }

  /** The paths of its own pages, among those that `wants` picks. */
  async *pages(wants: (path: string) => boolean): AsyncGenerator<string> {
    for await (const paths of this.#files()) {
      const plain = paths.filter((path) => path.endsWith(this.marks.ending)).map((path) => path.normalize("NFC"));
      yield* plain.filter((path) => wants(path) && this.#fileAt(path) && this.#urlIn(path) !== null);
    }
  }

  /** All files but those in hidden folders, some at a time. */
  async *#files(): AsyncGenerator<string[]> {
    let paths: string[] = [];
    const waiting = [""];
    for (let prefix; (prefix = waiting.pop()) !== undefined; ) {
      for (const entry of fs.readdirSync(join(this.root, prefix), { withFileTypes: true })) {
        if (entry.isDirectory() && !entry.name.startsWith(".")) waiting.push(`${prefix}${entry.name}/`);
        if (!entry.isFile() || paths.push(prefix + entry.name) < ENTRIES_PER_TURN) continue;
        yield paths;
        paths = [];
        await setImmediate();
      }
    }
    yield paths;
  }

  #urlIn(path: string): string | null {
    const written = this.marks.head.exec(headOf(join(this.root, path)))?.[1]?.replaceAll("\\\\", "\\") ?? "";
    const url = normalizeUrl(written);
    return url && url + routeIn(written);
  }

  #fileAt(path: string): fs.Stats | null {
    const found = this.#reach(dirname(path), false) ? statOf(join(this.root, path)) : undefined;
    return found?.isFile() ? found : null;
  }

  #claim(path: string): string {
    const file = join(this.root, path);
    if (this.makeWayFor(path)) return file;
    throw new CrawliteError(`cannot write ${file}, since something that is not crawlite's is in the way. Move that.`);
  }

  #isAbandoned(path: string): boolean {
    return path.includes(".partial") && isAbandoned(join(this.root, path));
  }

  #replace(path: string, bytes: Uint8Array): Stamp | null {
    const partial = partialBeside(join(this.root, path));
    let stamp: Stamp | null = null;
    try {
      fs.writeFileSync(partial, bytes, { flag: "wx" });
      stamp = this.#rename(partial, path);
    } finally {
      if (!stamp) discard(partial);
    }
    return stamp;
  }

  #rename(partial: string, path: string): Stamp | null {
    const file = join(this.root, path);
    return this.#change(path, () => fs.renameSync(partial, file)) ? stampOf(fs.lstatSync(file)) : null;
  }

  #change(path: string, change: () => void): boolean {
    // Where many files are held, a wait for each would take hours.
    const isDone = this.inUse.size < MOST_WAITS ? whenFree(change) : whenFree(change, []);
    if (!isDone) this.inUse.add(path);
    return isDone;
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

function hashOf(path: string, size: number): string {
  const [file, buffer, sum] = [
    fs.openSync(path, "r"),
    Buffer.allocUnsafe(Math.min(size + 1, READ_BYTES)),
    new RunningHash(),
  ];
  try {
    for (let read; (read = fs.readSync(file, buffer)) > 0; ) sum.add(buffer.subarray(0, read));
    return sum.end();
  } finally {
    fs.closeSync(file);
  }
}
