import type { MainContent } from "../content/content.js";
import { linesIn } from "../content/tree.js";
import { shortHash } from "../hash.js";
import { idsNamedBy, type Relink } from "./addresses.js";
import { readBlocks } from "./blocks/block-reader.js";
import { type Block, blocksWithin, idsOf } from "./blocks/block.js";
import { headingsOf, outlineOf, plainText, type Section } from "./sections/outline.js";
import { idsOfSections } from "./sections/section-ids.js";
import { relinkedSource, sourceBlocks } from "./source.js";
import { BlockWriter, type WriterOptions } from "./writer.js";

/** A heading or a defined term, with what the page says under it up to the next. */
export interface PageSection {
  /** Stays the same while the section stays on the page. No other page has it. */
  id: string;
  /** From the page's first heading down to the section's own. Empty for what comes before any heading. */
  headings: string[];
  /** The fragment that leads to it, without `#`. */
  anchor: string | null;
  markdown: string;
  /** Changes when `headings`, `anchor` or `markdown` does. */
  hash: string;
}

export interface TextSection extends Pick<PageSection, "id" | "headings" | "anchor"> {
  /** Its own heading or term. */
  title: string;
  isDefinition: boolean;
  /** A line per block, without the title. */
  text: string;
}

/** A page's content as CommonMark with GitHub's tables. Its links are absolute, but for those that `relink` replaces. */
export function markdownOf(content: MainContent, relink?: Relink, options?: WriterOptions): string {
  const { markdown, base } = content;
  if (markdown !== null) return relink ? relinkedSource(markdown, base, relink) : markdown;
  return new BlockWriter(base, relink, options).write(readBlocks(content));
}

/** `url` is the page's own, which `content.base` need not be. */
export function sectionsOf(content: MainContent, url: string): PageSection[] {
  const writer = new BlockWriter(content.base);
  return identified(content, url).flatMap(([id, section]) => {
    const [headings, anchor, markdown] = [
      headingsOf(section),
      section.anchor?.id ?? null,
      writer.write(section.blocks),
    ];
    const hash = shortHash(JSON.stringify([headings, anchor]) + markdown);
    return markdown === "" ? [] : [{ id, headings, anchor, markdown, hash }];
  });
}

/** The same sections as plain text, which is quicker. */
export function textSectionsOf(content: MainContent, url: string): TextSection[] {
  return identified(content, url).flatMap(([id, section]) => {
    const { start, title, blocks } = section;
    const isWhole = !title.endsWith("…");
    const text = textOfBlocks(blocks.filter((block) => block !== start || !isWhole));
    if (title === "" && text === "") return [];
    const anchor = section.anchor?.id ?? null;
    return [{ id, headings: headingsOf(section), anchor, title, isDefinition: start?.kind === "term", text }];
  });
}

/**
 * The Markdown of the section that a URL's fragment leads into, with its subsections, as a reader who follows the link
 * would read on. Null if the content has no such id.
 */
export function sectionAt(content: MainContent, fragment: string): string | null {
  const { placed } = outlineOf(blocksOf(content));
  const holds = (block: Block, id: string): boolean =>
    idsOf(block).includes(id) || blocksWithin(block).some((inner) => holds(inner, id));
  const [found] = idsNamedBy(fragment).flatMap((id) => placed.find(([block]) => holds(block, id))?.[1] ?? []);
  if (found === undefined) return null;
  const top = found.sharesWith ?? found;
  const isWithin = (section: Section | null): boolean =>
    section !== null && (section === top || section.sharesWith === top || isWithin(section.parent));
  return new BlockWriter(content.base).write(placed.filter(([, section]) => isWithin(section)).map(([block]) => block));
}

function blocksOf(content: MainContent): Block[] {
  return content.markdown === null ? readBlocks(content) : sourceBlocks(content.markdown);
}

function identified(content: MainContent, url: string): [id: string, section: Section][] {
  const { sections } = outlineOf(blocksOf(content));
  const ids = idsOfSections(sections, url);
  return sections.map((section, index) => [ids[index] ?? "", section]);
}

function textOfBlocks(blocks: readonly Block[]): string {
  const texts = blocks.map((block) => {
    if ("nodes" in block) return plainText(block.nodes);
    if ("element" in block) return linesIn(block.element).join("\n");
    return block.kind === "source" ? block.text : textOfBlocks(blocksWithin(block));
  });
  return texts.filter((text) => text !== "").join("\n");
}
