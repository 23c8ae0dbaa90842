import { createRequire } from "node:module";
import type { MarkdownIt } from "markdown-it";

export interface MarkdownFile {
  /** Less its front matter. */
  source: string;
  /** The plain values at the top level of its front matter. */
  matter: Map<string, string>;
}

const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\n(?=[\w"'#-])/;
const ENTRY = /^([\w-]+)[ \t]*[:=](?:[ \t](.*))?$/gm;
/** Named in a sentence, these would take the rest of the file for their content. */
const SWALLOWS_TEXT =
  /^<\/?(?:title|textarea|style|script|xmp|iframe|noembed|noframes|noscript|plaintext|template|svg|select)\b/i;

let renderer: MarkdownIt | undefined;

export function splitMarkdown(text: string): MarkdownFile {
  const [opening, fence] = FRONT_MATTER.exec(text) ?? [];
  const end = opening ? `${text}\n`.indexOf(`\n${fence}\n`) : -1;
  const entries = end < 0 ? [] : Array.from(text.slice(opening?.length, end).matchAll(ENTRY));
  // A file may as well start with a rule.
  if (entries.length === 0) return { source: text, matter: new Map() };
  const matter = new Map(entries.map(([, key = "", value = ""]) => [key.toLowerCase(), unquoted(value.trim())]));
  return { source: text.slice(end + "\n---\n".length).replace(/^\n+/, ""), matter };
}

/** Empty for a value that goes on in later lines. */
function unquoted(value: string): string {
  if (/^[|>][+-]?$/.test(value)) return "";
  if (/^'.*'$/.test(value)) return value.slice(1, -1).replaceAll("''", "'");
  return /^".*"$/.test(value) ? value.slice(1, -1).replace(/\\(["\\])/g, "$1") : value;
}

/** It reads Markdown as GitHub does: with tables, its own HTML, and a link for each bare URL. */
export function markdownParser(): MarkdownIt {
  return (renderer ??= makeRenderer());
}

function makeRenderer(): MarkdownIt {
  const make = createRequire(import.meta.url)("markdown-it") as (options: object) => MarkdownIt;
  const made = make({ html: true, linkify: true });
  made.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
  // An address is to be read as one in a page is, and not escaped in another way first.
  made.normalizeLink = (url) => url;
  made.renderer.rules.html_inline = (tokens, at) => {
    const tag = tokens[at]?.content ?? "";
    return SWALLOWS_TEXT.test(tag) ? made.utils.escapeHtml(tag) : tag;
  };
  return made;
}
