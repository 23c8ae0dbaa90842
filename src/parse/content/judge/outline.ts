import { collapsed, type Element, isBoxed, isHeading, linesIn, type Node } from "../tree.js";

/** How much text there is, and of what sort. A character of Chinese, Japanese or Korean counts as three. */
class Amount {
  chars = 0;
  linkChars = 0;
  /** What its blocks have beyond the length of a label, links aside. */
  prose = 0;
  links = 0;
  images = 0;

  add(other: Amount): void {
    this.chars += other.chars;
    this.linkChars += other.linkChars;
    this.prose += other.prose;
    this.links += other.links;
    this.images += other.images;
  }
}

/** An element that is a block or holds one. */
export class Box extends Amount {
  readonly depth: number;
  /** Its blocks are those from `from` up to `to`. */
  to: number;
  /** All its children, in order. */
  readonly parts: (Box | Block)[] = [];

  constructor(
    readonly element: Element,
    readonly parent: Box | null,
    /** Its place among the boxes, of which the outer come first. */
    readonly index: number,
    readonly from: number,
  ) {
    super();
    this.depth = parent ? parent.depth + 1 : 0;
    this.to = from;
  }
}

/** What is judged as one: a run of text between the edges of blocks, a listing of code, or a table of data. */
export class Block extends Amount {
  /** Empty for a run that has only pictures, anchors or white space. Such a run is not among the outline's blocks. */
  text = "";
  buttonChars = 0;
  boldChars = 0;
  codeChars = 0;
  /** Its links that stay on the page. */
  innerLinks = 0;
  /** The first few elements within it. */
  readonly inline: Element[] = [];

  constructor(
    readonly box: Box,
    readonly nodes: Node[],
    /** Its place among the blocks, or that of the next if it has no text. */
    readonly index: number,
  ) {
    super();
  }
}

/** A page as nested boxes and the blocks of text in them. */
export interface Outline {
  root: Box;
  boxes: Box[];
  blocks: Block[];
}

const LABEL_CHARS = 25;
const MOST_INLINE = 4;
const WIDE = /[\u3040-\u9fff\uac00-\ud7af]/g;
const [IN_LINK, IN_BUTTON, IN_BOLD, IN_CODE] = [1, 2, 4, 8];

export function outlineOf(root: Element): Outline {
  const boxes: Box[] = [];
  const blocks: Block[] = [];
  const holders = new Set<Element>();
  markHolders(root, holders);

  const addRun = (box: Box, nodes: Node[], state: number, text?: string): void => {
    const block = new Block(box, nodes, blocks.length);
    const written = nodes.map((node) => measure(node, block, state)).join("");
    block.text = text ?? collapsed(written);
    if (block.text !== "") blocks.push(settled(block, box.element, written));
    box.parts.push(block);
    box.add(block);
  };
  const open = (element: Element, parent: Box | null, outer: number): Box => {
    const box = new Box(element, parent, boxes.length, blocks.length);
    const state = outer | stateOf(element);
    boxes.push(box);
    if (element.href !== null) box.links++;
    if (element.name === "pre" || (element.name === "table" && holdsData(element))) {
      addRun(box, element.children, state, linesIn(element).join("\n"));
    } else {
      let run: Node[] = [];
      for (const node of element.children) {
        if (typeof node === "string" || !(node.isBlock || holders.has(node))) {
          run.push(node);
          continue;
        }
        if (run.length > 0) addRun(box, run, state);
        run = [];
        const inner = open(node, box, state);
        box.parts.push(inner);
        box.add(inner);
      }
      if (run.length > 0) addRun(box, run, state);
    }
    box.to = blocks.length;
    return box;
  };
  return { root: open(root, null, 0), boxes, blocks };
}

/** Finds the inline elements that hold a block. */
function markHolders(element: Element, holders: Set<Element>): boolean {
  let holds = false;
  for (const node of element.children) if (typeof node !== "string" && markHolders(node, holders)) holds = true;
  if (holds && !element.isBlock) holders.add(element);
  return holds || element.isBlock;
}

function stateOf({ name, href, role }: Element): number {
  if (name === "button" || role === "button") return IN_BUTTON;
  if (href !== null) return IN_LINK;
  return name === "b" || name === "strong" ? IN_BOLD : name === "code" || name === "pre" ? IN_CODE : 0;
}

/** Adds a node's amounts to the block, and gives its text. */
function measure(node: Node, block: Block, outer: number): string {
  if (typeof node === "string") {
    const length = outer === 0 ? 0 : node.trim().length;
    if (outer & IN_LINK) block.linkChars += length;
    if (outer & IN_BUTTON) block.buttonChars += length;
    if (outer & IN_BOLD) block.boldChars += length;
    if (outer & IN_CODE) block.codeChars += length;
    return node;
  }
  if (node.name === "img") block.images++;
  else if (node.href !== null) {
    block.links++;
    if (node.href.startsWith("#")) block.innerLinks++;
  }
  if (block.inline.length < MOST_INLINE) block.inline.push(node);
  const state = outer | stateOf(node);
  let text = "";
  for (const child of node.children) text += measure(child, block, state);
  return node.name === "br" || node.isBlock || isBoxed(node) ? ` ${text} ` : text;
}

function settled(block: Block, element: Element, written: string): Block {
  const { length } = block.text;
  block.chars = length + 2 * (written.match(WIDE)?.length ?? 0);
  for (const key of ["linkChars", "buttonChars", "boldChars", "codeChars"] as const)
    block[key] = (Math.min(length, block[key]) * block.chars) / length;
  if (2 * block.linkChars < block.chars && !isHeading(element))
    block.prose = Math.max(0, block.chars - block.linkChars - LABEL_CHARS);
  return block;
}

/** Tells a table of data from one that lays out a page or a thread. */
function holdsData(table: Element): boolean {
  let [rows, headers, blocks, cells] = [0, 0, 0, 0];
  const isFlat = (element: Element): boolean =>
    element.children.every((node) => {
      if (typeof node === "string") return true;
      if (node.name === "tr") rows++;
      else if (node.name === "th") headers++;
      else if (node.name === "td") cells++;
      else if (node.isBlock || node.name === "br") blocks++;
      return node.name !== "table" && node.name !== "h1" && isFlat(node);
    });
  return (
    isFlat(table) && rows > 1 && table.role !== "presentation" && blocks <= (headers > 1 ? 4 : 1.5) * (cells + headers)
  );
}
