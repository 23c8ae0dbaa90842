// oxlint-disable no-control-regex
import { type Element, find, textOf } from "../content/tree.js";
import { Addresses, type Relink } from "./addresses.js";
import { isMadeUp } from "./blocks/anchors.js";
import { type Block, blocksWithin, type Heading, idsOf, type List, type Term } from "./blocks/block.js";
import { around } from "./blocks/shapes.js";
import { fenced } from "./fences.js";
import { displayFormula } from "./inline/formulas.js";
import { InlineWriter } from "./inline/inline.js";
import { tableMarkdown } from "./table-writer.js";

export interface WriterOptions {
  /** Whether to write `<a id>` for the page's ids, so that links to them still arrive. */
  anchors?: boolean;
  /** As `relink` is for links. */
  picture?: Relink;
}

/** Writes the blocks of one page. */
export class BlockWriter {
  readonly #inline: InlineWriter;
  /** The ids that have an anchor so far, or null if none are wanted. */
  readonly #anchored: Set<string> | null;

  constructor(base: string, relink?: Relink, { anchors = false, picture }: WriterOptions = {}) {
    this.#inline = new InlineWriter(new Addresses(base), relink, picture);
    this.#anchored = anchors ? new Set() : null;
  }

  /** Only the top level has headings. Within a quote, a list or a table they are bold lines. */
  write(blocks: readonly Block[], container: "page" | "quote" | "item" = "page"): string {
    let markdown = "";
    let previous: Block | undefined;
    let isAlternate = false;
    for (const block of blocks) {
      // Two numbered lists in a row stay two only if their markers differ.
      isAlternate = previous?.kind === "list" && isNumbered(previous) && !isAlternate;
      const text = this.#anchoredBlock(block, container === "page", isAlternate);
      if (text === "") continue;
      const isSublist = container === "item" && previous?.kind === "paragraph" && block.kind === "list";
      markdown += previous === undefined ? text : isSublist && /^(?:-|1\.) /.test(text) ? `\n${text}` : `\n\n${text}`;
      previous = block;
    }
    return markdown;
  }

  #anchoredBlock(block: Block, isTop: boolean, isAlternate: boolean): string {
    const anchors = this.#anchors(block);
    const text = this.#block(block, isTop, isAlternate);
    if (anchors === "" || text === "") return anchors + text;
    return block.kind === "paragraph" ? anchors + text : `${anchors}\n\n${text}`;
  }

  /** A block's anchors all stand at its start, where they break up no phrase. */
  #anchors(block: Block): string {
    if (this.#anchored === null) return "";
    let anchors = "";
    for (const id of idsOf(block)) {
      if (this.#anchored.has(id) || isMadeUp(id)) continue;
      this.#anchored.add(id);
      anchors += `<a id="${id.replace(/[\0-\x1f"&<>|`\\\]\u2028\u2029]/g, (character) => `&#${character.charCodeAt(0)};`)}"></a>`;
    }
    return anchors;
  }

  #block(block: Block, isTop: boolean, isAlternate: boolean): string {
    switch (block.kind) {
      case "paragraph":
        return this.#inline.write(block.nodes, "paragraph", block.isStrong);
      case "heading":
        return isTop ? this.#heading(block) : this.#inline.write(block.nodes, "paragraph", true);
      case "term":
        return this.#inline.write(block.nodes, "paragraph", !isEntry(block));
      case "definition":
        return this.write(blocksWithin(block), isTop ? "page" : "quote");
      case "code":
        return fenced(codeOf(block.element), languageOf(block.element));
      case "formula":
        return displayFormula(textOf(block.element));
      case "quote": {
        const text = this.write(block.blocks, "quote");
        return text && `> ${text.replace(/\n(?=(\n)?)/g, (_, blank) => (blank ? "\n>" : "\n> "))}`;
      }
      case "list":
        return this.#list(block, isAlternate);
      case "table":
        return tableMarkdown(block, ({ blocks }) => this.#cell(blocks));
      case "rule":
        return "---";
      case "source":
        return block.source;
    }
  }

  #heading({ level, nodes, number, source }: Heading): string {
    if (source !== undefined) return source;
    const text = this.#inline.write(nodes, "heading");
    return text && `${"#".repeat(level)} ${number === undefined ? "" : `${number}. `}${text}`;
  }

  #list({ items }: List, isAlternate: boolean): string {
    const texts: string[] = [];
    let isLoose = false;
    for (const { number, isDone, blocks } of items) {
      const text = this.write(blocks, "item");
      if (text === "") continue;
      const marker = number === null ? "- " : `${number}${isAlternate ? ")" : "."} `;
      const box = isDone === null || blocks[0]?.kind !== "paragraph" ? "" : isDone ? "[x] " : "[ ] ";
      isLoose ||= blocks.length > (blocks[1]?.kind === "list" ? 2 : 1);
      texts.push(
        marker + box + (text.includes("\n") ? text.replace(/\n(?!\n)/g, `\n${" ".repeat(marker.length)}`) : text),
      );
    }
    return texts.join(isLoose ? "\n\n" : "\n");
  }

  /** A cell is one line of Markdown, so its blocks are parted by `<br>`. */
  #cell(blocks: readonly Block[], indent = ""): string {
    let [cell, anchors] = ["", ""];
    for (const block of blocks) {
      anchors += this.#anchors(block);
      const text = this.#blockInCell(block, indent);
      if (text !== "") cell += cell === "" ? text : `<br>${text}`;
    }
    return anchors + cell;
  }

  #blockInCell(block: Block, indent: string): string {
    switch (block.kind) {
      case "paragraph":
      case "heading":
      case "term":
        return this.#inline.write(block.nodes, "cell", block.kind !== "paragraph" || block.isStrong);
      case "code": {
        const lines = codeOf(block.element).split("\n");
        const lead = (line: string): string => "&nbsp;".repeat(line.length - line.trimStart().length);
        return lines.map((line) => lead(line) + this.#inline.write([around("code", [line])], "cell")).join("<br>");
      }
      case "formula":
        return this.#inline.write([block.element], "cell");
      case "list":
        return block.items
          .map(
            ({ number, blocks }) =>
              `${indent}${number === null ? "-" : `${number}.`} ${this.#cell(blocks, `${indent}&emsp;`)}`,
          )
          .join("<br>");
      case "table":
        return block.rows.map((row) => row.map(({ blocks }) => this.#cell(blocks)).join(" \\| ")).join("<br>");
      default:
        return this.#cell(blocksWithin(block));
    }
  }
}

function isNumbered({ items }: List): boolean {
  return items[0]?.number !== null;
}

/** Tables of contents and indexes are often lists of terms that have links, and need no more emphasis. */
function isEntry({ element }: Term): boolean {
  return element.id === "" && find(element, ({ href }) => href !== null) !== null && !element.className.includes("sig");
}

function codeOf(pre: Element): string {
  const code = textOf(pre)
    .replace(/\r\n?/g, "\n")
    .replace(/[\0-\x08\x0b\x0e-\x1f\x7f]/g, "")
    .replaceAll("\u00a0", " ")
    .trimEnd();
  return code.slice(code.lastIndexOf("\n", code.length - code.trimStart().length) + 1);
}

function languageOf(pre: Element): string {
  const language = pre.attribute("data-language") ?? "";
  return /^[\w+#.-]{1,32}$/.test(language) ? language : "";
}
