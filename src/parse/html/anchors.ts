// What a fragment may name in a page, by "the indicated part of the document" in the HTML standard.
import { unescape } from "node:querystring";
import { ATTRIBUTE } from "./syntax/attributes.js";
import type { Tokenizer } from "./syntax/tokenizer.js";

const DIRECTIVE = ":~:";
/** GitHub and GitLab put this before the ids in what users write, and a script of theirs finds them without it. */
const USER_CONTENT = "user-content-";
/** A route, or state such as `#page=2` or `#q=a&b`, is for a script to read. */
const FOR_SCRIPTS = /^[/!?]|^[\w.-]+=/;
const NOT_A_WORD = /[^\p{L}\p{N}]+/gu;

/** What a page must have for a fragment to lead somewhere. Either will do. */
interface Sought {
  /** Ids or names, of which one is enough. */
  anchors: string[];
  /** As `comparableText` gives them. All must be there. Null if it is no text fragment. */
  texts: string[] | null;
}

/** Adds the anchors of the start tag that the tokenizer is at. They may be slices of the page. */
export function addAnchors({ tag, attributes }: Tokenizer, anchors: string[]): void {
  const id = attributes.get(ATTRIBUTE.id);
  const name = tag.name === "a" ? attributes.get(ATTRIBUTE.name) : undefined;
  if (id) anchors.push(id);
  if (name) anchors.push(name);
}

/** The fragment of an address, without its `#`, and less the white space that a browser drops. */
export function fragmentOf(address: string): string {
  const mark = address.indexOf("#");
  return mark < 0 ? "" : address.slice(mark + 1).replace(/[\t\n\r]|(?<! ) +$/g, "");
}

/** Null if the fragment cannot be broken, whatever the page has. */
export function soughtBy(fragment: string): Sought | null {
  const mark = fragment.indexOf(DIRECTIVE);
  const name = mark < 0 ? fragment : fragment.slice(0, mark);
  const texts = mark < 0 ? null : textsIn(fragment.slice(mark + DIRECTIVE.length));
  if (name === "") return texts && { anchors: [], texts };
  const decoded = name.includes("%") ? unescape(name) : name;
  if (decoded.toLowerCase() === "top" || FOR_SCRIPTS.test(name)) return null;
  // The URL parser escapes some characters, and a browser first looks for the fragment as it then stands.
  const escaped = /[^!#-;=?-_a-~]/.test(name) ? (URL.parse(`#${name}`, "http://host/")?.hash.slice(1) ?? name) : name;
  return { anchors: [escaped, decoded, USER_CONTENT + decoded, USER_CONTENT + decoded.toLowerCase()], texts };
}

/** Letters and digits alone, less case and accents. A browser is stricter, so what this does not find, it will not. */
export function comparableText(text: string): string {
  return text.normalize("NFKD").toUpperCase().toLowerCase().replace(NOT_A_WORD, "").replaceAll("ς", "σ");
}

/** The start and end of each `text=[prefix-,]start[,end][,-suffix]`. */
function textsIn(directives: string): string[] | null {
  const texts = directives
    .split("&")
    .flatMap((directive) => (directive.startsWith("text=") ? directive.slice("text=".length).split(",") : []))
    .filter((term) => !term.startsWith("-") && !term.endsWith("-"))
    .map((term) => comparableText(unescape(term)));
  return texts.length > 0 ? texts : null;
}
