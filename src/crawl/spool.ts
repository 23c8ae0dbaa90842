import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { codeOf, DiskFullError, messageOf, StoreError } from "../model/errors.js";
import type { FileBytes, FileSource } from "../model/file.js";
import { RunningHash } from "../parse/hash.js";

const MOST_IN_MEMORY = 256 * 1024;

/** The spools of a run. */
export class Spools {
  readonly #open = new Set<Spool>();

  /** `folder` should be on a disk, which the system's folder for temporary files may not be. */
  constructor(private readonly folder: string) {}

  open(): Spool {
    const spool: Spool = new Spool(this.folder, () => this.#open.delete(spool));
    this.#open.add(spool);
    return spool;
  }

  close(): void {
    for (const spool of this.#open) spool.close();
  }
}

/**
 * Holds a file from its download to its commit, since only a whole one has a hash. A large one is on the disk under no
 * name, so that a kill leaves nothing behind.
 */
export class Spool implements FileSource {
  readonly #hash = new RunningHash();
  #held: Buffer[] = [];
  #descriptor: number | null = null;
  #size = 0;
  #isClosed = false;
  #failure: Error | null = null;

  constructor(
    private readonly folder: string,
    private readonly onClose: () => void,
  ) {}

  get bytesInMemory(): number {
    return this.#descriptor === null ? this.#size : 0;
  }

  write(chunk: Uint8Array): void {
    if (this.#isClosed) throw new Error("the download has ended");
    this.#hash.add(chunk);
    this.#size += chunk.length;
    try {
      if (this.#size <= MOST_IN_MEMORY) return void this.#held.push(Buffer.from(chunk));
      const descriptor = (this.#descriptor ??= this.#create());
      for (const bytes of [...this.#held.splice(0), chunk]) fs.appendFileSync(descriptor, bytes);
    } catch (cause) {
      const what = `cannot write a download to ${this.folder} (${messageOf(cause)})`;
      this.#failure = /^(?:ENOSPC|EDQUOT|EFBIG)$/.test(codeOf(cause))
        ? new DiskFullError(`${what}. Free some disk space and run again.`, { cause })
        : new StoreError(`${what}. Check that folder.`, { cause });
      throw this.#failure;
    }
  }

  /** To be called once, when no more will be written. A write that failed is our fault and not the site's, so it throws. */
  finish(): FileBytes {
    if (this.#failure) throw this.#failure;
    if (this.#descriptor === null) this.#held = [Buffer.concat(this.#held)];
    return { hash: this.#hash.end(), size: this.#size };
  }

  read(start: number, into: Buffer): Buffer {
    const length =
      this.#descriptor === null
        ? (this.#held[0]?.copy(into, 0, start) ?? 0)
        : fs.readSync(this.#descriptor, into, 0, into.length, start);
    return into.subarray(0, length);
  }

  /** Its first bytes, as many as there are. */
  head(most: number): Buffer {
    return this.read(0, Buffer.allocUnsafeSlow(Math.min(most, this.#size)));
  }

  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#held = [];
    if (this.#descriptor !== null) fs.closeSync(this.#descriptor);
    this.onClose();
  }

  #create(): number {
    fs.mkdirSync(this.folder, { recursive: true });
    const path = join(this.folder, `.crawlite-${randomUUID()}.spool`);
    const descriptor = fs.openSync(path, "wx+", 0o600);
    fs.unlinkSync(path);
    return descriptor;
  }
}
