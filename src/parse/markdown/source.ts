import { decodeHTML } from "entities/decode";
import { Element } from "../content/tree.js";
import { Addresses, destination, type Relink } from "./addresses.js";
import type { Block } from "./blocks/block.js";

/** Pages that were written in Markdown are kept as they are. This finds just their headings and their links. */

interface Line {
  text: string;
  /** It is code, front matter or a comment. */
  isLiteral: boolean;
}

const FENCE = /^[ \t>]*(?:(?:[-+*]|\d{1,9}[.)]) +)?(`{3,}(?=[^`]*$)|~{3,})/;
const FRONT_MATTER = /^---\r?\n(?=[\w"'#-]+ ?[:\w])[^]*?\n(?:---|\.\.\.)(?=\r?\n|$)/;
const ATX_HEADING = /^ {0,3}(#{1,6})(?:[ \t]|$)/;
const UNDERLINE = /^ {0,3}(?:=+|-+)\s*$/;
const NO_PARAGRAPH = /^(?: {4}|\t|\s*(?:$|[>|<]|[-+*]\s|\d{1,9}[.)]\s|[-*_=\s]+$))/;
const CODE_OR_LINK =
  /``.{1,500}?``|`[^`]*`|\\.|(\]\( ?)(<[^<>]*>|(?:[^\s()<>\\]|\([^\s()]*\)){1,2000})(?=\)|\s+["'(])/g;
const DEFINITION = /^( {0,3}\[[^\]^][^\]]*\]:[ \t]*)(<[^<>]*>|\S+)(?=\s*$|\s+["'(])/;

function linesOf(markdown: string): Line[] {
  const frontMatter = FRONT_MATTER.exec(markdown)?.[0].split("\n").length ?? 0;
  let fence: string | null = null;
  let [isInComment, isIndented, isInList, wasBlank] = [false, false, false, true];
  return markdown.split("\n").map((text, index) => {
    const marker = FENCE.exec(text)?.[1];
    if (index < frontMatter) return { text, isLiteral: true };
    if (fence !== null) {
      if (marker?.startsWith(fence) && text.replace(/^[ \t>]*/, "").trimEnd() === marker) fence = null;
      return { text, isLiteral: true };
    }
    const isBlank = text.trim() === "";
    if (!isBlank) isIndented = /^(?: {4}|\t)/.test(text) && !isInList && (wasBlank || isIndented);
    if (/^\S/.test(text)) isInList = /^(?:[-+*]|\d{1,9}[.)])\s/.test(text) || (isInList && !wasBlank);
    wasBlank = isBlank;
    isInComment ||= text.startsWith("<!--");
    if (marker !== undefined && !isIndented && !isInComment) fence = marker;
    const isLiteral = fence !== null || isIndented || isInComment;
    if (text.includes("-->")) isInComment = false;
    return { text, isLiteral };
  });
}

/** A file as its headings and the stretches between them. Headings get the anchors that GitHub would give them. */
export function sourceBlocks(markdown: string): Block[] {
  const blocks: Block[] = [];
  const slugs = new Map<string, number>();
  let stretch: string[] = [];
  let paragraph: number | null = 0;
  const endStretch = (): void => {
    const text = stretch.join("\n").trimEnd();
    const source = text.slice(text.lastIndexOf("\n", text.length - text.trimStart().length) + 1);
    const ids = Array.from(source.matchAll(/<a (?:id|name)="([^"<]+)"/g), ([, id = ""]) => id);
    if (source !== "") blocks.push({ kind: "source", source, targets: ids.map((id) => withId("a", id)) });
    stretch = [];
  };
  for (const { text, isLiteral } of linesOf(markdown)) {
    const hashes = isLiteral ? undefined : ATX_HEADING.exec(text)?.[1];
    const above: number = paragraph ?? 0;
    if (hashes === undefined && (isLiteral || above === 0 || !UNDERLINE.test(text))) {
      stretch.push(text);
      // Lines that go on from a list item or a table are no paragraph of their own.
      if (isLiteral || text.trim() === "") paragraph = 0;
      else paragraph = paragraph === null || NO_PARAGRAPH.test(text) ? null : above + 1;
      continue;
    }
    const lines = hashes === undefined ? stretch.splice(-above) : [];
    endStretch();
    paragraph = 0;
    const written = hashes === undefined ? lines.join(" ") : text.trim().slice(hashes.length).replace(/ #+$/, "");
    const { title, id } = headingText(written.trim());
    const slug = title
      .toLowerCase()
      .replace(/[^\p{L}\p{M}\p{N} _-]/gu, "")
      .replaceAll(" ", "-");
    const repeats = slugs.get(slug) ?? 0;
    slugs.set(slug, repeats + 1);
    const level = hashes?.length ?? (text.includes("=") ? 1 : 2);
    const element = withId(`h${level}`, id ?? (repeats === 0 ? slug : `${slug}-${repeats}`));
    const source = [...lines, text].join("\n").trimEnd();
    blocks.push({ kind: "heading", level, nodes: [title], element, source, targets: [element] });
  }
  endStretch();
  return blocks;
}

function withId(name: string, id: string): Element {
  return Object.assign(new Element(name), { id });
}

function headingText(written: string): { title: string; id: string | undefined } {
  const own = /\{#([^\s{}]+)\}$/.exec(written);
  return { title: withoutMarkup(written.slice(0, own?.index)).replace(/\s+/g, " ").trim(), id: own?.[1] };
}

/** The words of some Markdown, without the addresses of its links or its commonest marks. */
export function withoutMarkup(markdown: string): string {
  return markdown.replace(
    /`([^`\n]+)`|\\([!-/:-@[-`{-~])|!?\[([^[\]]*)\]\([^()]*\)|<\/?[a-z][^<>]*>|(?<![\w*])(\*{1,3}|_{1,2})([^\s*_][^*_\n]*)\4(?!\w)|&#?\w+;/g,
    (all: string, code?: string, escaped?: string, link?: string, _mark?: string, emphasised?: string) => {
      const inner = link ?? emphasised;
      return (
        code ?? escaped ?? (inner === undefined ? (all[0] === "&" ? decodeHTML(all) : "") : inner.replace(/[`*]/g, ""))
      );
    },
  );
}

/** A file with other addresses in its links. One that `relink` leaves is made absolute, since the file has moved. */
export function relinkedSource(markdown: string, base: string, relink: Relink): string {
  const replace = (all: string, lead?: string, written?: string): string => {
    if (lead === undefined || written === undefined || written.startsWith("#")) return all;
    const reference = written.replace(/^<(.*)>$/, "$1").replaceAll("&amp;", "&");
    const url = new Addresses(base).absolute(reference);
    const target = url === null ? undefined : (relink(url) ?? (URL.canParse(reference) ? undefined : url));
    return target === undefined ? all : lead + destination(target);
  };
  return linesOf(markdown)
    .map(({ text, isLiteral }) =>
      isLiteral ? text : text.replace(DEFINITION.test(text) ? DEFINITION : CODE_OR_LINK, replace),
    )
    .join("\n");
}
