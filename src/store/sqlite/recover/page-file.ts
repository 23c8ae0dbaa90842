// The log and the pointer map are laid out as SQLite's "Database File Format" describes.
import { closeSync, existsSync, fstatSync, openSync, readSync } from "node:fs";

/** Every crawl has pages of this size, so a damaged header need not be believed. */
export const PAGE_BYTES = 4096;

const LOG_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;
const LOG_MAGIC = 0x377f0682;

const POINTER_BYTES = 5;
const POINTERS_PER_PAGE = Math.floor(PAGE_BYTES / POINTER_BYTES);
const ROOT_PAGE = 1;
const CHILD_PAGE = 5;
/** SQLite stores nothing on the page at 1 GiB, whose bytes it locks. */
const LOCK_PAGE = 2 ** 30 / PAGE_BYTES + 1;

/**
 * Reads the pages of a database as of its last commit, and writes nothing. It does not use SQLite: better-sqlite3 is
 * built without the recovery extension, and SQL cannot reach the rows under a lost interior page.
 */
export class PageFile {
  readonly #file: number;
  readonly #log: number | null;
  /** Where the log has the latest committed state of a page. */
  readonly #logged: Map<number, number>;
  #children: Map<number, number[]> | undefined;

  constructor(path: string) {
    this.#file = openSync(path, "r");
    this.#log = existsSync(`${path}-wal`) ? openSync(`${path}-wal`, "r") : null;
    this.#logged = this.#log === null ? new Map<number, number>() : committedFrames(this.#log);
  }

  /** Pages count from 1. Gives null for one that is cut off, or that the disk cannot read. */
  page(number: number): Buffer | null {
    const logged = this.#logged.get(number);
    if (logged !== undefined && this.#log !== null) return bytesAt(this.#log, logged, PAGE_BYTES);
    return number < 1 ? null : bytesAt(this.#file, (number - 1) * PAGE_BYTES, PAGE_BYTES);
  }

  /** The pages under one of a tree, by the map that vacuuming needs. It knows them even if that page is lost. */
  childrenOf(parent: number): readonly number[] {
    return (this.#children ??= this.#readPointerMap()).get(parent) ?? [];
  }

  /** By the same map. The roots are the first pages after it. */
  isRoot(number: number): boolean {
    return this.page(2)?.[(number - 3) * POINTER_BYTES] === ROOT_PAGE;
  }

  close(): void {
    closeSync(this.#file);
    if (this.#log !== null) closeSync(this.#log);
  }

  #readPointerMap(): Map<number, number[]> {
    let last = fstatSync(this.#file).size / PAGE_BYTES;
    for (const number of this.#logged.keys()) last = Math.max(last, number);
    const children = new Map<number, number[]>();
    for (let place = 2; place <= last; place += POINTERS_PER_PAGE + 1) {
      const number = place === LOCK_PAGE ? place + 1 : place;
      const map = this.page(number);
      for (let index = 0; map && index < POINTERS_PER_PAGE; index++) {
        if (map[index * POINTER_BYTES] !== CHILD_PAGE) continue;
        const parent = map.readUInt32BE(index * POINTER_BYTES + 1);
        const siblings = children.get(parent) ?? [];
        siblings.push(number + 1 + index);
        children.set(parent, siblings);
      }
    }
    return children;
  }
}

/** A frame counts if a commit follows it, and if it and all before it have the log's salt and a right checksum. */
function committedFrames(log: number): Map<number, number> {
  const committed = new Map<number, number>();
  const header = bytesAt(log, 0, LOG_HEADER_BYTES);
  if (!header || (header.readUInt32BE(0) & ~1) !== LOG_MAGIC) return committed;
  const isBigEndian = (header.readUInt32BE(0) & 1) === 1;
  let [first, second] = [0, 0];
  const add = (bytes: Buffer): void => {
    const word = (at: number): number => (isBigEndian ? bytes.readUInt32BE(at) : bytes.readUInt32LE(at));
    for (let at = 0; at < bytes.length; at += 8) {
      first = (first + word(at) + second) >>> 0;
      second = (second + word(at + 4) + first) >>> 0;
    }
  };
  add(header.subarray(0, 24));
  const pending: [page: number, at: number][] = [];
  for (let at = LOG_HEADER_BYTES; ; at += FRAME_HEADER_BYTES + PAGE_BYTES) {
    const frame = bytesAt(log, at, FRAME_HEADER_BYTES + PAGE_BYTES);
    if (!frame?.subarray(8, 16).equals(header.subarray(16, 24))) return committed;
    add(frame.subarray(0, 8));
    add(frame.subarray(FRAME_HEADER_BYTES));
    if (frame.readUInt32BE(16) !== first || frame.readUInt32BE(20) !== second) return committed;
    pending.push([frame.readUInt32BE(0), at + FRAME_HEADER_BYTES]);
    if (frame.readUInt32BE(4) !== 0) for (const [page, start] of pending.splice(0)) committed.set(page, start);
  }
}

function bytesAt(file: number, position: number, length: number): Buffer | null {
  const bytes = Buffer.allocUnsafe(length);
  try {
    return readSync(file, bytes, 0, length, position) === length ? bytes : null;
  } catch {
    return null;
  }
}
