// Opened by a link or in a frame, an SVG file is a document, which could run scripts and reach the network.
import { sourceOf } from "../../../parse/html/syntax/source.js";
import { Tokenizer } from "../../../parse/html/syntax/tokenizer.js";
import { editedSource } from "./edits.js";
import { policyOf } from "./head.js";
import { markupEdits, tagsToRewrite } from "./markup.js";
import type { Places } from "./places.js";

/** One thing before the root element: text, a comment, an instruction, or a declaration up to its end or its subset. */
const PROLOG_PART = /[^<]+|<!--.*?-->|<\?.*?\?>|<![^>"'[]*(?:(?:"[^"]*"|'[^']*')[^>"'[]*){0,9}[>[]/sy;
/** Such as a licence, and the names that Illustrator gives to namespaces. XML and our scanner read these alike. */
const PLAIN_COMMENT = /^<!--[^<>]*-->$/;
const PLAIN_ENTITY = /^<!ENTITY\s+[\w.-]+\s+"[^"<>&%]*"\s*>$/;
/** The ways in which XML can come by a script, or by HTML that loads something. */
const MAY_BE_ACTIVE = /script|xhtml|<!ENTITY|&#|\son[a-z]+\s*=/i;
const POLICY = `<head xmlns="http://www.w3.org/1999/xhtml"><meta http-equiv="Content-Security-Policy" content="${policyOf(false)}"/></head>`;

export function rewriteSvg(text: string, places: Places): Uint8Array {
  const source = sourceOf(withPlainProlog(text));
  const edits = markupEdits(source, tagsToRewrite(source, true), places, { keepsScripts: false });
  if (!MAY_BE_ACTIVE.test(source.chars)) return editedSource(source, edits);
  const tokens = new Tokenizer(source);
  let token = tokens.next(true);
  while (token !== "start-tag" && token !== "end") token = tokens.next(true);
  const hasContent = token === "start-tag" && !tokens.attributes.selfClosing;
  return editedSource(source, hasContent ? [{ start: tokens.end, end: tokens.end, text: POLICY }, ...edits] : edits);
}

/** The rest could name another encoding or an XSLT sheet, hold markup in an entity, or hide the root from our scanner. */
function withPlainProlog(text: string): string {
  const parts: string[] = [];
  let at = (PROLOG_PART.lastIndex = 0);
  for (let match; (match = PROLOG_PART.exec(text)); at = PROLOG_PART.lastIndex) parts.push(match[0]);
  const kept = (pattern: RegExp): string => parts.filter((part) => pattern.test(part)).join("");
  const entities = kept(PLAIN_ENTITY);
  const root = /^<[a-z]/i.test(text.slice(at, at + 2)) ? text.slice(at) : "";
  return kept(PLAIN_COMMENT) + (entities && `<!DOCTYPE svg [${entities}]>`) + root;
}
