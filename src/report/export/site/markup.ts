import { unescape } from "node:querystring";
import { type Source, sourceOf } from "../../../parse/html/syntax/source.js";
import type { Tokenizer } from "../../../parse/html/syntax/tokenizer.js";
import { mayRefer } from "../../../parse/references/html.js";
import { type WrittenTag, writtenTags } from "../../../parse/references/tags.js";
import { rewriteCss } from "./css.js";
import { type Edit, editedSource, removal, TagEditor } from "./edits.js";
import { adapt, ADAPTED_TAGS, disableScript, isDropped, PREFIXED } from "./elements.js";
import { fragmentOf, Places } from "./places.js";
import { rewriteReferences } from "./references.js";
import { spriteParts } from "./sprites.js";

interface MarkupOptions {
  keepsScripts: boolean;
  /** How many `srcdoc` frames and sprites it lies within. */
  depth?: number;
}

const DEEPEST = 3;
const HANDLER = /[\s"'/]on[a-z]+\s*=/i;
const HIDDEN = 'aria-hidden="true" style="position:absolute;width:0;height:0;overflow:hidden"';

/** The tags that may have to change. */
export function tagsToRewrite(source: Source, isXml: boolean): WrittenTag[] {
  const refers = mayRefer(source, true);
  const hasHandlers = HANDLER.test(source.chars);
  const wants = (tokens: Tokenizer): boolean =>
    refers(tokens) ||
    ADAPTED_TAGS.has(tokens.tag.name) ||
    PREFIXED.test(tokens.tag.name) ||
    (hasHandlers && HANDLER.test(source.chars.slice(tokens.start, tokens.end)));
  return writtenTags(source, isXml, wants);
}

/** The edits that lead a document's tags into the copy. */
export function markupEdits(
  source: Source,
  tags: readonly WrittenTag[],
  places: Places,
  options: MarkupOptions,
): Edit[] {
  const { keepsScripts, depth = 0 } = options;
  const within = (markup: string, inner: Places): string => {
    const nested = sourceOf(depth < DEEPEST ? markup : "");
    const edits = markupEdits(nested, tagsToRewrite(nested, false), inner, { keepsScripts, depth: depth + 1 });
    return editedSource(nested, edits).toString();
  };
  const edits: Edit[] = [];
  /** By the address of each sprite, the ids that are used. */
  const sprites = new Map<string, Set<string>>();
  let lazyImageEnd = -1;
  for (const [n, tag] of tags.entries()) {
    const editor = new TagEditor(tag);
    if (tag.name === "noscript") {
      if (!keepsScripts) edits.push(...withoutNoscript(source, tag, tags[n + 1], lazyImageEnd));
      continue;
    }
    if (isDropped(editor)) {
      edits.push(removal(tag));
      continue;
    }
    const frame = tag.name === "iframe" ? editor.get("srcdoc") : undefined;
    if (frame !== undefined) editor.set("srcdoc", within(frame, places));
    if (tag.name === "use") useOwnSymbol(editor, places, sprites);
    else if (!disableScript(editor, keepsScripts) && rewriteReferences(editor, places)) lazyImageEnd = tag.end;
    adapt(editor, places, keepsScripts);
    const edit = editor.edit(source);
    if (edit) edits.push(edit);
    const css = tag.css && rewriteCss(tag.css.text, places);
    if (tag.css && css !== null && css !== tag.css.text) edits.push({ ...tag.css, text: css });
  }
  const parts = [...sprites].map(([address, ids]) => {
    const file = places.inlined(address);
    return file ? within(`<svg ${HIDDEN}>${spriteParts(file.bytes, ids)}</svg>`, new Places(places.making, file)) : "";
  });
  const text = parts.join("");
  if (text === "") return edits;
  const end = source.chars.search(/<\/(?:body>\s*<\/html|svg)>\s*$/i);
  const at = end < 0 ? source.chars.length : end;
  return [...edits, { start: at, end: at, text }];
}

/** A browser loads no `use` from another file on a disk, so what it names is taken into the document. */
function useOwnSymbol(editor: TagEditor, places: Places, sprites: Map<string, Set<string>>): void {
  for (const name of ["href", "xlink:href"]) {
    const written = editor.get(name)?.trim();
    if (written === undefined || written.startsWith("#")) continue;
    const [address = "", fragment] = [written.split("#", 1)[0], fragmentOf(written)];
    editor.set(name, fragment || null);
    if (fragment && !places.isOwn(address))
      sprites.set(address, (sprites.get(address) ?? new Set<string>()).add(unescape(fragment.slice(1))));
  }
}

/**
 * A browser shows a `noscript` only if its own settings turn scripts off, so its tags go. Its content goes too if that
 * repeats a lazy image, or would lead away from the page.
 */
function withoutNoscript(source: Source, tag: WrittenTag, next: WrittenTag | undefined, lazyImageEnd: number): Edit[] {
  const { start, endTag } = tag;
  const first = endTag && next && next.start < endTag.start ? next : undefined;
  const followsLazy = lazyImageEnd >= 0 && /^(?:\s|<\/\w+>)*$/.test(source.chars.slice(lazyImageEnd, start));
  const isUnwanted = first?.name === "meta" || (followsLazy && (first?.name === "img" || first?.name === "source"));
  if (endTag && isUnwanted) return [removal({ start, end: endTag.end })];
  return endTag ? [removal(tag), removal(endTag)] : [removal(tag)];
}
