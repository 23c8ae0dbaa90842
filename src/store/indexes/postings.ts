import { packIds, unpackIds } from "../sql/link-codec.js";
import type { PageLinks } from "../urls.js";

/** The pages that link to some neighbouring targets, of which `last` is the highest. */
interface Postings {
  last: number;
  data: Uint8Array;
}

/** A row for each link would make a build many times as slow, and a lookup reads one row of each segment. */
const LINKS_PER_ROW = 400;

/** Turns links round. A row has the number of its links, the target of each, and then the page of each. */
export function packPostings(pages: readonly PageLinks[]): Postings[] {
  // One number for each link, which sorts by target and then by page.
  const links = new Float64Array(pages.reduce((sum, { targets }) => sum + targets.length, 0));
  let length = 0;
  pages.forEach(({ targets }, index) => {
    for (const target of targets) links[length++] = target * pages.length + index;
  });
  const rows: Postings[] = [];
  const targets: number[] = [];
  const sources: number[] = [];
  let last = 0;
  const endRow = (): void => {
    rows.push({ last, data: packIds([targets.length].concat(targets.splice(0), sources.splice(0))) });
  };
  for (const link of links.sort()) {
    const target = Math.floor(link / pages.length);
    if (target !== last && targets.length >= LINKS_PER_ROW) endRow();
    last = target;
    targets.push(target);
    sources.push(pages[link - target * pages.length]?.id ?? 0);
  }
  if (targets.length > 0) endRow();
  return rows;
}

/** The pages in one row that link to any of `targets`, which are in order as the row's own are. */
export function postingsIn(data: Uint8Array, targets: Float64Array): number[] {
  const numbers = unpackIds(data);
  const links = numbers[0] ?? 0;
  const pages: number[] = [];
  for (let link = 1, at = 0; link <= links && at < targets.length; ) {
    const ahead = (numbers[link] ?? 0) - (targets[at] ?? 0);
    if (ahead === 0) pages.push(numbers[links + link] ?? 0);
    if (ahead > 0) at++;
    else link++;
  }
  return pages;
}
