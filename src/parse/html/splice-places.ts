// Tells, without reading a page, whether the pieces in which it differs from a stored one can bear on anything read from it.
import { addressOf } from "../content/addresses.js";
import type { Splice } from "../patch.js";
import { isRandom } from "../tokens.js";
import { ATTRIBUTE } from "./syntax/attributes.js";
import { sourceOf } from "./syntax/source.js";
import { RAW } from "./syntax/tags.js";
import { Tokenizer } from "./syntax/tokenizer.js";

/** A run of a page's text that differs, as it was written, and the markup that leads up to it. */
export interface TextSplice {
  before: string;
  after: string;
  place: string;
}

/** Scripts of other types hold data or formulas, which are read. */
const PROGRAM = /^(?:|module|importmap|speculationrules|(?:text|application)\/(?:javascript|json))$/i;
const LOADED = /^(?:stylesheet|(?:module)?preload|prefetch|manifest|[\w -]*icon)$/i;
const TOKEN_META = /csrf|xsrf|token|nonce|request|trace|baggage|session|time|build|version|id$/i;
/** Those of the `data-` attributes that are read: pictures, formulas, languages, tabs and actions. */
const READ_DATA = /src|im(?:g|age)|url|lazy|original|echo|tex|lang|target|method|confirm/;
const ADDRESS = /^(?:href|action)$/;
const REFERENCE = /^(?:id|for|name|aria-(?:controls|labelledby|describedby))$/;
const VALUE_OF = /([^\s"'=/]+)\s*=\s*["']$/;
const NAME_CHARS = 100;
const PLACE_CHARS = 48;

/**
 * The splices that are in the text of `page`. The others are in comments, programs, styles and attributes that nothing
 * reads, or are tokens in links and ids; if any is not, it gives null. With `checksAddresses`, an address counts to the letter.
 */
export function textSplices(page: Buffer, splices: readonly Splice[], checksAddresses: boolean): TextSplice[] | null {
  const source = sourceOf(page.subarray(0, endOfNeed(page, splices)));
  const { chars } = source;
  const tokens = new Tokenizer(source);
  const texts: TextSplice[] = [];
  let done = 0;
  /** Judges the splices that end by `end`. */
  const passes = (end: number, test: (splice: Splice) => boolean): boolean => {
    for (let splice = splices[done]; splice && splice[1] <= end; splice = splices[++done])
      if (!test(splice)) return false;
    return true;
  };
  // What follows a "<" decides whether that opens a tag.
  const isInside = ([start]: Splice): boolean => start >= tokens.start && chars[start - 1] !== "<";
  const isText = (splice: Splice): boolean => {
    const [start, end, text] = splice;
    const [before, after] = [page.toString("utf8", start, end), Buffer.from(text, "latin1").toString()];
    texts.push({ before, after, place: chars.slice(Math.max(0, start - PLACE_CHARS), start) });
    return isInside(splice);
  };
  const isInComment = ([start, end, text]: Splice): boolean =>
    chars.startsWith("<!--", tokens.start) &&
    start > tokens.start &&
    edgesOf(chars.slice(start, end)) === edgesOf(text);
  const isInIdleValue = ([start, end, text]: Splice): boolean => {
    const [, name] = VALUE_OF.exec(chars.slice(Math.max(tokens.start, start - NAME_CHARS), start)) ?? [];
    if (name === undefined) return false;
    const lower = name.toLowerCase();
    return (
      isIdle(tokens, lower, checksAddresses) ||
      (tokens.tag.name !== "link" && differsByToken(lower, chars.slice(start, end), text, checksAddresses))
    );
  };

  while (done < splices.length) {
    const token = tokens.next(false);
    if (token === "end" || token === "cdata") return null;
    // A run of text that was empty is in no token.
    if (!passes(tokens.start, (splice) => splice[0] === tokens.start && isText(splice))) return null;
    const isOfTag = token === "start-tag" ? isInIdleValue : () => false;
    if (token === "text") {
      if (!passes(tokens.end, isText)) return null;
    } else if (!passes(tokens.end - 1, token === "ignored" ? isInComment : isOfTag)) return null;
    if (token !== "start-tag" || !(tokens.tag.flags & RAW)) continue;
    // In SVG that closes it, and in HTML it does not.
    if (tokens.attributes.selfClosing) return null;
    const { name } = tokens.tag;
    const isUnread = name === "style" || (name === "script" && isProgram(tokens));
    tokens.readRawText();
    if (!passes(tokens.end, (splice) => isUnread && isInside(splice))) return null;
  }
  return texts;
}

/** Past the tag that follows the last splice, so that a token in the head costs only the head. */
function endOfNeed(page: Buffer, splices: readonly Splice[]): number {
  const last = splices.at(-1)?.[1] ?? 0;
  const tagEnd = page.indexOf("\n<", last);
  return tagEnd < 0 ? page.length : tagEnd + 1;
}

/** The dashes by which a comment starts and ends. */
function edgesOf(text: string): string {
  return `${text.slice(0, 5).replace(/[^!-].*/s, "")} ${text.slice(-3).replace(/.*[^!-]/s, "")}`;
}

function isProgram({ attributes }: Tokenizer): boolean {
  return PROGRAM.test(attributes.raw(ATTRIBUTE.type)?.trim() ?? "");
}

function isIdle({ tag, attributes }: Tokenizer, name: string, checksAddresses: boolean): boolean {
  if (name === "nonce" || name === "integrity") return true;
  if (name.startsWith("data-")) return !READ_DATA.test(name);
  switch (tag.name) {
    case "input":
      return name === "value" && attributes.raw(ATTRIBUTE.type)?.toLowerCase() === "hidden";
    case "meta":
      return name === "content" && TOKEN_META.test(attributes.raw(ATTRIBUTE.name) ?? "");
    case "script":
      return name === "src" && !checksAddresses;
    case "link":
      return name === "href" && !checksAddresses && LOADED.test(attributes.raw(ATTRIBUTE.rel) ?? "");
    default:
      return false;
  }
}

function differsByToken(name: string, before: string, after: string, checksAddresses: boolean): boolean {
  const plain = (text: string): string => text.replace(/[a-z\d]{8,}/gi, (run) => (isRandom(run) ? "0" : run));
  if (REFERENCE.test(name)) return plain(before) === plain(after);
  if (!ADDRESS.test(name) || checksAddresses) return false;
  const [was, is] = [before, after].map((written) => {
    const address = addressOf(written.replaceAll("&amp;", "&"), "http://host/", false);
    return `${address ?? written}#${plain(written.split("#")[1] ?? "")}`;
  });
  return was === is;
}
