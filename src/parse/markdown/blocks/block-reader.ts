import type { MainContent } from "../../content/content.js";
import { Element, isHeading, type Node } from "../../content/tree.js";
import { hasSectionTerm } from "./anchors.js";
import { type Block, type Cell, type Definition, type ListItem, targetsAmong } from "./block.js";
import { isCallout, isLabel, isToggle, isTooMuchForCallout, missingTitle } from "./callouts.js";
import { itemsOf, unfoldedItems } from "./lists.js";
import { around, isBlank, linkBlocks, termNodes, withLabelJoined } from "./shapes.js";
import { cellOf, headerRowsOf, rowGroupsOf, shapeOf } from "./tables.js";

/** Quotes, lists, definitions and tables deeper than this are read as plain blocks, since each level indents every line. */
const MOST_NESTING = 12;
const STYLES = new Set(["b", "strong", "i", "em", "del", "s", "strike"]);

export function readBlocks({ root, heading, captions }: MainContent): Block[] {
  const parts = heading ? [heading, root] : [root];
  return new BlockReader(captions).read(parts, parts.flatMap(wrappersOf));
}

class BlockReader {
  #blocks: Block[] = [];
  /** The inline nodes since the last block. */
  #run: Node[] = [];
  #targets: Element[] = [];
  /** The names of inline elements, such as `b`, that are open around blocks. */
  readonly #styles: string[] = [];
  #isLabel = false;
  #isInLink = false;
  #depth = 0;
  readonly #holdersOfBlocks = new Set<Element>();

  constructor(private readonly captions: MainContent["captions"]) {}

  read(nodes: readonly Node[], wrappers: Element[]): Block[] {
    this.#targets = wrappers;
    const blocks = this.#within(nodes);
    const last = blocks.at(-1);
    if (last) last.targets = [...last.targets, ...this.#targets];
    return blocks;
  }

  /** The blocks of some nodes, apart from those read so far. */
  #within(nodes: readonly Node[]): Block[] {
    const outer = this.#blocks;
    const blocks: Block[] = (this.#blocks = []);
    this.#depth++;
    this.#nodes(nodes);
    this.#endParagraph();
    this.#depth--;
    this.#blocks = outer;
    if (blocks.at(-1)?.kind === "rule") blocks.pop();
    return blocks;
  }

  #nodes(nodes: readonly Node[]): void {
    for (let at = 0; at < nodes.length; at++) {
      const node = nodes[at] ?? "";
      if (typeof node === "string") {
        if (this.#run.length > 0 || !isBlank(node)) this.#run.push(node);
      } else if (node.isBlock || node.role === "heading" || this.#holdsBlock(node)) this.#element(node);
      else this.#run.push(node);
    }
  }

  #holdsBlock(element: Element): boolean {
    if (this.#holdersOfBlocks.size > 0 && this.#holdersOfBlocks.has(element)) return true;
    const { children } = element;
    for (let at = 0; at < children.length; at++) {
      const child = children[at] ?? "";
      if (typeof child === "string" || !(child.isBlock || this.#holdsBlock(child))) continue;
      this.#holdersOfBlocks.add(element);
      return true;
    }
    return false;
  }

  #add(blocks: readonly Block[]): void {
    for (const block of blocks) this.#blocks.push(block);
  }

  #takeTargets(): Element[] {
    const targets = this.#targets;
    this.#targets = [];
    return targets;
  }

  #skip(nodes: readonly Node[]): void {
    targetsAmong(nodes, this.#targets);
  }

  #endParagraph(): void {
    const run = this.#run;
    if (run.length === 0) return;
    this.#run = [];
    // An empty anchor at the end is there for what follows.
    let end = run.length;
    while (end > 0 && isBlank(run[end - 1] ?? "")) end--;
    const after = end < run.length ? run.splice(end) : null;
    if (run.length > 0) {
      const nodes = this.#styles.reduce((inner, name) => [around(name, inner)], run);
      const isStrong = this.#isLabel || isToggle(run);
      this.#blocks.push({ kind: "paragraph", nodes, isStrong, targets: this.#takeTargets() });
    }
    if (after) this.#skip(after);
  }

  #element(element: Element): void {
    this.#endParagraph();
    if (element.id !== "") this.#targets.push(element);
    if (this.#depth <= MOST_NESTING && (element.name === "blockquote" || isCallout(element))) this.#quote(element);
    else this.#shape(element);
  }

  #shape(element: Element): void {
    const { name } = element;
    if (isHeading(element) || element.role === "heading") return this.#heading(element);
    if (name === "pre" || name === "math") {
      if (isBlank(element)) this.#skip(element.children);
      else this.#blocks.push({ kind: name === "pre" ? "code" : "formula", element, targets: this.#takeTargets() });
    } else if (name === "hr") {
      if ((this.#blocks.at(-1)?.kind ?? "rule") !== "rule") this.#blocks.push({ kind: "rule", targets: [] });
    } else if (this.#depth > MOST_NESTING) this.#container(element);
    else if (name === "ul" || name === "ol" || name === "menu") this.#list(element);
    else if (name === "dl") this.#definitions(element);
    else if (name === "table" || name === "tbody" || element.role === "table") this.#table(element);
    else this.#container(element);
  }

  #container(element: Element): void {
    const { name, href, className } = element;
    const start = this.#blocks.length;
    const wasLabel = this.#isLabel;
    const isStyle = !element.isBlock && STYLES.has(name) && !this.#styles.includes(name);
    if (isStyle) this.#styles.push(name);
    const link = name === "a" && !this.#isInLink ? href : null;
    if (link !== null) this.#isInLink = true;
    this.#isLabel ||= isLabel(element);
    this.#nodes(className.includes("footnote") ? withLabelJoined(element.children) : element.children);
    this.#endParagraph();
    const caption = this.captions?.get(element);
    if (caption) this.#element(caption);
    this.#isLabel = wasLabel;
    if (isStyle) this.#styles.pop();
    if (link === null) return;
    this.#isInLink = false;
    linkBlocks(this.#blocks.slice(start), link);
  }

  #heading(element: Element): void {
    const { name, children } = element;
    // A heading whose end tag is missing holds the rest of its section.
    const end = children.findIndex(
      (node, at) => at > 0 && typeof node !== "string" && /^(?:p|pre|table|[uod]l)$/.test(node.name),
    );
    const isCut = end > 0 && !children.slice(0, end).every(isBlank);
    const nodes = isCut ? children.slice(0, end) : children;
    const level = Number(isHeading(element) ? name[1] : element.attribute("aria-level"));
    if (nodes.every((node) => isBlank(node))) this.#skip(nodes);
    else {
      const targets = this.#takeTargets();
      this.#blocks.push({ kind: "heading", level: level >= 1 ? Math.min(level, 6) : 2, nodes, element, targets });
    }
    if (isCut) this.#nodes(children.slice(end));
    this.#endParagraph();
  }

  #quote(element: Element): void {
    const outer = this.#blocks;
    const blocks: Block[] = (this.#blocks = []);
    this.#depth++;
    this.#shape(element);
    this.#depth--;
    this.#blocks = outer;
    const isQuote = element.name === "blockquote";
    // A blockquote around definitions or whole sections only indents them.
    const isOwnQuote = !isQuote && blocks.length === 1 && blocks[0]?.kind === "quote";
    if (blocks.length === 0 || isOwnQuote || (isQuote && blocks.some(hasSectionTerm)) || isTooMuchForCallout(blocks))
      return this.#add(blocks);
    const title = missingTitle(element, blocks);
    if (title !== null) blocks.unshift({ kind: "paragraph", nodes: [title], isStrong: true, targets: [] });
    outer.push({ kind: "quote", blocks, targets: [] });
  }

  #list(list: Element): void {
    const items: ListItem[] = [];
    for (const { number, isDone, nodes } of itemsOf(list)) {
      const blocks = this.#within(nodes);
      if (blocks.length > 0) items.push({ number, isDone, blocks });
    }
    const startsSection = (block: Block): boolean => block.kind === "heading" || hasSectionTerm(block);
    if (items.some(({ blocks }) => blocks.some(startsSection))) this.#add(unfoldedItems(items));
    else if (items.length > 0) this.#blocks.push({ kind: "list", items, targets: [] });
  }

  #definitions({ children }: Element): void {
    let open: Definition | null = null;
    for (const node of children) {
      if (typeof node !== "string" && node.name === "div" && node.children.some(isTerm)) {
        if (node.id !== "") this.#targets.push(node);
        this.#depth++;
        if (this.#depth > MOST_NESTING) this.#container(node);
        else this.#definitions(node);
        this.#depth--;
        open = null;
      } else if (isTerm(node) && !isBlank(node) && !node.children.some((n) => typeof n !== "string" && isHeading(n))) {
        if (open === null || open.blocks.length > 0)
          this.#blocks.push((open = { kind: "definition", terms: [], blocks: [], targets: [] }));
        if (node.id !== "") this.#targets.push(node);
        open.terms.push({ kind: "term", nodes: termNodes(node), element: node, targets: this.#takeTargets() });
      } else if (typeof node !== "string" || node.trim() !== "") {
        if (isTerm(node)) open = null;
        for (const block of this.#within([node])) (open?.blocks ?? this.#blocks).push(block);
      }
    }
  }

  #table(element: Element): void {
    const { groups, others } = rowGroupsOf(element);
    this.#add(this.#within(others));
    const rows: Cell[][] = [];
    let headerRows = 0;
    for (const group of groups) {
      for (const [at, { targets, cells }] of group.rows.entries()) {
        for (const target of targets) this.#targets.push(target);
        rows.push(cells.map((cell) => cellOf(cell, this.#within([cell]), group.rows.length - at)));
      }
      if (group.isHeader && rows.length === group.rows.length) headerRows = rows.length;
    }
    // Some pages put all their rows in the `thead`.
    if (headerRows === 0 || (headerRows === rows.length && headerRows > 1)) headerRows = headerRowsOf(rows);
    this.#add(shapeOf(element, { kind: "table", rows, headerRows, targets: [] }));
  }
}

/** The elements with an id around a part of the page, outermost first. */
function wrappersOf({ parent }: Element): Element[] {
  return parent === null ? [] : parent.id === "" ? wrappersOf(parent) : [...wrappersOf(parent), parent];
}

function isTerm(node: Node): node is Element & { name: "dt" } {
  return node instanceof Element && node.name === "dt";
}
