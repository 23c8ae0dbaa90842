import { splitUrl } from "../../parse/url.js";
import type { StoredPage } from "../../store/pages.js";
import type { IndexEntry, IndexState, SearchIndex } from "../../store/indexes/search-index.js";
import { type KeptTemplate, SiteRules } from "../site-rules.js";
import type { Source } from "../source.js";
import { pagesById } from "../stored-pages.js";
import { PagePool } from "../threads/pool.js";
import type { PageJob } from "../threads/task.js";
import { INDEX_ENTRY } from "./entry.js";

const PAGES_PER_STEP = 2000;
/** Each write leaves a segment of words that has to be merged later, so they are not made small. */
const CHARS_PER_WRITE = 4_000_000;

type OnProgress = (share: number) => void;

/** Brings the index from `from` up to `to`, in steps that outlive a kill. */
export async function catchUp(
  source: Source,
  index: SearchIndex,
  { from, to }: { from: IndexState; to: IndexState },
  onProgress: OnProgress = () => undefined,
): Promise<void> {
  const { history } = source.store;
  const indexer = new Indexer(source, index);
  const state = { ...to, versionId: from.versionId, changeId: from.changeId };
  try {
    // Before any page, so that a kill leaves no page that was judged by other rules than the state names.
    index.setState(state);
    while (state.versionId < to.versionId) {
      const versions = await history.versionsAfter(state.versionId, PAGES_PER_STEP);
      const lastId = versions.at(-1)?.id ?? to.versionId;
      const [done, step] = [state.versionId - from.versionId, Math.min(lastId, to.versionId) - state.versionId];
      await indexer.index(idsOf(versions), (share) =>
        onProgress((done + share * step) / (to.versionId - from.versionId)),
      );
      index.setState(Object.assign(state, { versionId: lastId }));
    }
    while (state.changeId < to.changeId) {
      const query = { afterId: state.changeId, beforeId: to.changeId + 1, limit: PAGES_PER_STEP };
      const changes = await history.changes({ ...query, kinds: ["gone", "moved", "back"] });
      await indexer.index(idsOf(changes), () => undefined);
      index.setState(Object.assign(state, { changeId: changes.at(-1)?.id ?? to.changeId }));
    }
    let stale = index.stalePages(PAGES_PER_STEP);
    for (const all = stale.count; stale.count > 0; stale = index.stalePages(PAGES_PER_STEP)) {
      const { ids, count } = stale;
      await indexer.index(ids, (share) => onProgress(Math.max(0, all - count + share * ids.length) / all));
    }
  } finally {
    await indexer.close();
  }
}

function idsOf(rows: readonly { pageId: number }[]): number[] {
  return [...new Set(rows.map(({ pageId }) => pageId))];
}

class Indexer {
  readonly #pool = new PagePool(INDEX_ENTRY, () => undefined);

  constructor(
    private readonly source: Source,
    private readonly words: SearchIndex,
  ) {}

  /** Indexes these pages anew, and takes out those that have no content now. */
  async index(ids: readonly number[], onProgress: OnProgress): Promise<void> {
    const left = new Set(ids);
    let [unwritten, chars]: [IndexEntry[], number] = [[], 0];
    const write = (gone: Iterable<number>): void => {
      this.words.update([...gone, ...unwritten.map(({ id }) => id)], unwritten);
      [unwritten, chars] = [[], 0];
    };
    onProgress(0);
    for await (const entries of this.#pool.results(this.#jobs(ids))) {
      for (const entry of entries) {
        left.delete(entry.id);
        unwritten.push(entry);
        chars += entry.words?.terms[1].length ?? 0;
      }
      if (chars < CHARS_PER_WRITE) continue;
      write([]);
      onProgress(1 - left.size / ids.length);
    }
    write(left);
  }

  close(): Promise<void> {
    return this.#pool.close();
  }

  async *#jobs(ids: readonly number[]): AsyncGenerator<PageJob[]> {
    for await (const pages of pagesById(this.source.store, ids))
      yield (await this.#withRules(pages)).filter(({ page }) => page.presence === "live");
  }

  /** Only here is a site's template looked at, so one that has no new versions costs a search nothing. */
  async #withRules(pages: readonly StoredPage[]): Promise<PageJob[]> {
    const originOf = ({ url }: StoredPage): string => splitUrl(url).origin;
    const kept = this.words.learned([...new Set(pages.map(originOf))]).map((json) => JSON.parse(json) as KeptTemplate);
    const sites = new SiteRules(this.source, kept);
    const jobs: PageJob[] = [];
    for (const page of pages) jobs.push({ page, rules: await sites.for(page.url) });
    const learned = new Map(sites.learned.map((site) => [site.origin, JSON.stringify(site)]));
    const templates = new Map(jobs.map(({ page, rules }) => [originOf(page), rules.template.digest]));
    this.words.setSites(
      Array.from(templates, ([origin, template]) => ({ origin, template, learned: learned.get(origin) ?? null })),
    );
    return jobs;
  }
}
