import { SCOPE, SPECIAL, type Tag, TAGS } from "./tags.js";

export type Namespace = "html" | "svg" | "math";

/** An element whose end has not been reached. It knows its nearest ancestors of each kind, so nothing walks the stack. */
export interface OpenElement<State> {
  readonly tag: Tag;
  readonly namespace: Namespace;
  /** Whether its children are read as HTML, as those of SVG's `foreignObject` are. */
  readonly holdsHtml: boolean;
  readonly depth: number;
  /** The depths of the nearest such elements, counting this one. */
  readonly htmlDepth: number;
  readonly scopeDepth: number;
  readonly specialDepth: number;
  /** The same for the special elements that keep a new `li`, `dd` or `dt` from closing an earlier one. */
  readonly itemDepth: number;
  readonly parent: OpenElement<State> | undefined;
  /** The next open element outwards with the same tag. */
  readonly sameTag: OpenElement<State> | undefined;
  /** Its own end tag has been seen. With misnested tags it may still have open descendants. */
  ended: boolean;
  /** Whatever the visitor wants the element's content to inherit. */
  state: State;
}

const NO_ELEMENTS = Array.from({ length: TAGS.size * 2 }, () => undefined);

/** The standard's stack of open elements, with every question answered in constant time. */
export class OpenElements<State> {
  current: OpenElement<State>;
  private readonly innermost: (OpenElement<State> | undefined)[] = NO_ELEMENTS.slice();

  constructor(state: State) {
    this.current = {
      tag: { name: "", id: -1, flags: 0 },
      namespace: "html",
      holdsHtml: true,
      depth: 0,
      htmlDepth: 0,
      scopeDepth: 0,
      specialDepth: 0,
      itemDepth: 0,
      parent: undefined,
      sameTag: undefined,
      ended: false,
      state,
    };
  }

  find(tag: Tag, foreign = false): OpenElement<State> | undefined {
    return this.innermost[slot(tag, foreign)];
  }

  /** The depth of the innermost HTML element with this tag, or 0 if none is open. */
  depthOf(tag: Tag): number {
    return this.find(tag)?.depth ?? 0;
  }

  push(tag: Tag, namespace: Namespace, holdsHtml: boolean): OpenElement<State> {
    const parent = this.current;
    const depth = parent.depth + 1;
    const foreign = namespace !== "html";
    let { flags } = tag;
    if (foreign) flags = holdsHtml || (namespace === "math" && tag.name === "annotation-xml") ? SCOPE | SPECIAL : 0;
    const special = (flags & SPECIAL) !== 0;
    const index = slot(tag, foreign);
    const element: OpenElement<State> = {
      tag,
      namespace,
      holdsHtml,
      depth,
      htmlDepth: foreign ? parent.htmlDepth : depth,
      scopeDepth: flags & SCOPE ? depth : parent.scopeDepth,
      specialDepth: special ? depth : parent.specialDepth,
      itemDepth: special && tag.name !== "div" && tag.name !== "p" && tag.name !== "address" ? depth : parent.itemDepth,
      parent,
      sameTag: this.innermost[index],
      ended: false,
      state: parent.state,
    };
    this.innermost[index] = element;
    this.current = element;
    return element;
  }

  pop(): void {
    const element = this.current;
    if (!element.ended) this.unlist(element);
    this.current = element.parent ?? element;
  }

  /** Marks the innermost element of its tag as ended, so that no later end tag finds it. */
  end(element: OpenElement<State>): void {
    element.ended = true;
    this.unlist(element);
  }

  private unlist(element: OpenElement<State>): void {
    this.innermost[slot(element.tag, element.namespace !== "html")] = element.sameTag;
  }
}

function slot(tag: Tag, foreign: boolean): number {
  return tag.id * 2 + (foreign ? 1 : 0);
}
