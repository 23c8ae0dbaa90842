import { statSync } from "node:fs";
import { join } from "node:path";
import { VERSION } from "../../config/version.js";
import { CrawliteError } from "../../model/errors.js";
import { CONTENT_VERSION } from "../../parse/content/content.js";
import { shortHash } from "../../parse/hash.js";
import { counted } from "../../parse/units.js";
import { Extractions } from "../../policy/extraction-rules.js";
import {
  type KnownFile,
  type MirrorIndex,
  type PlacedPage,
  withMirrorIndex,
} from "../../store/indexes/mirror-index.js";
import type { PageFilter } from "../filter.js";
import { explainWrite } from "../output/output.js";
import { pagesById } from "../records.js";
import { type KeptTemplate, SiteRules } from "../site-rules.js";
import type { Source } from "../source.js";
import { PagePool, WORKER_FILE } from "../threads/pool.js";
import { areSamePage, type FileJob, type MadeFile, MIRROR_FILE, targetsHash } from "./mirror-file.js";
import { MirrorFolder, type Stamp } from "./mirror-folder.js";
import { MirrorLayout } from "./mirror-layout.js";
import { pathFinder } from "./mirror-targets.js";

export interface MirrorOptions extends PageFilter {
  onProgress?: ((share: number) => void) | undefined;
}

/** A kill loses the record of so many files at most, and they are made again. */
const FILES_PER_SAVE = 200;

/** Brings a folder of Markdown up to date. Gives the number of pages that it holds of those that pass the filter. */
export async function writeMirror(source: Source, options: MirrorOptions, folder: string): Promise<number> {
  try {
    return await withMirrorIndex(source.store.upkeep.mirrorIndexPath, (index) =>
      new MirrorUpdate(source, options, new MirrorFolder(folder), index).run(),
    );
  } catch (error) {
    throw explainWrite(error, folder);
  }
}

/** All that is needed to make a page's file but the page, and a hash of that and of the page. */
type Plan = Omit<FileJob, "page"> & { id: number };

/** One export. A file is made only if what goes into it has changed, or it is not on the disk as it was made. */
class MirrorUpdate {
  readonly #layout: MirrorLayout;
  readonly #rules: SiteRules;
  readonly #extractions: Extractions;
  /** Two builds of one version may write differently, as they do when crawlite is installed from git. */
  readonly #release = [VERSION, CONTENT_VERSION, statSync(WORKER_FILE, { throwIfNoEntry: false })?.mtimeMs].join();
  readonly #inTheWay = { pages: 0, path: "" };
  #held = 0;
  #pathOf: ((url: string) => string) | undefined;
  #unsaved: (Omit<KnownFile, "stamp"> & { stamp: Stamp })[] = [];

  constructor(
    private readonly source: Source,
    private readonly options: MirrorOptions,
    private readonly folder: MirrorFolder,
    private readonly index: MirrorIndex,
  ) {
    this.#layout = new MirrorLayout(source, options, index);
    this.#rules = new SiteRules(source, index.facts<KeptTemplate>("template"));
    this.#extractions = new Extractions(source.settings);
  }

  async run(): Promise<number> {
    const layout = this.#layout;
    await layout.take((folder, index) => this.#areSame(folder, index));
    const pool = new PagePool(MIRROR_FILE, () => ({ targets: layout.targets, render: this.source.settings.render }));
    try {
      for await (const files of pool.results(this.#jobs())) {
        for (const file of files) if (file) this.#write(file);
        if (this.#unsaved.length >= FILES_PER_SAVE) this.#save();
        this.#tellProgress();
      }
    } finally {
      await pool.close();
    }
    await this.folder.sweep(
      (path) => this.index.hasPath(path),
      (url) => layout.isGone(url),
    );
    this.#save();
    this.index.saveFacts(
      "template",
      this.#rules.learned.map((template) => [template.origin, template]),
    );
    this.index.tidy();
    const { pages, path } = this.#inTheWay;
    if (pages === 0) return this.#held;
    const what = `${counted(pages, "page")} not written, since a file that is not crawlite's is in the way`;
    throw new CrawliteError(`${what}, as of ${join(this.folder.root, path)}. Move that, and export again.`);
  }

  /** The pages whose files have to be made, with their bodies. */
  async *#jobs(): AsyncGenerator<FileJob[]> {
    for await (const pages of this.#layout.pages()) {
      const plans: Plan[] = [];
      for (const page of pages) if (page.isDue) plans.push(await this.#planOf(page));
      const outdated = this.#outdated(plans);
      if (plans.length > 0) this.#tellProgress();
      yield* this.#jobsOf(outdated);
    }
  }

  async #planOf({ id, url, path, version }: PlacedPage): Promise<Plan> {
    const [rules, extraction] = [await this.#rules.for(url), this.#extractions.for(url)];
    const { render } = this.source.settings;
    const parts = [
      this.#release,
      render,
      version,
      extraction.name,
      extraction.fields,
      rules.selector,
      rules.template.digest,
    ];
    return { id, url, path, rules, extraction, inputs: shortHash(JSON.stringify(parts)) };
  }

  async *#jobsOf(plans: readonly Plan[]): AsyncGenerator<FileJob[]> {
    const byId = new Map(plans.map((plan) => [plan.id, plan]));
    for await (const pages of pagesById(this.source.store, [...byId.keys()])) {
      yield pages.flatMap((page) => {
        const plan = byId.get(page.id);
        return plan ? { ...plan, page } : [];
      });
    }
  }

  #outdated(plans: readonly Plan[]): Plan[] {
    const { digest: layout } = this.#layout;
    const files = this.index.files(plans.map(({ url }) => url));
    const confirmed: Omit<KnownFile, "links">[] = [];
    const outdated = plans.filter(({ inputs, path }, n) => {
      const known = files[n];
      const isRight = known?.inputs === inputs && (known.layout === layout || this.#linksHold(known));
      const found = isRight && this.folder.check(path, known);
      if (!found) return true;
      const stamp = found.text === known.stamp ? known.stamp : trusted(found);
      if (stamp !== known.stamp || layout !== known.layout) confirmed.push({ ...known, layout, stamp });
      return false;
    });
    this.index.confirmFiles(confirmed);
    this.#held += plans.length - outdated.length;
    return outdated;
  }

  #linksHold(known: Omit<KnownFile, "links">): boolean {
    const links = this.index.linksOf(known);
    const pathOf = (this.#pathOf ??= pathFinder(this.#layout.targets));
    return typeof links === "string" && targetsHash(links ? links.split("\n").map(pathOf) : []) === known.targets;
  }

  #write({ bytes, path, ...file }: MadeFile): void {
    const stamp = this.folder.put(path, bytes);
    if (stamp) {
      this.#held++;
      this.#unsaved.push({ ...file, layout: this.#layout.digest, stamp });
    } else {
      this.#inTheWay.pages++;
      this.#inTheWay.path ||= path;
    }
  }

  #tellProgress(): void {
    this.options.onProgress?.((this.#held + this.#inTheWay.pages) / this.#layout.due);
  }

  #save(): void {
    this.index.saveFiles(this.#unsaved.map((file) => ({ ...file, stamp: trusted(file.stamp) })));
    this.#unsaved = [];
  }

  async #areSame(folder: PlacedPage, index: PlacedPage): Promise<boolean> {
    const plans = [await this.#planOf(folder), await this.#planOf(index)];
    const inputs = plans.map((plan) => plan.inputs).join();
    const known = this.index.fact<{ inputs: string; areSame: boolean }>("namesake", index.url);
    if (known?.inputs === inputs) return known.areSame;
    const jobs: FileJob[] = [];
    for await (const some of this.#jobsOf(plans)) jobs.push(...some);
    const [one, other] = jobs;
    const areSame = one !== undefined && other !== undefined && areSamePage(one, other);
    this.index.saveFacts("namesake", [[index.url, { inputs, areSame }]]);
    return areSame;
  }
}

/** A file with a stamp that is too new is read next time. */
function trusted({ text, settledAt }: Stamp): string {
  return settledAt <= Date.now() ? text : "";
}
