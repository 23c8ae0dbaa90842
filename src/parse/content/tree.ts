import { BLOCK, TAGS } from "../html/syntax/tags.js";

/** Text is a plain string, with its references decoded and its white space as written. */
export type Node = Element | string;

/** Finds an attribute in a start tag as it was written, which starts at `at`. */
export interface AttributeSource {
  attribute(at: number, name: string): string | undefined;
}

/**
 * An element of the tree that content is judged on. It is made for speed, and has no selectors.
 * The tree is a few hundred levels deep at most, so code may recurse over it. The walks that every element
 * passes through count their way along: `for…of` takes V8 several times as long, both to compile and until it has.
 */
export class Element {
  parent: Element | null = null;
  children: Node[] = [];
  id = "";
  className = "";
  role = "";
  href: string | null = null;
  /** It starts and ends a line. `br` does not count. */
  isBlock: boolean;
  /** A browser does not show it at first, by its own attributes. */
  isHidden = false;
  #given: Map<string, string> | null = null;

  constructor(
    /** In lower case. */
    public name: string,
    private readonly source: AttributeSource | null = null,
    private readonly at = 0,
    flags = TAGS.get(name)?.flags ?? 0,
  ) {
    this.isBlock = (flags & BLOCK) !== 0 && name !== "br";
  }

  /** Any attribute, decoded. It reads the tag again, so the fields above are far quicker. */
  attribute(name: string): string | undefined {
    return this.#given?.get(name) ?? this.source?.attribute(this.at, name);
  }

  setAttribute(name: string, value: string): this {
    (this.#given ??= new Map()).set(name, value);
    return this;
  }

  append(node: Node): this {
    if (typeof node !== "string") node.parent = this;
    // Most elements have one child, and a first `push` makes room for seventeen.
    if (this.children.length === 0) this.children = [node];
    else this.children.push(node);
    return this;
  }

  setChildren(nodes: Node[]): this {
    for (const node of nodes) if (typeof node !== "string") node.parent = this;
    this.children = nodes;
    return this;
  }
}

/** All the text within a node, as written. */
export function textOf(node: Node): string {
  if (typeof node === "string") return node;
  let text = "";
  const { children } = node;
  for (let at = 0; at < children.length; at++) text += textOf(children[at] ?? "");
  return text;
}

/** The first element below `root` that passes the test. */
export function find(root: Element, test: (element: Element) => boolean): Element | null {
  const { children } = root;
  for (let at = 0; at < children.length; at++) {
    const child = children[at] ?? "";
    const found = typeof child === "string" ? null : test(child) ? child : find(child, test);
    if (found) return found;
  }
  return null;
}

/** Every element below `root` that passes the test, in the page's order. */
export function findAll(root: Element, test: (element: Element) => boolean, found: Element[] = []): Element[] {
  const { children } = root;
  for (let at = 0; at < children.length; at++) {
    const child = children[at] ?? "";
    if (typeof child === "string") continue;
    if (test(child)) found.push(child);
    findAll(child, test, found);
  }
  return found;
}

/** Takes out the elements that `isUnwanted` picks, outermost first. */
export function prune(parent: Element, isUnwanted: (element: Element) => boolean): void {
  const { children } = parent;
  let kept = 0;
  for (let at = 0; at < children.length; at++) {
    const node = children[at] ?? "";
    if (typeof node !== "string") {
      if (isUnwanted(node)) continue;
      prune(node, isUnwanted);
    }
    children[kept++] = node;
  }
  if (kept < children.length) children.length = kept;
}

/** Takes these elements out of their parents, with no walk of the tree. Text that a visible block parted stays on two lines. */
export function removeAll(elements: readonly Element[]): void {
  const unwanted = new Set(elements);
  for (const parent of new Set(elements.map((element) => element.parent))) {
    const kept: Node[] = [];
    let [isInLine, isParted] = [false, false];
    for (const node of parent?.children ?? []) {
      const isText = typeof node === "string";
      if (!isText && unwanted.has(node)) isParted ||= node.isBlock && !node.isHidden;
      else if (isText && node.trim() === "") kept.push(node);
      else {
        const isInline = isText || !node.isBlock;
        if (isInLine && isParted && isInline) kept.push(new Element("div"));
        kept.push(node);
        [isInLine, isParted] = [isInline, false];
      }
    }
    parent?.setChildren(kept);
  }
}

export function isHeading({ name }: Pick<Element, "name">): boolean {
  return name.length === 2 && name >= "h1" && name <= "h6";
}

/** Elements that are drawn as boxes within a line, so their words do not run into their neighbours. */
export function isBoxed({ name }: Element): boolean {
  return name === "button" || name === "label" || name === "select";
}

const LOOSE_SPACE = /[\t\n\f\r\u00a0][\t\n\f\r\u00a0 ]*| [\t\n\f\r\u00a0 ]+/g;

/** With each run of white space as one space, and none at the ends. */
export function collapsed(text: string): string {
  return text.replace(LOOSE_SPACE, " ").trim();
}

/** What a reader sees of an element: a line per block, or per line of a `<pre>`. None is blank. */
export function linesIn(root: Element): string[] {
  const lines: string[] = [];
  let run = "";
  const endLine = (isPre: boolean): void => {
    if (run === "") return;
    for (const line of isPre ? run.split(/\r\n?|\n/) : [collapsed(run)]) {
      const whole = isPre ? line.replaceAll("\u00a0", " ").trimEnd() : line;
      if (whole !== "") lines.push(whole);
    }
    run = "";
  };
  const visit = (element: Element, isPre: boolean): void => {
    for (const node of element.children) {
      if (typeof node === "string") run += node;
      else if (node.name === "br") endLine(isPre);
      else if (node.isBlock) {
        const inner = isPre || node.name === "pre";
        endLine(isPre);
        visit(node, inner);
        endLine(inner);
      } else if (isBoxed(node)) {
        run += " ";
        visit(node, isPre);
        run += " ";
      } else visit(node, isPre);
    }
  };
  visit(root, root.name === "pre");
  endLine(root.name === "pre");
  return lines;
}
