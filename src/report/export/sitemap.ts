import { basename, extname } from "node:path";
import { UsageError } from "../../model/errors.js";
import { parsePage } from "../../parse/html/page.js";
import { splitUrl } from "../../parse/url.js";
import type { StoredPage } from "../../store/pages.js";
import { isStandardOutput, type Output, writeOutput } from "../output/output.js";
import { xmlText } from "../output/xml.js";
import { PageView } from "../page-view.js";
import { isoOf } from "../source.js";

/** The protocol's limits, the second less room for what stands around the entries. */
const SITEMAP_LIMITS = { urls: 50_000, bytes: 50 * 1024 * 1024 - 1024, urlLength: 2047 };

function fileOf(root: string, entries: readonly string[]): string[] {
  return [
    `<?xml version="1.0" encoding="UTF-8"?>\n<${root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n`,
    ...entries,
    `</${root}>\n`,
  ];
}

function belongs(page: StoredPage): boolean {
  const canonical = page.content?.canonical ?? page.url;
  if (page.state !== "ok" || canonical !== page.url || page.url.length > SITEMAP_LIMITS.urlLength) return false;
  const { response } = new PageView(page);
  if (!response) return /html|pdf/.test(page.contentType ?? "");
  return !parsePage({ ...response, agent: "robots", text: false }).noindex;
}

/** If one file cannot hold them, `output` becomes an index of numbered files beside it. Gives the number of URLs. */
export async function writeSitemap(
  pages: AsyncIterable<StoredPage>,
  output: Output | undefined,
  limits = SITEMAP_LIMITS,
): Promise<number> {
  const path = typeof output === "string" && !isStandardOutput(output) ? output : null;
  const partPath = (n: number): string => {
    if (path === null) throw new UsageError("these pages need more than one sitemap. Name a file with --output.");
    return `${path.slice(0, path.length - extname(path).length)}-${n}${extname(path)}`;
  };
  const index: string[] = [];
  let part = { origin: "", entries: [] as string[], bytes: 0 };
  const flush = async (): Promise<void> => {
    const file = partPath(index.length + 1);
    await writeOutput(fileOf("urlset", part.entries), file);
    index.push(`<sitemap><loc>${xmlText(`${part.origin}/${encodeURIComponent(basename(file))}`)}</loc></sitemap>\n`);
    part = { origin: "", entries: [], bytes: 0 };
  };
  let urls = 0;
  for await (const page of pages) {
    if (!belongs(page)) continue;
    const entry = `<url><loc>${xmlText(page.url)}</loc><lastmod>${isoOf(page.lastChangedAt ?? page.lastCrawledAt)}</lastmod></url>\n`;
    if (part.entries.length >= limits.urls || part.bytes + entry.length > limits.bytes) await flush();
    part.origin ||= splitUrl(page.url).origin;
    part.entries.push(entry);
    part.bytes += entry.length;
    urls++;
  }
  if (index.length > 0) await flush();
  await writeOutput(index.length > 0 ? fileOf("sitemapindex", index) : fileOf("urlset", part.entries), output);
  return urls;
}
