// What the other pages of a site show to be no page's own.
import { crc32 } from "node:zlib";
import { countsOf } from "../../model/group-by.js";
import { shortHash } from "../hash.js";
import type { Block, Outline } from "./judge/outline.js";
import type { Selection } from "./judge/selection.js";
import { PRICE } from "./model/cues.js";
import { isHeading } from "./tree.js";

/** What a site's pages have in common. */
export interface Template {
  /** Differs whenever `blocks` do. */
  digest: string;
  /** The hashes of the blocks that stand on most of them. */
  blocks: ReadonlySet<number>;
}

export const NO_TEMPLATE: Template = { digest: "", blocks: new Set() };

/** So many pages of a site are read. */
export const SAMPLE_PAGES = 12;
export const LEAST_PAGES = 4;
const LEAST_SHARE = 2 / 3;
/** Of a long page, only so many blocks at each end are compared. */
const END_BLOCKS = 150;
/** A shorter stretch is a label such as "Ingredients" or "In stock", which says something of what is beside it. */
const LEAST_STRETCH = 60;
/** A page that would be left with less than this is one of a family of near copies, and keeps what they share. */
const LEAST_OWN = { chars: 200, share: 0.4 };

/** The hashes by which a page is compared with the others of its site. */
export function blockHashes({ blocks }: Outline): number[] {
  const ends = blocks.filter(({ index }) => index < END_BLOCKS || index >= blocks.length - END_BLOCKS);
  return [...new Set(ends.map(({ text }) => crc32(text)))];
}

export function templateOf(pages: readonly (readonly number[])[]): Template {
  const counts = countsOf(pages.flat());
  const least = Math.max(LEAST_PAGES, LEAST_SHARE * pages.length);
  const blocks = [...counts].flatMap(([hash, count]) => (count >= least ? hash : [])).sort((a, b) => a - b);
  return blocks.length === 0 ? NO_TEMPLATE : { digest: shortHash(blocks.join()), blocks: new Set(blocks) };
}

/** Takes the template out of a selection. Code, tables, prices and the headings of a page's own text stay. */
export function withoutTemplate({ blocks }: Outline, kept: Selection, template: Template): Selection {
  const content = blocks.filter(({ index }) => kept[index]);
  const isShared = ({ text, box: { element } }: Block): boolean =>
    template.blocks.has(crc32(text)) &&
    !/^(?:pre|table|h1)$/.test(element.name) &&
    !(text.length < LEAST_STRETCH && PRICE.test(text));
  const charsOf = (some: readonly Block[]): number => some.reduce((sum, { chars }) => sum + chars, 0);
  const dropped: Block[] = [];
  let stretch: Block[] = [];
  const endStretch = (next: Block | undefined): void => {
    for (let last = stretch.at(-1); next && last && introduces(last, next); last = stretch.at(-1)) stretch.pop();
    const text = stretch.filter(({ box }) => !isHeading(box.element));
    const isLinks =
      text.length > 0 && text.every(({ linkChars, buttonChars, chars }) => 2 * (linkChars + buttonChars) > chars);
    if (isLinks || charsOf(text) >= LEAST_STRETCH) for (const block of stretch) dropped.push(block);
    stretch = [];
  };
  for (const block of content) {
    if (!isShared(block)) endStretch(block);
    else {
      if (isHeading(block.box.element) && stretch.some(({ box }) => !isHeading(box.element))) endStretch(undefined);
      stretch.push(block);
    }
  }
  endStretch(undefined);
  const all = charsOf(content);
  if (all - charsOf(dropped) < Math.min(LEAST_OWN.chars, LEAST_OWN.share * all)) return kept;
  const own = kept.slice();
  for (const { index } of dropped) own[index] = 0;
  return own;
}

function introduces({ box: { element }, text }: Block, next: Block): boolean {
  if (isHeading(element)) return !isHeading(next.box.element) || next.box.element.name > element.name;
  return /^(?:dt|summary|th)$/.test(element.name) || text.endsWith(":");
}
