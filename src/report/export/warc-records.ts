// What goes into a WARC file.
import type { StoredFile } from "../../model/file.js";
import type { Headers } from "../../model/page.js";
import type { WantedFile } from "../../store/files.js";
import { batchesOf } from "../../store/paging.js";
import type { Store } from "../../store/store.js";
import { checkFilter, type PageFilter } from "../filter.js";
import { PageView } from "../page-view.js";
import type { Source } from "../source.js";
import { storedPages } from "../stored-pages.js";
import type { WarcResponse } from "./warc.js";

const PER_READ = 1000;

/** Each page's stored response and each redirect, and then the stored files. A page whose body was not kept has none. */
export async function* warcResponses(source: Source, filter: PageFilter): AsyncGenerator<WarcResponse> {
  const { store, now } = source;
  const hasFiles = (await store.files.wanted(0, 1)).length > 0;
  /** The pages that pass the filter, and the record of each, which its file need not repeat. */
  const pages = new Map<number, "redirect" | "body" | null>();
  for await (const page of storedPages(source, filter, true)) {
    const { url, content, redirectTo, status } = page;
    const stored = new PageView(page).stored;
    const isRedirect = redirectTo !== null && status !== null;
    if (hasFiles) pages.set(page.id, isRedirect ? "redirect" : stored ? "body" : null);
    if (isRedirect)
      yield { url, at: page.lastCrawledAt, status, headers: { location: redirectTo }, size: 0, read: () => [] };
    else if (stored && content) {
      const { headers, bytes } = stored;
      yield { url, at: content.fetchedAt, status: 200, headers, size: bytes.length, read: () => [bytes] };
    }
  }
  if (!hasFiles) return;

  const isNarrowed = filter.since !== undefined || [filter.include ?? [], filter.exclude ?? []].flat().length > 0;
  const used = isNarrowed ? await usedBy(store, pages) : null;
  const { matches: isNotExcluded } = checkFilter({ exclude: filter.exclude }, now);
  for await (const files of batchesOf((afterId) => store.files.list(afterId, PER_READ))) {
    for (const file of files) {
      const isRepeat = pages.get(file.id) === (file.bytes ? "body" : "redirect");
      if (isRepeat || used?.has(file.id) === false || !isNotExcluded(file.url)) continue;
      for (const version of filter.history ? await store.files.versionsOf(file.id) : [file])
        yield responseOf(store, version);
    }
  }
}

function responseOf({ files }: Store, { url, at, status, headers, bytes }: StoredFile): WarcResponse {
  const read = () => (bytes ? files.read(bytes) : []);
  return { url, at, status, headers: JSON.parse(headers) as Headers, size: bytes?.size ?? 0, read };
}

/** The files that these pages are, load or link to, wherever those lie. */
async function usedBy({ files }: Store, pages: ReadonlyMap<number, unknown>): Promise<Set<number>> {
  const known = new Map<number, WantedFile["loads"]>();
  for await (const some of batchesOf((afterId) => files.wanted(afterId, PER_READ)))
    for (const { id, loads } of some) known.set(id, loads);
  const used = new Set([...known.keys()].filter((id) => pages.has(id)));
  for await (const some of batchesOf((afterId) => files.users(afterId, PER_READ))) {
    for (const { id, links, loads } of some)
      for (const target of pages.has(id) ? [...links, ...loads] : []) if (known.has(target)) used.add(target);
  }
  // The loop goes on to the ids that it adds.
  for (const id of used) for (const next of known.get(id) ?? []) used.add(next);
  return used;
}
