// What elements need, beside other addresses, in order to work on a disk and to leave the network alone.
import { isAssetRelation } from "../../../parse/references/html.js";
import type { TagEditor } from "./edits.js";
import type { Places } from "./places.js";

/** Each makes a connection or a request that showing the page does not need. */
const HINT =
  /(?:^|\s)(?:preconnect|dns-prefetch|prefetch|prerender|preload|modulepreload|manifest|compression-dictionary)(?:\s|$)/i;
const STYLESHEET = /(?:^|\s)stylesheet(?:\s|$)/i;
/** The copy has its own encoding and policy. */
const REPLACED_HEADER = /^\s*(?:content-type|content-security-policy.*|x-dns-prefetch-control|set-cookie|link)\s*$/i;
const CLASSIC_SCRIPT = /^\s*(?:(?:text|application)\/(?:x-)?(?:java|ecma|j)script.*)?$/i;
/** Modules cannot be loaded from a disk, and the last asks the browser to fetch pages ahead. */
const OTHER_SCRIPT = /^\s*(?:module|importmap|speculationrules)\s*$/i;

export const ADAPTED_TAGS = new Set(["base", "button", "form", "noscript", "script"]);
/** In XML, a prefix can make any of these an element of HTML. */
export const PREFIXED = /:(?:script|meta|link)$/;

/** Whether the whole tag is to go. It has no content. */
export function isDropped(editor: TagEditor): boolean {
  const { name } = editor.tag;
  if (name === "meta")
    return editor.get("charset") !== undefined || REPLACED_HEADER.test(editor.get("http-equiv") ?? "");
  if (name !== "link") return false;
  // A style sheet that its handler was to switch on, so that it would not hold up the page.
  const handler = editor.get("onload") ?? "";
  if (/\brel\s*=\s*["']stylesheet/.test(handler)) editor.set("rel", "stylesheet");
  const media = /\bmedia\s*=\s*["']([^"']*)/.exec(handler)?.[1];
  if (media !== undefined) editor.set("media", media);
  const rel = editor.get("rel") ?? "";
  if (!STYLESHEET.test(rel)) return HINT.test(rel);
  editor.set("rel", rel.replace(/\S+/g, (word) => (HINT.test(word) ? "" : word)).trim());
  editor.remove("as", "onload", "imagesrcset");
  return false;
}

/** Call it before the addresses are rewritten, so that a script that does not run is not copied. */
export function disableScript(editor: TagEditor, keepsScripts: boolean): boolean {
  const type = editor.get("type") ?? "";
  if (!/(?:^|:)script$/.test(editor.tag.name) || (keepsScripts && CLASSIC_SCRIPT.test(type))) return false;
  if (CLASSIC_SCRIPT.test(type) || OTHER_SCRIPT.test(type)) editor.set("type", "text/plain");
  editor.remove("src", "href", "xlink:href");
  return true;
}

/** Call it once the addresses are rewritten. */
export function adapt(editor: TagEditor, places: Places, keepsScripts: boolean): void {
  const { name, attributes } = editor.tag;
  // A file on a disk passes no CORS check, which `integrity` needs too.
  editor.remove("integrity", "crossorigin", "ping", "attributionsrc");
  if (!keepsScripts) for (const key of attributes.keys()) if (key.startsWith("on")) editor.remove(key);
  const makeLive = (key: string, address = editor.get(key)): void => {
    if (address !== undefined) editor.set(key, places.live(address));
  };
  if (PREFIXED.test(name)) editor.remove("http-equiv", "rel");
  else if (name === "base") editor.remove("href");
  else if (name === "object") editor.remove("codebase", "archive");
  else if (name === "button" || name === "input") makeLive("formaction");
  else if (name === "link" && !isAssetRelation(editor.get("rel") ?? "") && !/next|prev/i.test(editor.get("rel") ?? ""))
    makeLive("href");
  else if (name === "form" && editor.get("method")?.toLowerCase() !== "dialog") {
    const action = editor.get("action") || places.origin.url;
    // A static page answers its form by script, as the search of a manual does.
    const way = keepsScripts && editor.get("action")?.endsWith(".html") ? places.link(action) : null;
    if (way?.kind === "copy") editor.set("action", way.address);
    else if (!/^\s*(?:mailto|javascript):/i.test(action)) makeLive("action", action);
  }
}
