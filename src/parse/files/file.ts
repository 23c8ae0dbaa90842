import { isUtf8 } from "node:buffer";
import type { HTMLElement } from "node-html-parser";
import type { Headers } from "../../model/page.js";
import type { FieldRule } from "../../model/settings.js";
import type { MainContent } from "../content/content.js";
import type { PageContent, Response } from "../content/page-content.js";
import { headingsIn, targetsIn } from "../content/targets.js";
import { buildTree } from "../content/tree-builder.js";
import { Element, find, isHeading, linesIn, prune } from "../content/tree.js";
import { detach } from "../detach.js";
import { declaredEncoding, decodeAs, xmlEncoding } from "../encodings.js";
import { FieldReader, type FieldSource } from "../fields/fields.js";
import { parseDocument, parseXmlDocument } from "../html/document.js";
import { sourceOf } from "../html/syntax/source.js";
import { contentType, declaredType, sniffType } from "../http/media-type.js";
import { fenced } from "../markdown/fences.js";
import { evidentEncoding } from "../text-file.js";
import { type FileFormat, formatOf, pathOf } from "./format.js";
import { type Json, jsonLines, parseJson, valueLines } from "./json.js";
import { type MarkdownFile, markdownParser, splitMarkdown } from "./markdown.js";
import { markdownTable, rowsOf } from "./table.js";
import { escaped, xmlLines, xmlTitle } from "./xml.js";

const HEAD_BYTES = 1024;
const TITLE_CHARS = 200;
const UNSEEN = /^(?:title|meta|script|template|iframe|textarea|select)$/;
const UNDERLINE = /^[=*#~-]{3,}$/;

/** Null unless the response is a file that is read as text. */
export function fileOf(response: Response): TextFile | null {
  const { url, headers, bytes } = response;
  const format = formatOf(declaredType(headers) ?? sniffType(bytes), url);
  return format === null || isBinary(bytes) ? null : new TextFile(response, format);
}

/** Many servers call whatever they do not know `text/plain`. */
function isBinary(bytes: Uint8Array): boolean {
  const head = bytes.subarray(0, HEAD_BYTES);
  return evidentEncoding(head) === null && (head.includes(0) || sniffType(head) === "application/pdf");
}

/** A text, Markdown, JSON, CSV or XML file. Each part is made when it is first asked for. */
export class TextFile implements FieldSource {
  #text: string | undefined;
  #json: { value: Json | undefined } | undefined;
  #markdown: (MarkdownFile & { html: string }) | undefined;
  #tree: Element | undefined;

  constructor(
    readonly response: Response,
    readonly format: FileFormat,
  ) {}

  /** Decoded, and otherwise as it came. */
  get body(): string {
    const { bytes, headers } = this.response;
    return decodeAs(encodingOf(bytes, headers, this.format), bytes);
  }

  /** As it was written, but with line feeds for line ends, and none at its end. */
  get text(): string {
    return (this.#text ??= this.body.replace(/\r\n?/g, "\n").replaceAll("\0", "").trimEnd());
  }

  /** What it calls itself, or else the name of the file. */
  get title(): string | null {
    return oneLine(this.#ownTitle()) ?? oneLine(fileNameOf(this.response.url));
  }

  get description(): string | null {
    return oneLine(this.format === "markdown" ? this.markdown.matter.get("description") : null, 1000);
  }

  /** It is not what its type says, as when an error has cut it short or taken its place. */
  get isMalformed(): boolean {
    if (this.format === "json") return this.json() === undefined;
    const isPage = /^\s*<(?:!doctype\s+html|html)[\s>]/i.test(this.text);
    return isPage || (this.format === "xml" && !(/^\s*</.test(this.text) && this.text.endsWith(">")));
  }

  get markdown(): MarkdownFile & { html: string } {
    if (this.#markdown) return this.#markdown;
    const file = splitMarkdown(this.text);
    return (this.#markdown = { ...file, html: markdownParser().render(file.source) });
  }

  /** Plain text counts too, since many servers send JSON as that. */
  json(): Json | undefined {
    const mayBeJson = this.format === "json" || (this.format === "text" && /^\s*[[{]/.test(this.text));
    return (this.#json ??= { value: mayBeJson ? parseJson(this.text) : undefined }).value;
  }

  /** A new tree for selectors: the elements of XML, Markdown as HTML, or CSV as a table with `th` in its first row. */
  document(): HTMLElement | null {
    const { format } = this;
    if (format === "xml") return parseXmlDocument(this.text);
    if (format === "markdown") return parseDocument(this.markdown.html);
    const rows = format === "csv" || format === "tsv" ? rowsOf(this.text, format === "tsv") : null;
    const cellsOf = (cells: string[], at: number): string =>
      `${at === 0 ? "<thead>" : at === 1 ? "<tbody>" : ""}<tr>${cells.map((cell) => (at ? "<td>" : "<th>") + escaped(cell)).join("")}`;
    return rows && parseDocument(`<table>${rows.map(cellsOf).join("")}</table>`);
  }

  /** All of a file is content. */
  mainContent(): MainContent {
    const { format, response } = this;
    const content = { heading: null, base: response.url };
    if (format === "markdown") return { ...content, root: this.#markdownTree(), markdown: this.markdown.source };
    const language = this.json() !== undefined ? "json" : format === "json" ? "text" : format;
    const text = language === "json" || language === "xml" ? this.#lines().join("\n") : this.text;
    const table = format === "csv" || format === "tsv" ? markdownTable(text, format === "tsv") : null;
    const root = new Element("body").append(new Element("pre").append(text));
    return { ...content, root, markdown: table ?? (text && fenced(text, language)) };
  }

  pageContent(rules: readonly FieldRule[]): PageContent {
    const lines = this.#lines();
    const fields = rules.length === 0 ? null : JSON.stringify(new FieldReader(this).fields(rules));
    const read = { text: lines, title: this.title, main: lines, fields };
    if (this.format === "markdown") {
      const content = this.mainContent();
      return { ...read, targets: targetsIn(content), headings: headingsIn(content) };
    }
    const json = this.json();
    return { ...read, main: json === undefined ? lines : valueLines(json), source: "data" };
  }

  /** None is blank. */
  #lines(): string[] {
    const json = this.json();
    if (json !== undefined) return jsonLines(json);
    if (this.format === "xml") return xmlLines(this.text);
    return linesIn(this.format === "markdown" ? this.#markdownTree() : new Element("pre").append(this.text));
  }

  #markdownTree(): Element {
    if (this.#tree) return this.#tree;
    this.#tree = buildTree(sourceOf(this.markdown.html), false);
    prune(this.#tree, ({ name }) => UNSEEN.test(name));
    return this.#tree;
  }

  #ownTitle(): string | null | undefined {
    const json = this.json();
    if (json !== undefined) {
      const names = json instanceof Map ? [json.get("title"), json.get("name")] : [];
      return names.find((name) => typeof name === "string");
    }
    if (this.format === "xml") return xmlTitle(this.text);
    if (this.format === "markdown") {
      const tree = this.#markdownTree();
      // A lesser heading further down names only its own section.
      const first = find(tree, () => true);
      const heading = find(tree, (element) => element.name === "h1" || (element === first && isHeading(element)));
      return this.markdown.matter.get("title") || (heading && linesIn(heading).join(" "));
    }
    // A first line that stands by itself, with more below.
    const [first = "", second] = this.text
      .trimStart()
      .slice(0, 2 * TITLE_CHARS)
      .split("\n", 2);
    const standsAlone = second !== undefined && (second.trim() === "" || UNDERLINE.test(second.trim()));
    return this.format === "text" && standsAlone && first.length <= 100 && /\p{L}/u.test(first)
      ? first.replace(/^#+ /, "")
      : null;
  }
}

function encodingOf(bytes: Uint8Array, headers: Headers, format: FileFormat): string {
  const evident = evidentEncoding(bytes);
  // RFC 8259 gives JSON no charset, and servers add their default to it all the same.
  if (evident !== null || (format === "json" && isUtf8(bytes))) return evident ?? "utf-8";
  const head = format === "xml" ? Buffer.from(bytes.subarray(0, HEAD_BYTES)).toString("latin1").trimStart() : "";
  return (
    declaredEncoding(contentType(headers)?.charset) ?? xmlEncoding(head) ?? (isUtf8(bytes) ? "utf-8" : "windows-1252")
  );
}

function fileNameOf(url: string): string | undefined {
  const name = pathOf(url).split("/").findLast(Boolean);
  try {
    return name && decodeURIComponent(name);
  } catch {
    return name;
  }
}

function oneLine(text: string | null | undefined, most = TITLE_CHARS): string | null {
  const line = text
    ?.trim()
    .slice(0, most)
    .replace(/[\s\p{Cc}\p{Cs}]+/gu, " ")
    .trim();
  return line ? detach(line) : null;
}
