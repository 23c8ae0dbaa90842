// Finds the pages that say what another does. It waits for the end of a run, so that the order of visits decides nothing.
import { setImmediate } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { metaRecord } from "../../admin/meta-record.js";
import { type ExtractionRules, pageContentOf } from "../../parse/content/page-content.js";
import { parsePage } from "../../parse/html/page.js";
import { Extractions } from "../../policy/extraction-rules.js";
import { readAddress } from "../../policy/roles/address.js";
import {
  type Kinship,
  mentions,
  plainerUrls,
  repeats,
  type Substance,
  titlesAgree,
} from "../../policy/roles/copies.js";
import { ScopeRules } from "../../policy/scope.js";
import { PageView } from "../../report/page-view.js";
import type { Source } from "../../report/source.js";
import type { CopyVerdict, Relative, Suspect } from "../../store/copies.js";
import { batchesOf } from "../../store/paging.js";

const PER_STEP = 1000;
const MOST_HOPS = 3;
const MOST_LINKS = 100;

/** How far versions and changes have been looked at, and under which patterns of `--treat-as-content`. */
const SETTLED = metaRecord("copies", { versionId: 0, changeId: 0, patterns: "" });

/** Every step can be made again, so a stop loses nothing. */
export async function settleCopies(source: Source, signal: AbortSignal | undefined): Promise<void> {
  const { store, settings } = source;
  const from = await SETTLED.read(store);
  const patterns = settings.treatAsContent.join("\n");
  const [versionId, changeId] = [await store.history.lastVersionId(), await store.history.lastChangeId()];
  const finder = new CopyFinder(source, from.changeId);
  for (let after = patterns === from.patterns ? from.versionId : 0; after < versionId; after += PER_STEP) {
    if (signal?.aborted) return;
    await finder.judge(await store.copies.suspects(after, Math.min(versionId, after + PER_STEP)));
  }
  for await (const copies of batchesOf((afterId) => store.copies.outdated(afterId, PER_STEP)))
    await finder.judge(copies);
  if (versionId === from.versionId && changeId === from.changeId && patterns === from.patterns) return;
  await store.copies.quieten(from.changeId);
  await SETTLED.edit(store, () => ({ versionId, changeId, patterns }));
}

class CopyFinder {
  readonly #scope: ScopeRules;
  readonly #extractions: Extractions;
  readonly #contents = new LRUCache<number, Substance>({ max: 32 });
  /** By URL. It is kept up with the verdicts of one step. */
  #known = new Map<string, Relative>();

  constructor(
    private readonly source: Source,
    private readonly changeId: number,
  ) {
    this.#scope = new ScopeRules(source.settings);
    this.#extractions = new Extractions(source.settings);
  }

  async judge(suspects: readonly Suspect[]): Promise<void> {
    if (suspects.length === 0) return;
    const { store, now } = this.source;
    this.#known = new Map(suspects.map((suspect) => [suspect.url, suspect]));
    let urls = suspects.flatMap((suspect) => kinOf(suspect).map(([url]) => url));
    for (let hop = 0; hop < MOST_HOPS && urls.length > 0; hop++) {
      const relatives = await store.copies.relatives([...new Set(urls)].filter((url) => !this.#known.has(url)));
      for (const relative of relatives) this.#known.set(relative.url, relative);
      urls = relatives.flatMap(({ redirectTo, original }) => redirectTo ?? original ?? []);
    }
    const verdicts: CopyVerdict[] = [];
    for (const page of suspects) {
      const original = await this.#originalOf(page);
      const former = page.isCopy && !original ? this.#known.get(page.original ?? "") : undefined;
      if (original || page.original !== null) {
        // Under a budget, a copy may show an edit some runs before its original does.
        const awaited = former?.isLive ? { id: former.id, version: -former.version } : null;
        const isEcho = page.isCopy && original?.version !== page.originalVersion;
        verdicts.push({ id: page.id, wasCopy: page.isCopy, isEcho, original: original ?? awaited });
      }
      Object.assign(page, { original: original?.url ?? null, isCopy: (original?.version ?? 0) > 0 });
    }
    if (verdicts.length > 0) await store.copies.settle(verdicts, this.changeId, now);
    await setImmediate();
  }

  /**
   * The page that this one is a copy of. Failing that, one that it may copy but that has not been visited, with version
   * 0.
   */
  async #originalOf(page: Suspect): Promise<Relative | null> {
    if (page.isRoot || page.version === 0 || this.#scope.isContent(page.url)) return null;
    let awaited: Relative | null = null;
    const subjects = page.family === null || page.isTool ? [] : await this.#subjectsOf(page);
    for (const [url, kinship] of [...kinOf(page), ...subjects]) {
      const other = this.#standingFor(url);
      if (!other || other.id === page.id) continue;
      if (other.isQueued) awaited ??= other;
      if (!other.isLive || other.isTool || !titlesAgree(page.title, other.title, kinship)) continue;
      // An edit form holds its page's text, and stays a tool.
      if (page.isTool && kinship !== "canonical") continue;
      const [own, others] = [await this.#contentOf(page), await this.#contentOf(other)];
      if (own && others && repeats(own, others, kinship)) return other;
    }
    return awaited;
  }

  /** The pages that it links to and names, and that are no views themselves. */
  async #subjectsOf(page: Suspect): Promise<[string, Kinship][]> {
    const { store } = this.source;
    const own = await this.#contentOf(page);
    const links = own ? (await store.pages.links(page.id)).slice(0, MOST_LINKS) : [];
    const linked = await store.copies.relatives(links.filter((url) => !readAddress(url, null).hasHash));
    const named = linked.filter(({ title }) => own && mentions(own, title, page.title));
    for (const other of named) if (!this.#known.has(other.url)) this.#known.set(other.url, other);
    return named.map(({ url }) => [url, "view"]);
  }

  /** Through redirects, and from a copy to its original. */
  #standingFor(url: string): Relative | undefined {
    let page = this.#known.get(url);
    for (let hop = 0; page && (page.redirectTo !== null || page.isCopy); hop++) {
      page = hop < MOST_HOPS ? this.#known.get(page.redirectTo ?? page.original ?? "") : undefined;
    }
    return page;
  }

  async #contentOf({ id, url }: Relative): Promise<Substance | undefined> {
    if (this.#contents.has(id)) return this.#contents.get(id);
    const [page] = await this.source.store.pages.pagesById([id], true);
    const substance = page && substanceOf(new PageView(page), { ...this.#extractions.for(url), changeSelector: null });
    if (substance) this.#contents.set(id, substance);
    return substance;
  }
}

function substanceOf(view: PageView, extraction: ExtractionRules): Substance | undefined {
  const { response } = view;
  if (!response) {
    const content = view.pageContent(extraction);
    return content ? { ...content, pictures: null } : undefined;
  }
  // Pages that differ in anything but their furniture are no copies, whatever of them is main content.
  const page = parsePage({ ...response, agent: "" });
  return { ...pageContentOf(response, page, { ...extraction, judge: "regions" }), pictures: page.pictures };
}

/** The pages that a page may be a copy of, the likeliest first. */
function kinOf({ url, canonical, twin, original }: Suspect): [string, Kinship][] {
  const kin: [string | null, Kinship][] = [
    [canonical, "canonical"],
    ...plainerUrls(url).map((plainer): [string, Kinship] => [plainer, "address"]),
    [original, "bytes"],
    [twin, "bytes"],
  ];
  return kin.filter((pair): pair is [string, Kinship] => pair[0] !== null && pair[0] !== url);
}
