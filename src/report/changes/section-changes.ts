import type { MainContent } from "../../parse/content/content.js";
import { type PageSection, sectionsOf } from "../../parse/markdown/markdown.js";
import type { StoredChange } from "../../store/history.js";

/** What an index of sections has to do for a change. */
export interface SectionChanges {
  /** The sections that are new or differ. Null if the version that the change brought was not kept. */
  upserted: PageSection[] | null;
  /** The ids of those that went. Null if that can no longer be told: all the page's go, but for those in `upserted`. */
  deleted: string[] | null;
}

/** Each content is null if that version was not kept. For a page that has gone or moved, `after` is the last that it had. */
export function sectionChanges(
  { kind, url }: Pick<StoredChange, "kind" | "url">,
  before: MainContent | null,
  after: MainContent | null,
): SectionChanges {
  const sections = after && sectionsOf(after, url);
  if (kind === "gone" || kind === "moved") return { upserted: [], deleted: sections?.map(({ id }) => id) ?? null };
  // Of a page that is back, all went when it did.
  if (kind !== "changed") return { upserted: sections, deleted: [] };
  if (!sections || !before) return { upserted: sections, deleted: null };
  const former = new Map(sectionsOf(before, url).map(({ id, hash }) => [id, hash]));
  const upserted = sections.filter(({ id, hash }) => former.get(id) !== hash);
  for (const { id } of sections) former.delete(id);
  return { upserted, deleted: [...former.keys()] };
}
