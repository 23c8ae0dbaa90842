// Reads the changes that an ignore rule can quiet: `changed` and `sitewide`.
import { UsageError } from "../../model/errors.js";
import type { LineEdits } from "../../model/page.js";
import { ignoresLine } from "../../policy/change/ignored-text.js";
import type { PageExtraction } from "../../policy/extraction-rules.js";
import type { StoredChange } from "../../store/history.js";
import type { Store } from "../../store/store.js";
import type { Versions } from "../changes/compared.js";
import { pagesAt } from "../stored-pages.js";

export const EDIT_KINDS = ["changed", "sitewide"] as const;
export const CHANGES_PER_PAGE = 20;
/** Of a large page fewer changes are tried, but never fewer than `LEAST_TRIED`. */
const BYTES_PER_PAGE = 2_000_000;
const LEAST_TRIED = 3;

export async function editWithId({ history }: Store, id: number): Promise<StoredChange> {
  const range = { afterId: id - 1, beforeId: id + 1, limit: 1, kinds: EDIT_KINDS };
  const [change] = Number.isSafeInteger(id) ? await history.changes(range) : [];
  if (change) return change;
  throw new UsageError(
    `there is no change ${id} of the kind changed or sitewide, which are all that a rule can quiet.`,
  );
}

/** The lines of a `sitewide` change that no text among the rules ignores. */
export function sitewideEdits({ detail: { lines } }: StoredChange, { ignoreText }: PageExtraction): LineEdits {
  const ignores = ignoresLine(ignoreText);
  const counted = (some: readonly string[] = []): string[] => some.filter((line) => !ignores(line));
  return { removed: counted(lines?.removed), added: counted(lines?.added) };
}

/** Null if the page has been forgotten, or has handed its record over. */
export async function versionsOf(store: Store, change: StoredChange): Promise<Versions | null> {
  const { pageId, formerVersion, version } = change;
  const keys = [
    { pageId, number: formerVersion, isLatest: true },
    { pageId, number: version },
  ];
  const pages = [];
  for await (const each of pagesAt(store, keys, true)) pages.push(each);
  const [before, after] = pages;
  return before && after ? { change, before, after } : null;
}

/** A page's latest changes, newest first. */
export async function latestVersions(store: Store, pageId: number): Promise<Versions[]> {
  const range = { afterId: 0, beforeId: Number.POSITIVE_INFINITY, limit: CHANGES_PER_PAGE, newestFirst: true };
  const all: Versions[] = [];
  let bytes = 0;
  for (const change of await store.history.changes({ ...range, pageId, kinds: ["changed"] })) {
    const versions = await versionsOf(store, change);
    if (versions) all.push(versions);
    bytes += versions?.after.content?.body?.size ?? 0;
    if (bytes > BYTES_PER_PAGE && all.length >= LEAST_TRIED) break;
  }
  return all;
}
