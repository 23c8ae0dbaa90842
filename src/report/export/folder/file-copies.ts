import { posix } from "node:path";
import { unescape } from "node:querystring";
import { setImmediate } from "node:timers/promises";
import type { PlacedFile } from "../../../store/indexes/mirror-rows.js";
import type { IsStale } from "./folder.js";
import { Ledger, type LedgerEntry } from "./ledger.js";
import { Lookups } from "./targets.js";
import type { FolderUpdate, Made, MadeBytes, Plan } from "./update.js";

export type FilePlan = Plan & { file: PlacedFile & { hash: string } };

/** What a format changes in stored files. */
export interface FileRewriter {
  /** The settings that bear on that. */
  inputs: unknown;
  /** Null for a file that is copied as it is. */
  make(plan: FilePlan): Promise<MadeBytes | null>;
}

const LEDGER_NAME = ".crawlite-files";
const FILES_PER_TURN = 500;
/** A run of the characters that `relativeAddress` writes. */
const WRITTEN_ADDRESS = /[\w%+~./-]+/g;
const MAY_REFER = /\.(?:css|svg|html)$/;

/** The files of a folder that are known by its ledger: the stored files that its pages use, and pages that are no HTML. */
export class FileCopies {
  readonly #ledger: Ledger;
  /** The paths that this export answers for. */
  readonly #kept = new Set<string>();

  /** `home` is the folder in which they all lie. */
  constructor(
    private readonly update: FolderUpdate,
    home: string,
  ) {
    this.#ledger = new Ledger(update.folder, posix.join(home, LEDGER_NAME));
  }

  /** Copies those that the pages use, and those that these use in turn. */
  async copyUsed(rewriter?: FileRewriter): Promise<void> {
    const { update } = this;
    const { used, index, folder, source, layout } = update;
    let [plans, seen]: [FilePlan[], number] = [[], 0];
    // The set grows as it is read.
    for (const url of used) {
      const [file, isLast] = [index.placedFile(url), ++seen === used.size];
      if (file?.hash) {
        const { path, hash, type, charset } = file;
        const kind = `${folder.marks.format} ${index.isDue(path) ? "file page" : "file"}` as const;
        const inputs = update.inputsOf(rewriter?.inputs, path, hash, type, charset);
        plans.push({ kind, url, path, inputs, file: { ...file, hash } });
      }
      if (plans.length < FILES_PER_TURN && !isLast) continue;
      for (const plan of this.outdated(plans)) {
        const made = await rewriter?.make(plan);
        if (made) await this.write(made);
        else {
          const copy = { ...plan, hash: plan.file.hash, ...new Lookups(layout.targets).dependencies };
          await this.#put(copy, source.store.files.read(plan.file));
        }
      }
      plans = [];
      await setImmediate();
    }
  }

  outdated<Each extends Plan>(plans: readonly Each[]): Each[] {
    for (const { path } of plans) this.#kept.add(path);
    return this.update.outdated(plans, (plan, hash) => this.#ledger.settle(plan.path, this.#entryOf(plan, hash)));
  }

  has(path: string): boolean {
    return this.#ledger.lists(path);
  }

  write({ bytes, ...made }: MadeBytes): Promise<void> {
    return this.#put(made, [bytes]);
  }

  /** Removes those that nothing in the folder refers to any more. Call it once the pages are swept. */
  async sweep(isStale: IsStale): Promise<void> {
    const { folder, index } = this.update;
    // A page that could not be replaced or removed still needs what it used to.
    if (folder.inUse.size > 0) return;
    const unused = new Set<string>();
    for (const path of this.#ledger.paths()) {
      const page = this.#ledger.pageAt(path);
      if (!this.#kept.has(path) && (page === undefined || (await isStale(page, path)))) unused.add(path);
    }
    // The pages that a filter or another crawl has left in the folder are in no index, so they are read.
    const spare = (from: string): void => {
      for (const [address] of (folder.text(from) ?? "").matchAll(WRITTEN_ADDRESS)) {
        const path = address.includes(".") ? posix.join(from, "..", unescape(address)) : "";
        if (unused.delete(path) && MAY_REFER.test(path)) spare(path);
      }
    };
    if (unused.size > 0) {
      for await (const path of folder.pages((each) => !index.isDue(each) && !this.has(each)))
        if (unused.size > 0) spare(path);
    }
    for (const path of unused) {
      const isOwn = !index.hasPath(path) && this.#isOwn(path, folder.hashOf(path));
      if (!isOwn || folder.remove(path)) this.#ledger.settle(path, null);
    }
    this.#ledger.tidy();
  }

  async #put(made: Made, chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>): Promise<void> {
    const { folder } = this.update;
    const { path, hash } = made;
    const [entry, found] = [this.#entryOf(made, hash), folder.hashOf(path)];
    const isFree = folder.makeWayFor(path) && (found === null || found === hash || this.#isOwn(path, found));
    if (!isFree) return this.update.record(made, null);
    this.#ledger.announce(entry);
    const stamp = found === hash ? folder.stampOf(path) : await folder.stream(path, chunks);
    this.update.record(made, stamp);
    if (stamp) this.#ledger.settle(path, entry);
  }

  /**
   * A listed file is no longer ours once someone has edited it. An empty one still is, since a power cut can leave it
   * so.
   */
  #isOwn(path: string, hash: string | null): boolean {
    return hash !== null && this.#ledger.lists(path, this.update.folder.isEmpty(path) ? undefined : hash);
  }

  #entryOf({ url, path }: Plan, hash: string): LedgerEntry {
    return { path, hash, page: this.update.index.page(url)?.path === path ? url : undefined };
  }
}
