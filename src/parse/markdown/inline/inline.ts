import { type Element, find, isBoxed, type Node, textOf } from "../../content/tree.js";
import { type Addresses, destination, type Relink } from "../addresses.js";
import {
  CODE,
  DELETED,
  EMPHASIS,
  ESCAPE,
  FORMULA,
  LINK_END,
  LINK_START,
  type Place,
  STRONG,
  tidied,
  VERBATIM,
} from "./draft.js";
import { finish } from "./escape.js";

/** Bits for what a node is within. None of these can be nested in itself. */
const [IN_EMPHASIS, IN_STRONG, IN_DELETED, IN_LINK, IN_CODE, IN_SCRIPT] = [1, 2, 4, 8, 16, 32];
/** Raised text that means the same on the line: a note's mark, a trade mark or an ordinal's ending. */
const NEEDS_NO_RAISING = /^(?:\[.*\]|\(.*\)|[®™©*†‡°$€£]+|st|nd|rd|th|)$/;

/** Writes the nodes of one paragraph, heading or cell at a time. */
export class InlineWriter {
  #parts: string[] = [];

  constructor(
    private readonly addresses: Addresses,
    private readonly relink?: Relink,
    private readonly picture?: Relink,
  ) {}

  write(nodes: readonly Node[], place: Place, isStrong = false): string {
    const parts = (this.#parts = []);
    const text = isStrong ? wrapped(this.#draft(nodes, IN_STRONG), STRONG) : this.#draft(nodes, 0);
    return finish({ text, parts }, place);
  }

  #draft(nodes: readonly Node[], within: number): string {
    let text = "";
    for (let at = 0; at < nodes.length; at++) {
      const node = nodes[at] ?? "";
      if (typeof node !== "string") text += this.#element(node, within);
      else text += within & IN_CODE ? this.#code(node) : tidied(node);
    }
    return text;
  }

  #element(element: Element, within: number): string {
    const { children } = element;
    switch (element.name) {
      case "span":
        return this.#draft(children, within);
      case "a":
        return this.#link(element, within);
      case "code":
      case "tt":
      case "kbd":
      case "samp":
        return within & IN_CODE || find(element, isMoreThanCode)
          ? this.#draft(children, within | IN_CODE)
          : this.#code(textOf(element));
      case "em":
      case "i":
      case "var":
      case "cite":
      case "dfn":
        return this.#styled(children, within, IN_EMPHASIS, EMPHASIS);
      case "strong":
      case "b":
        return this.#styled(children, within, IN_STRONG, STRONG);
      case "del":
      case "s":
      case "strike":
        return this.#styled(children, within, IN_DELETED, DELETED);
      case "br":
        return "\n";
      case "img":
        return this.#image(element);
      case "math":
        return this.#part(FORMULA, textOf(element));
      case "sup":
      case "sub":
        return this.#script(element, within);
      case "q":
        return `“${this.#draft(children, within)}”`;
      case "rt":
        return `(${this.#draft(children, within)})`;
      default:
        return element.isBlock || isBoxed(element)
          ? ` ${this.#draft(children, within)} `
          : this.#draft(children, within);
    }
  }

  #part(mark: string, part: string): string {
    this.#parts.push(part);
    return mark;
  }

  #styled(nodes: readonly Node[], within: number, bit: number, marks: readonly [string, string]): string {
    return within & (bit | IN_CODE) ? this.#draft(nodes, within) : wrapped(this.#draft(nodes, within | bit), marks);
  }

  #code(written: string): string {
    if (/^[!-~]+$/.test(written)) return this.#part(CODE, written);
    // Spaces that do not break are how a page keeps several in a row.
    const text = tidied(written.replace(/[\t\n\f\r ]{2,}/g, " ").replaceAll("\u00a0", " "));
    const code = text.trim();
    if (code === "") return text;
    return `${text[0] === code[0] ? "" : " "}${this.#part(CODE, code)}${text.at(-1) === code.at(-1) ? "" : " "}`;
  }

  #link({ href, children }: Element, within: number): string {
    const url = href === null || within & IN_LINK ? null : this.addresses.absolute(href);
    if (url === null) return this.#draft(children, within);
    const text = this.#draft(children, within | IN_LINK);
    if (text.trim() === "") return text;
    const target = this.relink?.(url) ?? url;
    if (text === target && text === url && !/[\s<>`|\\]|&#?\w+;/.test(url)) return this.#part(VERBATIM, `<${url}>`);
    this.#parts.push(destination(target));
    return wrapped(withPairedBrackets(text), [LINK_START, LINK_END]);
  }

  #image(image: Element): string {
    const alt = tidied(image.attribute("alt") ?? "").trim();
    const source = image.attribute("src")?.trim();
    const url = source ? this.addresses.absolute(source) : null;
    if (url === null) return "";
    const text = finish({ text: withPairedBrackets(alt), parts: [] }, "heading");
    return this.#part(VERBATIM, `![${text}](${destination(this.picture?.(url) ?? url)})`);
  }

  /** Markdown has no way to raise or lower text, and 10³ is not 103. */
  #script(element: Element, within: number): string {
    const { name, children } = element;
    if (within & IN_SCRIPT || NEEDS_NO_RAISING.test(textOf(element).trim()))
      return this.#draft(children, within | IN_SCRIPT);
    const start = this.#part(VERBATIM, `<${name}>`);
    return start + this.#draft(children, within | IN_SCRIPT) + this.#part(VERBATIM, `</${name}>`);
  }
}

function isMoreThanCode({ name, href }: Element): boolean {
  return href !== null || name === "br" || name === "sup" || name === "math";
}

/** Markup must touch its text, and cannot span paragraphs. */
function wrapped(text: string, [start, end]: readonly [string, string]): string {
  const inner = text.trim();
  if (inner === "") return text;
  const body = inner.includes("\n") ? inner.replace(/\n\s+/g, "\n") : inner;
  if (inner.length === text.length) return start + body + end;
  const at = text.length - text.trimStart().length;
  return text.slice(0, at) + start + body + end + text.slice(at + inner.length);
}

/** A link's text may have brackets as they are if they come in pairs. */
function withPairedBrackets(text: string): string {
  if (!/[[\]]/.test(text) || !/[[\]]/.test(text.replace(/\[[^[\]]*\]/g, ""))) return text;
  return text.replace(/[[\]]/g, `${ESCAPE}$&`);
}
