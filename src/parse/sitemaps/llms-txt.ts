import { LIMITS } from "../../model/limits.js";
import { TextFile } from "../files/file.js";
import { parseMarkdownPage } from "../files/links.js";
import { formatSize } from "../units.js";
import { CutShort, type SitemapBuilder, type SitemapReader } from "./builder.js";

/** The links of an llms.txt. With none it is no list, as when a site answers every address with a line of text. */
export class LlmsTxtReader implements SitemapReader {
  #text = "";

  constructor(private readonly builder: SitemapBuilder) {}

  write(text: string): void {
    this.#text += text;
    if (this.#text.length <= LIMITS.llmsTxtBytes) return;
    this.#text = this.#text.slice(0, this.#text.lastIndexOf("\n", LIMITS.llmsTxtBytes) + 1);
    this.end();
    throw new CutShort(`it is larger than the limit of ${formatSize(LIMITS.llmsTxtBytes)}`);
  }

  end(): void {
    const { builder } = this;
    const file = new TextFile({ url: builder.url, headers: {}, bytes: Buffer.from(this.#text) }, "markdown");
    const links = parseMarkdownPage(file, { agent: "", text: false }).links.filter((url) => url !== builder.url);
    if (links.length > 0) builder.kind = "sitemap";
    for (const url of links) builder.add("entries", url);
  }
}
