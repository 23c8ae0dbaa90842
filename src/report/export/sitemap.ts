import { basename, extname } from "node:path";
import { UsageError } from "../../model/errors.js";
import { shortHash } from "../../parse/hash.js";
import { parsePage } from "../../parse/html/page.js";
import { counted, withCommas } from "../../parse/units.js";
import { splitUrl } from "../../parse/url.js";
import type { StoredPage } from "../../store/pages.js";
import { isStandardOutput, type Output, writeOutput } from "../output/output.js";
import { strictUri } from "../output/uri.js";
import { xmlText } from "../output/xml.js";
import { PageView } from "../page-view.js";
import { isoOf } from "../time.js";

/** The protocol's limits, the second less room for what stands around the entries. */
const SITEMAP_LIMITS = { urls: 50_000, bytes: 50 * 1024 * 1024 - 1024, urlLength: 2047 };
/** A host name may be as long as the whole name of a file. */
const LONGEST_HOST = 100;

function fileOf(root: string, entries: readonly string[]): string[] {
  return [
    `<?xml version="1.0" encoding="UTF-8"?>\n<${root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n`,
    ...entries,
    `</${root}>\n`,
  ];
}

function belongs(page: StoredPage): boolean {
  const canonical = page.content?.canonical ?? page.url;
  if (page.state !== "ok" || canonical !== page.url) return false;
  const { response } = new PageView(page);
  if (!response) return /html|pdf/.test(page.contentType ?? "");
  return !parsePage({ ...response, agent: "robots", text: false }).noindex;
}

function withSuffix(path: string, suffix: string): string {
  return path.slice(0, path.length - extname(path).length) + suffix + extname(path);
}

/** It always ends in a port, so that no two origins, and no numbered parts of them, get the same. */
function suffixFor(origin: string): string {
  const { protocol, hostname, port } = new URL(origin);
  const host = hostname.replace(/^\[|\]$/g, "").replace(/[^\w.-]/g, "-");
  const isWhole = host === hostname && host.length <= LONGEST_HOST;
  const name = isWhole
    ? host
    : `${host.slice(0, LONGEST_HOST)}~${Buffer.from(shortHash(hostname)).toString("hex", 0, 6)}`;
  return `_${protocol.slice(0, -1)}_${name}_${port || (protocol === "https:" ? 443 : 80)}`;
}

/** One origin's sitemap. If one file cannot hold it, `output` becomes an index of numbered files beside it. */
class Sitemap {
  urls = 0;
  readonly #index: string[] = [];
  #entries: string[] = [];
  #bytes = 0;

  constructor(
    readonly origin: string,
    readonly path: string | null,
    private readonly limits: typeof SITEMAP_LIMITS,
  ) {}

  async add(entry: string): Promise<void> {
    if (this.#entries.length >= this.limits.urls || this.#bytes + entry.length > this.limits.bytes) await this.#flush();
    this.#entries.push(entry);
    this.#bytes += entry.length;
    this.urls++;
  }

  async end(output: Output | undefined): Promise<void> {
    const isSplit = this.#index.length > 0;
    if (isSplit) await this.#flush();
    await writeOutput(isSplit ? fileOf("sitemapindex", this.#index) : fileOf("urlset", this.#entries), output);
  }

  async #flush(): Promise<void> {
    if (this.path === null) throw new UsageError("these pages need more than one sitemap. Name a file with --output.");
    const file = withSuffix(this.path, `-${this.#index.length + 1}`);
    await writeOutput(fileOf("urlset", this.#entries), file);
    const loc = strictUri(`${this.origin}/${encodeURIComponent(basename(file))}`);
    this.#index.push(`<sitemap><loc>${xmlText(loc)}</loc></sitemap>\n`);
    this.#entries = [];
    this.#bytes = 0;
  }
}

/**
 * The protocol allows a sitemap, and an index too, only the scheme, host and port that it is served from. So `output` gets
 * the first origin, and each other one a file beside it if it is a file. Gives the number of URLs in all of them.
 */
export async function writeSitemap(
  pages: AsyncIterable<StoredPage>,
  output: Output | undefined,
  onNote: (note: string) => void = () => undefined,
  limits = SITEMAP_LIMITS,
): Promise<number> {
  const path = typeof output === "string" && !isStandardOutput(output) ? output : null;
  const sitemaps = new Map<string, Sitemap>();
  const begin = (origin: string): Sitemap => {
    const sitemap = new Sitemap(
      origin,
      path !== null && sitemaps.size > 0 ? withSuffix(path, suffixFor(origin)) : path,
      limits,
    );
    sitemaps.set(origin, sitemap);
    return sitemap;
  };
  const tooLong = { count: 0, first: "" };
  const elsewhere = { count: 0, first: "" };
  for await (const page of pages) {
    if (!belongs(page)) continue;
    const loc = strictUri(page.url);
    if (loc.length > limits.urlLength) {
      tooLong.count++;
      tooLong.first ||= page.url;
      continue;
    }
    const { origin } = splitUrl(page.url);
    if (path === null && sitemaps.size > 0 && !sitemaps.has(origin)) {
      elsewhere.count++;
      elsewhere.first ||= origin;
      continue;
    }
    const lastmod = isoOf(page.lastChangedAt ?? page.lastCrawledAt);
    const sitemap = sitemaps.get(origin) ?? begin(origin);
    await sitemap.add(`<url><loc>${xmlText(loc)}</loc><lastmod>${lastmod}</lastmod></url>\n`);
  }
  if (sitemaps.size === 0) begin("");
  let urls = 0;
  for (const sitemap of sitemaps.values()) {
    await sitemap.end(sitemap.path ?? output);
    urls += sitemap.urls;
    if (sitemaps.size > 1) onNote(`${sitemap.path} has the ${counted(sitemap.urls, "URL")} of ${sitemap.origin}.`);
  }
  if (elsewhere.count > 0) {
    onNote(
      `Left out ${counted(elsewhere.count, "URL")} of other sites, such as ${elsewhere.first}, since a sitemap holds one. Name a file with --output to get one for each.`,
    );
  }
  if (tooLong.count > 0) {
    const most = withCommas(limits.urlLength);
    onNote(
      `Left out ${counted(tooLong.count, "URL")} of more than the ${most} characters that a sitemap allows, such as ${tooLong.first.slice(0, 100)}…`,
    );
  }
  return urls;
}
