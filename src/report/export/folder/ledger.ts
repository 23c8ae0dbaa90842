import type { Folder } from "./folder.js";

export interface LedgerEntry {
  path: string;
  /** Of the bytes that were written there. */
  hash: string;
  /** Its URL, if the file is a page of the crawl and not only something that pages use. */
  page?: string | undefined;
}

/** No part of a path may be empty or start with a dot, so it cannot lead out of the folder. */
const INSIDE = /^(?:[^./\\:\0][^/\\:\0]*(?:\/|$))+(?<!\/)$/;

/**
 * The list of the files that an export has written and that cannot say so themselves, such as pictures. It lies in the
 * folder, a line of JSON each. A line is added before its file appears, so no kill leaves a file that is not listed.
 */
export class Ledger {
  /** A path has several entries if an export was killed as it replaced the file. */
  readonly #entries = new Map<string, LedgerEntry[]>();
  #isTidy = true;

  constructor(
    private readonly folder: Folder,
    private readonly path: string,
  ) {
    for (const line of (folder.text(path) ?? "").split("\n")) {
      const entry = entryOf(line);
      if (entry) this.#add(entry);
    }
  }

  paths(): Iterable<string> {
    return this.#entries.keys();
  }

  pageAt(path: string): string | undefined {
    return this.#entries.get(path)?.at(-1)?.page;
  }

  lists(path: string, hash?: string): boolean {
    return this.#entries.get(path)?.some((entry) => hash === undefined || entry.hash === hash) ?? false;
  }

  /** Call it before the file is written. */
  announce(entry: LedgerEntry): void {
    if (this.lists(entry.path, entry.hash) && this.pageAt(entry.path) === entry.page) return;
    // The line feed comes first, in case the last line was cut short.
    this.folder.append(this.path, `\n${JSON.stringify(entry)}`);
    this.#add(entry);
    this.#isTidy = false;
  }

  /** Notes what a file now holds, or with null that it is no longer the export's. */
  settle(path: string, entry: LedgerEntry | null): void {
    if (JSON.stringify(this.#entries.get(path)) === JSON.stringify([entry])) return;
    if (entry) this.#entries.set(path, [entry]);
    else this.#entries.delete(path);
    this.#isTidy = false;
  }

  /** In the order of the paths, so that a folder does not depend on the exports that have led to it. */
  tidy(): void {
    if (this.#isTidy) return;
    const lines = [...this.#entries.values()].flat().map((entry) => `${JSON.stringify(entry)}\n`);
    if (lines.length === 0) this.folder.remove(this.path);
    else this.folder.replace(this.path, Buffer.from(lines.sort().join("")));
  }

  #add(entry: LedgerEntry): void {
    this.#entries.set(entry.path, [...(this.#entries.get(entry.path) ?? []), entry]);
  }
}

function entryOf(line: string): LedgerEntry | null {
  try {
    const { path, hash, page } = JSON.parse(line) as Record<string, unknown>;
    if (typeof path !== "string" || typeof hash !== "string" || !INSIDE.test(path)) return null;
    return { path, hash, page: typeof page === "string" ? page : undefined };
  } catch {
    return null;
  }
}
