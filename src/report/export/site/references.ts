// Leads the addresses in a tag into the copy. What is not there is linked to on the live site, and never loaded.
import { groupBy } from "../../../model/group-by.js";
import { type Reference, referencesOf } from "../../../parse/references/html.js";
import { cssUrl, rewriteCss } from "./css.js";
import { escapeMarkup, type TagEditor } from "./edits.js";
import type { Places } from "./places.js";

/** Not a path on the reader's own disk, nor what cannot be parsed and might be taken for one. */
const OTHER_SCHEME = /^(?!file:|filesystem:|https?:)[a-z][a-z\d+.-]+:/i;
const HARMLESS_FRAME = /^\s*(?:about:blank|data:)/i;
/** Style sheets hide an image that has the first of these classes, until a script gives it the second. */
const LAZY_CLASSES = new Map([
  ["lazyload", "lazyloaded"],
  ["lazy", "lazy loaded"],
]);

/** Gives whether the tag had an image that a script was to load, which it now loads itself. */
export function rewriteReferences(editor: TagEditor, places: Places): boolean {
  const references = referencesOf(editor.tag).filter(({ attribute }) => attribute !== null);
  const lazy: [Reference, string][] = [];
  for (const [attribute, all] of groupBy(references, ({ attribute }) => attribute ?? "")) {
    const [first] = all;
    if (!first) continue;
    const value = valueFor(first, all, editor, places);
    editor.set(attribute, first.lazyFor === null ? value : null);
    if (first.lazyFor !== null && value !== null) lazy.push([first, value]);
  }
  for (const [{ lazyFor, syntax }, value] of lazy) {
    const image = syntax === "css" ? value : cssUrl(value);
    if (lazyFor === "style") editor.set("style", `${editor.get("style") ?? ""};background-image:${image}`);
    else if (lazyFor !== null) editor.set(lazyFor, value);
  }
  if (lazy.length === 0) return false;
  // A placeholder in `srcset` would overrule the real image.
  if (lazy.every(([{ lazyFor }]) => lazyFor === "src") && /^\s*data:/i.test(editor.get("srcset") ?? ""))
    editor.remove("srcset");
  editor.set("class", editor.get("class")?.replace(/\S+/g, (name) => LAZY_CLASSES.get(name) ?? name) ?? null);
  return true;
}

/** The attribute's new value, or null if it is to go. */
function valueFor(first: Reference, all: readonly Reference[], editor: TagEditor, places: Places): string | null {
  const { use, address, syntax } = first;
  const value = editor.get(first.attribute ?? "") ?? "";
  if (syntax === "css") return rewriteCss(value, places);
  if (syntax === "srcset") {
    const candidates = all.flatMap(({ address, end }) => {
      const local = places.asset(address);
      const comma = value.indexOf(",", end);
      return local === null ? [] : local + value.slice(end, comma < 0 ? undefined : comma).trimEnd();
    });
    return candidates.join(", ") || null;
  }
  if (editor.tag.name === "track") return places.dataUrl(address);
  if (use === "asset" || use === "beacon") return places.asset(address);
  if (use === "media") return places.asset(address) ?? inCopy(address, places);
  if (use === "frame") return frameFor(address, editor, places);
  if (editor.tag.name === "meta") {
    const local = inCopy(address, places);
    return local && `${Number.parseInt(value, 10) || 0}; url=${local}`;
  }
  const way = places.link(address);
  return way.kind !== "other" ? way.address : OTHER_SCHEME.test(address.trim()) ? address : null;
}

function inCopy(address: string, places: Places): string | null {
  const way = places.link(address);
  return way.kind === "copy" ? way.address : null;
}

/** A frame that is not in the copy shows a link to what it held. */
function frameFor(address: string, editor: TagEditor, places: Places): string | null {
  const way = places.link(address);
  if (way.kind === "other") return HARMLESS_FRAME.test(address) ? address : null;
  if (way.kind === "copy") return way.address;
  const url = escapeMarkup(way.address);
  if (editor.tag.name === "iframe" && editor.get("srcdoc") === undefined)
    editor.set("srcdoc", `<a href="${url}" target="_blank" rel="noreferrer">${url}</a>`);
  return null;
}
