import { Extractions } from "../../../policy/extraction-rules.js";
import type { PlacedPage } from "../../../store/indexes/mirror-rows.js";
import { type KeptTemplate, SiteRules } from "../../site-rules.js";
import type { Source } from "../../source.js";
import { pagesById } from "../../stored-pages.js";
import { PagePool } from "../../threads/pool.js";
import { FileCopies } from "../folder/file-copies.js";
import type { PageMarks } from "../folder/folder.js";
import { mirrorPath } from "../folder/paths.js";
import { type FolderOptions, type FolderUpdate, updateFolder } from "../folder/update.js";
import { FILES_FOLDER, layOutMirror } from "./layout.js";
import { areSamePage, type FileJob, MIRROR_FILE } from "./page.js";

const MARKS: PageMarks = {
  format: "markdown",
  ending: ".md",
  head: /^---\r?\ngenerator: crawlite\r?\nurl: "([^\n]*)"\r?\n/,
};

/** Brings a folder of Markdown up to date. Gives the number of pages that it holds of those that pass the filter. */
export function writeMirror(source: Source, options: FolderOptions, root: string): Promise<number> {
  return updateFolder(source, options, { root, marks: MARKS }, (update) => new MirrorUpdate(update).run());
}

/** All that is needed to make a page's file but the page. */
type PagePlan = Omit<FileJob, "page"> & { id: number };

/** One export of a mirror. */
class MirrorUpdate {
  readonly #rules: SiteRules;
  readonly #extractions: Extractions;

  constructor(private readonly update: FolderUpdate) {
    this.#rules = new SiteRules(update.source, update.index.facts<KeptTemplate>("template"));
    this.#extractions = new Extractions(update.source.settings);
  }

  async run(): Promise<number> {
    const { update } = this;
    const { layout, folder, index, source } = update;
    await layOutMirror(layout, source.store, index, (one, other) => this.#areSame(one, other));
    const pool = new PagePool(MIRROR_FILE, () => ({ table: layout.table, render: source.settings.render }));
    try {
      for await (const files of pool.results(this.#jobs())) for (const file of files) if (file) update.writePage(file);
    } finally {
      await pool.close();
    }
    const copies = new FileCopies(update, FILES_FOLDER);
    await copies.copyUsed();
    const isStale = async (url: string, path: string): Promise<boolean> =>
      mirrorPath(url) === path && this.#isGone(url);
    await folder.sweep((path) => index.hasPath(path), isStale);
    await copies.sweep(isStale);
    index.saveFacts(
      "template",
      this.#rules.learned.map((template) => [template.origin, template]),
    );
    return update.held;
  }

  /** The pages whose files have to be made, with their bodies. */
  async *#jobs(): AsyncGenerator<FileJob[]> {
    for await (const pages of this.update.layout.pages()) {
      const plans: PagePlan[] = [];
      for (const page of pages) if (page.isDue) plans.push(await this.#planOf(page));
      yield* this.#jobsOf(this.update.outdated(plans));
    }
  }

  async #planOf({ id, url, path, version }: PlacedPage): Promise<PagePlan> {
    const [rules, extraction] = [await this.#rules.for(url), this.#extractions.for(url)];
    const { name, fields } = extraction;
    const inputs = this.update.inputsOf(version, name, fields, rules.selector, rules.template.digest);
    return { kind: "markdown page", id, url, path, rules, extraction, inputs };
  }

  async *#jobsOf(plans: readonly PagePlan[]): AsyncGenerator<FileJob[]> {
    const byId = new Map(plans.map((plan) => [plan.id, plan]));
    for await (const pages of pagesById(this.update.source.store, [...byId.keys()])) {
      yield pages.flatMap((page) => {
        const plan = byId.get(page.id);
        return plan ? { ...plan, page } : [];
      });
    }
  }

  /** Whether the file of a URL that has no place is this crawl's to remove. */
  async #isGone(url: string): Promise<boolean> {
    const { layout, index, source } = this.update;
    const record = await source.store.urls.url(url);
    return record?.isLive && layout.belongs(record) ? !record.hasBody || index.hasAlias(url) : layout.hasHad(url);
  }

  async #areSame(folder: PlacedPage, named: PlacedPage): Promise<boolean> {
    const { index } = this.update;
    const plans = [await this.#planOf(folder), await this.#planOf(named)];
    const inputs = plans.map((plan) => plan.inputs).join();
    const known = index.fact<{ inputs: string; areSame: boolean }>("namesake", named.url);
    if (known?.inputs === inputs) return known.areSame;
    const jobs: FileJob[] = [];
    for await (const some of this.#jobsOf(plans)) jobs.push(...some);
    const [one, other] = jobs;
    const areSame = one !== undefined && other !== undefined && areSamePage(one, other);
    index.saveFacts("namesake", [[named.url, { inputs, areSame }]]);
    return areSame;
  }
}
