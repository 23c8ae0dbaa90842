import { isAbsoluteUrl, type SitemapBuilder, type SitemapReader, VALUE_LENGTH } from "./builder.js";

/** Whether most of the first lines are a URL and nothing else, which prose that mentions URLs is not. */
export function isTextSitemap(head: string): boolean {
  const lines = head.split(/[\r\n]+/, 100).filter((line) => /^\s*[^\s#]/.test(line));
  const urls = lines.filter(isAbsoluteUrl).length;
  return 2 * urls + Number(isAbsoluteUrl(lines[0] ?? "")) > lines.length;
}

/** One URL per line. Other lines are passed over. */
export class TextSitemapReader implements SitemapReader {
  #unfinished = "";

  constructor(private readonly builder: SitemapBuilder) {
    builder.kind = "sitemap";
  }

  write(text: string): void {
    const lines = (this.#unfinished + text).split(/[\r\n]+/);
    // Enough of an endless line is kept for the builder to refuse it.
    this.#unfinished = (lines.pop() ?? "").trimStart().slice(0, VALUE_LENGTH + 1);
    for (const line of lines) {
      if (/^\s*https?:\/\//i.test(line)) this.builder.add("entries", line.trim().split("\t", 1)[0] ?? "");
    }
  }

  end(): void {
    this.write("\n");
  }
}
