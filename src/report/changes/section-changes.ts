import type { MainContent } from "../../parse/content/content.js";
import { type PageSection, sectionsOf } from "../../parse/markdown/markdown.js";
import type { ChangeQuery, StoredChange } from "../../store/history.js";
import type { Store } from "../../store/store.js";
import type { Recorder } from "../records.js";
import { isAway, type SectionChanges } from "./change.js";

/** Who reads the changes, and so which of them they have had. */
export type Reader = Pick<ChangeQuery, "cursor" | "minor">;

/** `content` is that of the change's own version, or null if that was not kept. */
export async function sectionChanges(
  change: StoredChange,
  content: MainContent | null,
  { store, recorder, reader }: { store: Store; recorder: Recorder; reader: Reader },
): Promise<SectionChanges> {
  const { id, pageId, url, kind } = change;
  // Not always the version before: a reader is not told of the edits that a page has while it is a copy.
  const [last] = await store.history.changes({
    ...reader,
    pageId,
    afterId: 0,
    beforeId: id,
    limit: 1,
    newestFirst: true,
  });
  const own = content && sectionsOf(content, url);
  const sectionsAt = async (number: number): Promise<PageSection[] | null> => {
    if (number === change.version) return own;
    const [page] = await store.history.pagesAt([{ pageId, number }], true);
    const former = page && (await recorder.contentOf(page));
    return former ? sectionsOf(former, url) : null;
  };
  const had = last && !isAway(last) ? await sectionsAt(last.version) : [];
  if (isAway(change)) return { upserted: [], deleted: had?.map((section) => section.id) ?? null };
  if (!own || !had) return { upserted: own, deleted: had?.length === 0 ? [] : null };
  const hashes = new Map(had.map((section) => [section.id, section.hash]));
  const upserted = kind === "changed" ? own.filter((section) => hashes.get(section.id) !== section.hash) : own;
  for (const section of own) hashes.delete(section.id);
  return { upserted, deleted: [...hashes.keys()] };
}
