import { statSync } from "node:fs";
import { join } from "node:path";
import { VERSION } from "../../../config/version.js";
import { CrawliteError } from "../../../model/errors.js";
import { CONTENT_VERSION } from "../../../parse/content/content.js";
import { shortHash } from "../../../parse/hash.js";
import { counted } from "../../../parse/units.js";
import type { KnownFile } from "../../../store/indexes/mirror-rows.js";
import { type MirrorIndex, withMirrorIndex } from "../../../store/indexes/mirror-index.js";
import type { PageFilter } from "../../filter.js";
import { explainWrite } from "../../output/output.js";
import type { Source } from "../../source.js";
import { WORKER_FILE } from "../../threads/pool.js";
import { Folder, type PageMarks, type Stamp } from "./folder.js";
import { Layout } from "./layout.js";

export interface FolderOptions extends PageFilter {
  onProgress?: ((share: number) => void) | undefined;
}

/** A file that is to be in the folder, and a hash of all that goes into it but for where its links lead. */
export interface Plan extends Pick<KnownFile, "kind" | "url" | "inputs"> {
  path: string;
}

export type Made = Plan & Omit<KnownFile, "layout" | "stamp">;
export type MadeBytes = Made & { bytes: Uint8Array };

/** A kill loses the record of so many files at most, and they are made again. */
const FILES_PER_SAVE = 200;

/** Has `run` bring a folder up to date, and fails afterwards if something was in the way. */
export async function updateFolder<Result>(
  source: Source,
  options: FolderOptions,
  { root, marks }: { root: string; marks: PageMarks },
  run: (update: FolderUpdate) => Promise<Result>,
): Promise<Result> {
  try {
    return await withMirrorIndex(source.store.upkeep.mirrorIndexPath, async (index) => {
      const update = new FolderUpdate(source, options, new Folder(root, marks), index);
      const result = await run(update);
      update.finish();
      return result;
    });
  } catch (error) {
    throw explainWrite(error, root);
  }
}

/**
 * The state of one export. A file is made only if what goes into it has changed, or it is not on the disk as it was
 * made.
 */
export class FolderUpdate {
  readonly layout: Layout;
  /** The URLs of the stored files that the files so far refer to. */
  readonly used = new Set<string>();
  /** The number of pages whose files are as they should be. */
  held = 0;
  /** Two builds of one version may write differently, as they do when crawlite is installed from git. */
  readonly #release = [VERSION, CONTENT_VERSION, statSync(WORKER_FILE, { throwIfNoEntry: false })?.mtimeMs].join();
  readonly #inTheWay = { pages: 0, files: 0, path: "" };
  #unsaved: (Made & { stamp: Stamp })[] = [];

  constructor(
    readonly source: Source,
    private readonly options: FolderOptions,
    readonly folder: Folder,
    readonly index: MirrorIndex,
  ) {
    this.layout = new Layout(source, options, index);
  }

  inputsOf(...parts: unknown[]): string {
    return shortHash(JSON.stringify([this.#release, this.source.settings.render, ...parts]));
  }

  /** Those that have to be made. `onCurrent` hears of the others, with the hash of their bytes. */
  outdated<Each extends Plan>(plans: readonly Each[], onCurrent?: (plan: Each, hash: string) => void): Each[] {
    const { digest: layout } = this.layout;
    const files = this.index.files(plans);
    const confirmed: Omit<KnownFile, "links">[] = [];
    const outdated = plans.filter((plan, n) => {
      const known = files[n];
      const isRight = known?.inputs === plan.inputs && (known.layout === layout || this.#linksHold(known));
      const found = isRight && this.folder.check(plan.path, known);
      if (!found) return true;
      const stamp = found.text === known.stamp ? known.stamp : trusted(found);
      if (stamp !== known.stamp || layout !== known.layout) confirmed.push({ ...known, layout, stamp });
      this.#hold(known);
      onCurrent?.(plan, known.hash);
      return false;
    });
    this.index.confirmFiles(confirmed);
    if (plans.length > 0) this.#tellProgress();
    return outdated;
  }

  /** For a page, which says in its first lines that it is the export's. */
  writePage({ bytes, ...made }: MadeBytes): void {
    this.record(made, this.folder.put(made.path, bytes));
  }

  /** Takes the stamp of a file that has been written, or null if something was in the way. */
  record(made: Made, stamp: Stamp | null): void {
    if (stamp) {
      this.#hold(made);
      if (this.#unsaved.push({ ...made, stamp }) >= FILES_PER_SAVE) this.#save();
    } else if (this.folder.inUse.has(made.path)) this.#hold(made);
    else this.blocked(made.path, made.kind.endsWith("page") ? "pages" : "files");
    this.#tellProgress();
  }

  blocked(path: string, what: "pages" | "files"): void {
    if (this.folder.inUse.has(path)) return;
    this.#inTheWay[what]++;
    this.#inTheWay.path ||= path;
  }

  finish(): void {
    this.#save();
    this.index.tidy(this.folder.marks.format);
    const { root, inUse } = this.folder;
    const [first] = inUse;
    if (first !== undefined) {
      throw new CrawliteError(
        `${counted(inUse.size, "file")} not brought up to date, being open in another program or protected, as is ${join(root, first)}. The rest is written. Close that, and export again.`,
      );
    }
    const { pages, files, path } = this.#inTheWay;
    if (pages + files === 0) return;
    const counts = [pages && counted(pages, "page"), files && counted(files, "file")].filter(Boolean);
    const what = `${counts.join(" and ")} not written, since a file that is not crawlite's is in the way`;
    throw new CrawliteError(`${what}, as of ${join(root, path)}. Move that, and export again.`);
  }

  #hold({ kind, uses }: Pick<KnownFile, "kind" | "uses">): void {
    if (kind.endsWith("page")) this.held++;
    if (uses) for (const url of uses.split("\n")) this.used.add(url);
  }

  #linksHold(known: Omit<KnownFile, "links">): boolean {
    const links = this.index.linksOf(known);
    return typeof links === "string" && this.layout.targets.digestOf(links ? links.split("\n") : []) === known.targets;
  }

  #tellProgress(): void {
    if (this.layout.due > 0) this.options.onProgress?.((this.held + this.#inTheWay.pages) / this.layout.due);
  }

  #save(): void {
    const { digest: layout } = this.layout;
    this.index.saveFiles(this.#unsaved.map((file) => ({ ...file, layout, stamp: trusted(file.stamp) })));
    this.#unsaved = [];
  }
}

/** Empty for a stamp so new that a further edit might not change it. The next export then compares the file's bytes. */
function trusted({ text, settledAt }: Stamp): string {
  return settledAt <= Date.now() ? text : "";
}
