import { linesIn, type Node } from "../../content/tree.js";
import { type Anchor, anchorOf, startsSection } from "../blocks/anchors.js";
import type { Block, Definition, Heading, Term } from "../blocks/block.js";
import { around } from "../blocks/shapes.js";

/** A part of a page: what comes before its first heading, or a heading or a term with what is said under it. */
export interface Section {
  start: Heading | Term | null;
  title: string;
  anchor: Anchor | null;
  parent: Section | null;
  /** Its own blocks, without those of its subsections. */
  blocks: Block[];
  /** For a term that shares its definition, the section of the last term, which has that definition. */
  sharesWith: Section | null;
}

interface Outline {
  sections: Section[];
  /** Every block in the page's order, with its section. */
  placed: [Block, Section][];
}

const LONGEST_TITLE = 300;

export function outlineOf(blocks: readonly Block[]): Outline {
  const outliner = new Outliner();
  const lead = outliner.open(null, null);
  outliner.read(blocks, lead);
  return { sections: outliner.sections.filter((section) => section.blocks.length > 0), placed: outliner.placed };
}

/** The titles from the page's first heading down to a section's own. */
export function headingsOf(section: Section | null): string[] {
  return section?.start ? [...headingsOf(section.parent), section.title] : [];
}

export function plainText(nodes: Node[]): string {
  return linesIn(around("p", nodes)).join(" ");
}

class Outliner {
  readonly sections: Section[] = [];
  readonly placed: [Block, Section][] = [];
  readonly #taken = new Set<string>();

  open(start: Heading | Term | null, parent: Section | null): Section {
    const anchor = start && anchorOf(start, this.#taken);
    if (anchor) this.#taken.add(anchor.id);
    const title = start ? titleOf(start) : "";
    const section = { start, title, anchor, parent: parent?.start ? parent : null, blocks: [], sharesWith: null };
    this.sections.push(section);
    return section;
  }

  /** The headings among `blocks` rank only against each other, and all are below `outer`. */
  read(blocks: readonly Block[], outer: Section): void {
    const open: { level: number; section: Section }[] = [];
    const current = (): Section => open.at(-1)?.section ?? outer;
    for (const block of blocks) {
      if (block.kind === "heading" && titleOf(block) !== "") {
        while ((open.at(-1)?.level ?? 0) >= block.level) open.pop();
        open.push({ level: block.level, section: this.open(block, current()) });
      }
      if (block.kind === "definition") this.#definition(block, current());
      else this.#place(block, current());
    }
  }

  #definition({ terms, blocks }: Definition, outer: Section): void {
    const opened = terms.filter(startsSection).map((term) => this.open(term, outer));
    let [section, next] = [opened[0] ?? outer, 0];
    for (const term of terms) {
      if (opened[next]?.start === term) section = opened[next++] ?? section;
      this.#place(term, section);
    }
    for (const other of opened.slice(0, -1)) other.sharesWith = section;
    this.read(blocks, section);
  }

  #place(block: Block, section: Section): void {
    section.blocks.push(block);
    this.placed.push([block, section]);
  }
}

function titleOf({ nodes }: Heading | Term): string {
  const title = plainText(nodes);
  // Every subsection repeats it.
  return title.length > LONGEST_TITLE ? `${title.slice(0, LONGEST_TITLE).replace(/[\ud800-\udbff]$/, "")}…` : title;
}
