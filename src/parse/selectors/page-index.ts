import type { HTMLElement, Node } from "node-html-parser";

const ELEMENT_NODE = 1;

/** Stands for no element. */
export const NONE = -1;

export function isElement(node: Node): node is HTMLElement {
  return Number(node.nodeType) === ELEMENT_NODE;
}

/** A byte for each element, by its number: 1 if it is in the set. */
export type Marks = Uint8Array;

/** The elements of a tree, numbered in the page's order, with each one's neighbours. It is void once the tree changes. */
export class PageIndex {
  readonly elements: HTMLElement[] = [];
  readonly parents: number[] = [];
  /** The sibling element before each. */
  readonly previous: number[] = [];
  /** The number after each one's last descendant. */
  readonly ends: number[] = [];

  constructor(readonly root: HTMLElement) {
    this.#add(root, NONE, NONE);
  }

  get size(): number {
    return this.elements.length;
  }

  /** The numbers of some elements, which must be in the page's order. */
  numbersOf(elements: readonly HTMLElement[]): number[] {
    let at = 0;
    return elements.map((element) => (at = this.elements.indexOf(element, at)));
  }

  /** The elements whose text, once `fold` has had it, holds `wanted`. The page's text is searched once for all of them. */
  containing(wanted: string, fold: (text: string) => string): Marks {
    const [starts, ends]: [number[], number[]] = [[], []];
    let text = "";
    const read = (element: HTMLElement): void => {
      const at = starts.push(text.length) - 1;
      ends.push(0);
      if (nameOf(element) === "br") text += "\n";
      for (const node of element.childNodes) {
        if (isElement(node)) read(node);
        else text += fold(node.text);
      }
      ends[at] = text.length;
    };
    read(this.root);
    const needle = fold(wanted);
    let found = text.indexOf(needle);
    return Uint8Array.from(starts, (start, at) => {
      if (found >= 0 && found < start) found = text.indexOf(needle, start);
      return Number(found >= 0 && found + needle.length <= (ends[at] ?? 0));
    });
  }

  #add(element: HTMLElement, parent: number, previous: number): number {
    const at = this.elements.push(element) - 1;
    this.parents.push(parent);
    this.previous.push(previous);
    this.ends.push(0);
    let last = NONE;
    for (const node of element.childNodes) if (isElement(node)) last = this.#add(node, at, last);
    this.ends[at] = this.elements.length;
    return at;
  }
}

/** The root of a document has none. */
export function nameOf(element: HTMLElement): string {
  return (element.rawTagName as string | null)?.toLowerCase() ?? "";
}
