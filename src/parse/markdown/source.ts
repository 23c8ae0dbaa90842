// A page that was written in Markdown is kept as it is. This finds its headings and its links.
import type { Token } from "markdown-it";
import { Element } from "../content/tree.js";
import { markdownParser } from "../files/markdown.js";
import { Addresses, destination, type Relink } from "./addresses.js";
import type { Block, Heading } from "./blocks/block.js";

const LINE_END = /\r\n?|\n/;
const ANCHOR = /<[a-z]\w{0,9} (?:[^<>]{0,200} )?(?:id|name)="([^"<]+)"/g;
const LINK =
  /``[^]{1,500}?``|`[^`]*`|\\.|(\]\( ?|^ {0,3}\[[^[\]]+\]:[ \t]*)(<[^<>]*>|(?:[^\s()<>\\]|\([^\s()]*\)){1,2000})(?=[)\s]|$)|(<(?:a|img) (?:[^<>]{0,200} )?(?:href|src)=")([^"<>]*)/gm;

/** A file as its headings and the stretches between them. Headings get the anchors that GitHub would give them. */
export function sourceBlocks(markdown: string): Block[] {
  const lines = markdown.split(LINE_END);
  const tokens = markdownParser().parse(markdown, {});
  const blocks: Block[] = [];
  const slugs = new Map<string, number>();
  let [firstLine, firstToken] = [0, 0];
  const addStretch = (endLine: number, endToken: number): void => {
    const written = lines.slice(firstLine, endLine).join("\n").trimEnd();
    const source = written.slice(written.lastIndexOf("\n", written.length - written.trimStart().length) + 1);
    const text = tokens.slice(firstToken, endToken).map(wordsOf).filter(Boolean).join("\n");
    if (source !== "") blocks.push({ kind: "source", source, text, targets: anchorsIn(source) });
  };
  for (const [at, { type, level, map, tag }] of tokens.entries()) {
    const inline = tokens[at + 1];
    if (type !== "heading_open" || level > 0 || map === null || inline === undefined) continue;
    addStretch(map[0], at);
    blocks.push(headingOf(tag, wordsOf(inline), lines.slice(...map).join("\n"), slugs));
    [firstLine, firstToken] = [map[1], at + 2];
  }
  addStretch(lines.length, tokens.length);
  return blocks;
}

function headingOf(name: string, words: string, source: string, slugs: Map<string, number>): Heading {
  const own = /\{#([^\s{}]+)\}$/.exec(words);
  const title = words.slice(0, own?.index).trim();
  const slug = title
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");
  const repeats = slugs.get(slug) ?? 0;
  slugs.set(slug, repeats + 1);
  const element = Object.assign(new Element(name), { id: own?.[1] ?? (repeats === 0 ? slug : `${slug}-${repeats}`) });
  const targets = [...anchorsIn(source), element];
  return { kind: "heading", level: Number(name[1]), nodes: [title], element, source, targets };
}

function anchorsIn(source: string): Element[] {
  return Array.from(source.matchAll(ANCHOR), ([, id = ""]) => Object.assign(new Element("a"), { id }));
}

function wordsOf({ type, content, children }: Token): string {
  if (type === "inline") return (children ?? []).map(wordsOf).join("").trim();
  if (type === "softbreak" || type === "hardbreak") return " ";
  if (type === "html_inline") return content.startsWith("<br") ? " " : "";
  if (type === "html_block") return content.replace(/<[^<>]*>/g, " ").trim();
  return type === "image" ? "" : type === "fence" || type === "code_block" ? content.trimEnd() : content;
}

/** A file with other addresses in its links. One that `relink` leaves is made absolute, since the file has moved. */
export function relinkedSource(markdown: string, base: string, relink: Relink): string {
  const tokens = markdownParser().parse(markdown, {});
  const inlines = tokens.flatMap(({ children }) => children ?? []);
  // The parser does not say where in a line a link is, but does say which addresses are those of links.
  const linked = new Set(inlines.map((token) => token.attrGet("href") ?? token.attrGet("src")));
  const addresses = new Addresses(base);
  const targetOf = (reference: string): string | undefined => {
    const url = reference.startsWith("#") ? null : addresses.absolute(reference);
    return url === null ? undefined : (relink(url) ?? (URL.canParse(reference) ? undefined : url));
  };
  const replace = (all: string, lead?: string, written?: string, tag?: string, attribute?: string): string => {
    const reference = (written ?? attribute ?? "").replace(/^<(.*)>$/, "$1").replaceAll("&amp;", "&");
    const target = tag !== undefined || (lead !== undefined && linked.has(reference)) ? targetOf(reference) : undefined;
    if (target === undefined) return all;
    return tag === undefined ? lead + destination(target) : tag + target.replaceAll('"', "%22");
  };

  const lines = markdown.split(LINE_END);
  const pieces: string[] = [];
  let done = 0;
  const addText = (end: number): void => {
    if (end <= done) return;
    const paragraphs = lines.slice(done, end).join("\n").split("\n\n");
    pieces.push(paragraphs.map((paragraph) => paragraph.replace(LINK, replace)).join("\n\n"));
  };
  for (const { type, map } of tokens) {
    if ((type !== "fence" && type !== "code_block") || map === null) continue;
    addText(map[0]);
    pieces.push(lines.slice(...map).join("\n"));
    done = map[1];
  }
  addText(lines.length);
  return pieces.join("\n");
}
