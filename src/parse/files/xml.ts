// A tokenizer for XML files, which takes any text and never looks at a DTD. sax takes quadratic time on some damage.
// The sitemaps' reader gives up there, but a file has to be read to its end.
import { decodeHTMLStrict } from "entities/decode";

type XmlToken =
  /** `text` is the tag with its white space made regular. */
  | { kind: "open" | "close" | "empty"; name: string; text: string }
  /** With references resolved. */
  | { kind: "text"; text: string };

const MOST_INDENTS = 16;
const HEAD_CHARS = 64 * 1024;
const OWN_TITLE = /^(?:(?:channel|head|info|metadata)\/)?(?:\w+:)?title$/i;
const NAME = /<(\/?)([\p{L}_:][^\s<>/]*)/uy;
const TAG_PART = /"[^<"]*"|'[^<']*'|[^\s<>"']+|\s+|["']/y;
/** What starts each stretch that is no element, and what ends it. */
const STRETCHES = [
  ["<![CDATA[", "]]>"],
  ["<!--", "-->"],
  ["<?", "?>"],
  ["<!", ">"],
] as const;

/** Comments and declarations are left out, and text that stands together is one token. */
export function* xmlTokens(xml: string): Generator<XmlToken> {
  let [at, text] = [0, ""];
  while (at < xml.length) {
    const start = indexOrEnd(xml, "<", at);
    text += decodeHTMLStrict(xml.slice(at, start));
    const stretch = STRETCHES.find(([opening]) => xml.startsWith(opening, start));
    if (stretch) {
      const [opening, closing] = stretch;
      const end = indexOrEnd(xml, closing, start + opening.length);
      if (closing === "]]>") text += xml.slice(start + opening.length, end);
      at = end + closing.length;
      if (opening === "<!") at += /^\s*\]\s*>/.exec(xml.slice(at, at + 80))?.[0].length ?? 0;
      continue;
    }
    const tag = tagAt(xml, start);
    at = tag?.end ?? start + 1;
    if (tag) {
      if (text !== "") yield { kind: "text", text };
      text = "";
      yield tag.token;
    } else text += xml.slice(start, at);
  }
  if (text !== "") yield { kind: "text", text };
}

function indexOrEnd(text: string, wanted: string, from: number): number {
  const at = text.indexOf(wanted, from);
  return at < 0 ? text.length : at;
}

function tagAt(xml: string, start: number): { token: XmlToken; end: number } | null {
  NAME.lastIndex = start;
  const [head, slash, name = ""] = NAME.exec(xml) ?? [];
  if (head === undefined) return null;
  let [text, end] = [head, (TAG_PART.lastIndex = start + head.length)];
  for (let part = TAG_PART.exec(xml); part; part = TAG_PART.exec(xml)) {
    text += part[0].replace(/\s+/g, " ");
    end = TAG_PART.lastIndex;
  }
  if (xml[end] !== ">") return null;
  const isEmpty = !slash && text.endsWith("/");
  const whole = `${(isEmpty ? text.slice(0, -1) : text).trimEnd()}${isEmpty ? "/>" : ">"}`;
  return { token: { kind: slash ? "close" : isEmpty ? "empty" : "open", name, text: whole }, end: end + 1 };
}

/** A line per element, which is the same however the file was indented. */
export function xmlLines(xml: string): string[] {
  const lines: string[] = [];
  let depth = 0;
  /** The start tag that no other tag has followed yet, and the text since the last tag. */
  let [opening, text]: [string | null, string] = [null, ""];
  const add = (line: string): void => void lines.push("  ".repeat(Math.min(depth, MOST_INDENTS)) + line);
  const flush = (): void => {
    if (opening !== null) {
      add(opening);
      depth++;
    }
    if (text !== "") add(text);
    [opening, text] = [null, ""];
  };
  for (const token of xmlTokens(xml)) {
    if (token.kind === "text") {
      text = escaped(token.text).replace(/\s+/g, " ").trim();
    } else if (token.kind === "close" && opening !== null) {
      add(text === "" ? `${opening.slice(0, -1)}/>` : opening + text + token.text);
      [opening, text] = [null, ""];
    } else {
      flush();
      if (token.kind === "close") depth = Math.max(0, depth - 1);
      if (token.kind === "open") opening = token.text;
      else add(token.text);
    }
  }
  flush();
  return lines;
}

/** The text of a `title` that is the whole file's, as a feed has it, and not that of the first item of a list. */
export function xmlTitle(xml: string): string | null {
  const path: string[] = [];
  for (const token of xmlTokens(xml.slice(0, HEAD_CHARS))) {
    if (token.kind === "open") path.push(token.name);
    else if (token.kind === "close") path.pop();
    else if (token.kind === "text" && path.length <= 3 && OWN_TITLE.test(path.slice(1).join("/"))) return token.text;
  }
  return null;
}

export function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}
