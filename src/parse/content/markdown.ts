import type { HTMLElement } from "node-html-parser";
import { isElement, linesOf } from "../html/selectors.js";
import { type MainContent, mainContentOf } from "./main-content.js";
import { childrenOf, descendantsOf, isBlock, nameOf } from "./weights.js";

/** Elements that the converter would pass on as HTML, and what they become. */
const RENAMED = new Map(
  Object.entries({
    dl: "div",
    dd: "div",
    dt: "p",
    details: "div",
    summary: "p",
    tt: "code",
    kbd: "code",
    samp: "code",
    var: "em",
  }),
);
const KEPT_ATTRIBUTES = ["href", "src", "alt", "start", "colspan"];

/** A page's main content on its way to Markdown. Its links are absolute, and can be changed before it is written. */
export class MarkdownDraft {
  readonly #content: MainContent;
  readonly #links: HTMLElement[] = [];

  constructor(document: HTMLElement, url: string) {
    const base = URL.parse(document.querySelector("base[href]")?.getAttribute("href") ?? "", url)?.href ?? url;
    this.#content = mainContentOf(document);
    const { root, heading } = this.#content;
    for (const part of heading ? [heading, root] : [root])
      for (const element of Array.from(descendantsOf(part))) this.#tidy(element, base);
  }

  get links(): string[] {
    return [...new Set(this.#links.map((link) => link.getAttribute("href") ?? ""))];
  }

  async write(replacements: ReadonlyMap<string, string> = new Map()): Promise<string> {
    const { htmlToMarkdown } = await import("@mdream/js");
    for (const link of this.#links) {
      const replacement = replacements.get(link.getAttribute("href") ?? "");
      if (replacement !== undefined) setAttributes(link, { href: replacement });
    }
    const { root, heading } = this.#content;
    const isLeaf = /^(?:pre|ul|ol|table|blockquote)$/.test(nameOf(root));
    const isRows = /^(?:thead|tbody|tfoot|tr)$/.test(nameOf(root));
    const html = isRows ? `<table>${root.outerHTML}</table>` : isLeaf ? root.outerHTML : root.innerHTML;
    try {
      return htmlToMarkdown((heading?.outerHTML ?? "") + html)
        .replace(/\n\n(?: +\n\n)+/g, "\n\n")
        .trim();
    } catch {
      // Markup that the converter cannot take costs this page its formatting, and not the export.
      return paragraphsOf([...(heading ? linesOf(heading) : []), ...linesOf(root)]);
    }
  }

  #tidy(element: HTMLElement, base: string): void {
    const name = nameOf(element);
    if (name === "pre") return codeBlock(element);
    const isTerm = name === "dt" && (element.classList.contains("sig") || !element.querySelector("a[href]"));
    const isCode =
      /^(?:code|tt|kbd|samp)$/.test(name) && element.childNodes.some(isElement) && !element.querySelector("a[href]");
    if (name === "td" || name === "th") keepLinesApart(element);
    const kept: Record<string, string> = {};
    for (const attribute of KEPT_ATTRIBUTES) {
      // Lazy images keep their real address aside.
      const value = (attribute === "src" && element.getAttribute("data-src")) || element.getAttribute(attribute);
      const isAddress = attribute === "href" || attribute === "src";
      const address = isAddress && value !== undefined ? URL.parse(value, base) : null;
      if (address && /^(?:https?|mailto|tel):$/.test(address.protocol)) kept[attribute] = address.href;
      else if (!isAddress && value !== undefined) kept[attribute] = value;
    }
    // A block of code may have its language in the class of a wrapper.
    if (name !== "div" && element.rawAttrs !== "") setAttributes(element, kept);
    if (name === "a" && kept.href) this.#links.push(element);
    const isEmptyLink = (name === "a" && !kept.href) || (name === "img" && !kept.src);
    const renamed = isEmptyLink ? "span" : RENAMED.get(name);
    if (renamed) element.rawTagName = renamed;
    if (isTerm) element.set_content(`<strong>${escaped(linesOf(element).join(" "))}</strong>`);
    // Markdown has no emphasis within code.
    if (isCode) element.set_content(escaped(element.text));
  }
}

/** Lines of plain text as Markdown that says just that. */
export function paragraphsOf(lines: readonly string[]): string {
  const literal = (line: string): string =>
    line
      .trim()
      .replace(/[\\`*_[<&|~]|^[#>+=-]/g, "\\$&")
      .replace(/^(\d+)([.)])/, "$1\\$2");
  return lines.map(literal).join("\n\n");
}

function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
}

function setAttributes(element: HTMLElement, attributes: Record<string, string>): void {
  element.setAttributes(Object.fromEntries(Object.entries(attributes).map(([name, value]) => [name, escaped(value)])));
}

/** A cell is one line of Markdown, on which its paragraphs would run together. */
function keepLinesApart(cell: HTMLElement): void {
  for (const block of childrenOf(cell).filter(isBlock).slice(0, -1)) block.insertAdjacentHTML("afterend", "<br>");
}

function codeBlock(pre: HTMLElement): void {
  const holders = [pre.querySelector("code"), pre, pre.parentNode, pre.parentNode?.parentNode];
  const classes = holders.map((holder) => holder?.getAttribute("class") ?? "").join(" ");
  const language = /\b(?:language|lang|highlight(?:-source)?)-(?!default|none|text)([\w+#]+)/.exec(classes)?.[1];
  for (const lineBreak of pre.querySelectorAll("br")) lineBreak.replaceWith("\n");
  const code = escaped(pre.text.replace(/^\n+|\s+$/g, ""));
  pre.setAttributes({});
  pre.childNodes = [];
  pre.insertAdjacentHTML("beforeend", `<code${language ? ` class="language-${language}"` : ""}>${code}</code>`);
}
