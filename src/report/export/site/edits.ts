import type { Source } from "../../../parse/html/syntax/source.js";
import type { Span, WrittenTag } from "../../../parse/references/tags.js";

/** What takes the place of a part of a text. */
export interface Edit extends Span {
  text: string;
}

const ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** Fit for HTML and XML, as text or in double quotes. */
export function escapeMarkup(text: string): string {
  return text.replace(/[&<>"]/g, (char) => ESCAPES[char] ?? "");
}

/** It leaves a comment, or the text on either side could join into a tag. */
export function removal({ start, end }: Span): Edit {
  return { start, end, text: "<!---->" };
}

/** An edit within the bounds of an earlier one is left out. */
export function editedText(text: string, edits: readonly Edit[]): string {
  let [result, done] = ["", 0];
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    if (edit.start < done) continue;
    result += text.slice(done, edit.start) + edit.text;
    done = edit.end;
  }
  return result + text.slice(done);
}

/** The same for offsets into bytes, of which all that are not edited stay as they are. */
export function editedSource({ chars }: Source, edits: readonly Edit[]): Buffer {
  const asBytes = (text: string): string => (/[^ -~]/.test(text) ? Buffer.from(text).toString("latin1") : text);
  const encoded = edits.map((edit) => ({ ...edit, text: asBytes(edit.text) }));
  return Buffer.from(editedText(chars, encoded), "latin1");
}

/** A start tag whose attributes are being changed. */
export class TagEditor {
  /** Null removes the attribute. */
  readonly #changes = new Map<string, string | null>();

  constructor(readonly tag: WrittenTag) {}

  get(name: string): string | undefined {
    const changed = this.#changes.get(name);
    return changed === undefined ? this.tag.attributes.get(name)?.value : (changed ?? undefined);
  }

  set(name: string, value: string | null): void {
    if (value === (this.tag.attributes.get(name)?.value ?? null)) this.#changes.delete(name);
    else this.#changes.set(name, value);
  }

  remove(...names: string[]): void {
    for (const name of names) this.set(name, null);
  }

  /** The tag is written anew, since a browser would take up the second of two attributes once the first is gone. */
  edit({ bytes, chars }: Source): Edit | null {
    if (this.#changes.size === 0) return null;
    const { start, end, attributes } = this.tag;
    let text = bytes.toString("utf8", start, start + 1 + chars.slice(start + 1, end).search(/[\t\n\f\r />]/));
    let lastEnd = start;
    for (const [key, written] of attributes) {
      const value = this.#changes.get(key);
      lastEnd = written.end;
      if (value === undefined) text += ` ${quoted(bytes.toString("utf8", written.start, written.end))}`;
      else if (value !== null) text += ` ${key}="${escapeMarkup(value)}"`;
    }
    for (const [key, value] of this.#changes)
      if (value !== null && !attributes.has(key)) text += ` ${key}="${escapeMarkup(value)}"`;
    return { start, end, text: text + (chars[end - 2] === "/" && lastEnd <= end - 2 ? " />" : ">") };
  }
}

/** An attribute that ends with its `=` would take the next one as its value. */
function quoted(attribute: string): string {
  return /^[^=]+=\s*$/.test(attribute) ? `${attribute}""` : attribute;
}
