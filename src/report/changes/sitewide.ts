// A sitewide edit makes no version, so what is known of its lines is in the site's other edits and in one page.
import { groupBy } from "../../model/group-by.js";
import { splitUrl } from "../../parse/url.js";
import type { PageExtraction } from "../../policy/extraction-rules.js";
import type { StoredChange } from "../../store/history.js";
import type { StoredPage } from "../../store/pages.js";
import { batchesOf } from "../../store/paging.js";
import type { Store } from "../../store/store.js";
import { PageView } from "../page-view.js";
import { pagesAt } from "../stored-pages.js";
import { pairLines } from "./pairing.js";

const CHANGES_PER_READ = 500;
const MOST_CHANGES = 20_000;

/** The latest sitewide changes by origin, newest first. */
export async function sitewideByOrigin({ history }: Store): Promise<Map<string, StoredChange[]>> {
  const query = { kinds: ["sitewide"], afterId: 0, newestFirst: true, limit: CHANGES_PER_READ } as const;
  const all: StoredChange[] = [];
  for await (const changes of batchesOf(
    (beforeId) => history.changes({ ...query, beforeId }),
    Number.POSITIVE_INFINITY,
  ))
    if (all.push(...changes) >= MOST_CHANGES) break;
  return groupBy(all, ({ url }) => splitUrl(url).origin);
}

/** Gives the line that stands in a line's place after all of a site's `changes`, which are newest first. */
export function successorsIn(changes: readonly StoredChange[]): (line: string) => string {
  const last = new Map<string, string>();
  for (const { detail } of changes) {
    const pairs = pairLines(detail.lines?.removed ?? [], detail.lines?.added ?? []);
    for (const [old, fresh] of pairs) if (old && fresh) last.set(old, last.get(fresh) ?? fresh);
  }
  return (line) => last.get(line) ?? line;
}

/** The stored responses of the page that a change names, from the versions around its time. */
export async function pagesAround(store: Store, { pageId, at }: StoredChange): Promise<StoredPage[]> {
  const versions = await store.history.versionsOf(pageId);
  const around = [
    ...versions.filter((each) => each.at <= at).slice(-2),
    ...versions.filter((each) => each.at > at).slice(0, 1),
  ];
  const keys = around.flatMap(({ number }) => [false, true].map((isLatest) => ({ pageId, number, isLatest })));
  const pages: StoredPage[] = [];
  for await (const page of pagesAt(store, keys, true)) pages.push(page);
  return pages;
}

/**
 * Picks the lines that `pages` have under `wide` rules and not under `narrow` ones. A line that is in none of their
 * stored responses, as last week's tip is not, goes by its successor.
 */
export function hiddenIn(
  pages: readonly StoredPage[],
  { wide, narrow }: { wide: PageExtraction; narrow: PageExtraction },
  successorOf: (line: string) => string,
): (line: string) => boolean {
  const linesUnder = (rules: PageExtraction): Set<string> =>
    new Set(pages.flatMap((page) => new PageView(page).mainLines(rules)));
  const [counted, left] = [linesUnder(wide), linesUnder(narrow)];
  const successors = new Set([...counted].filter((line) => !left.has(line)).map(successorOf));
  return (line) => !left.has(line) && successors.has(successorOf(line));
}
