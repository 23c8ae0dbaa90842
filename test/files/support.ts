import { createHash } from "node:crypto";
import { DAY, type TestCrawler } from "../support/crawl.js";
import type { Handler } from "../support/site.js";
import { workerOn } from "../admin/support.js";

export const PNG = "\x89PNG\r\n\x1a\n";

/** Bytes that do not compress, the same for the same seed. */
export function noise(size: number, seed = "a"): Buffer {
  return createHash("shake256", { outputLength: size }).update(seed).digest();
}

/** A file with an ETag, which answers 304 as a static server does. */
export function file(type: string | undefined, content: string | Buffer): Handler {
  const body = typeof content === "string" ? Buffer.from(content, "latin1") : content;
  const etag = `"${createHash("md5").update(body).digest("hex")}"`;
  return ({ headers }) =>
    headers["if-none-match"] === etag
      ? { status: 304, headers: { etag, "content-type": undefined } }
      : { headers: { "content-type": type, etag }, body };
}

export const png = (name: string) => file("image/png", PNG + name);
export const css = (text: string) => file("text/css", text);
export const page = (markup: string) =>
  `<title>Harbour</title><main><p>The tide turns at noon today.</p>${markup}</main>`;

export function nextDay(crawler: TestCrawler, options: Parameters<TestCrawler["crawl"]>[0] = {}) {
  crawler.clock.skip(DAY + 1000);
  return crawler.crawl(options);
}

/** The stored files by path: their bytes, a character for each, or where they redirect to. */
export async function stored(crawler: TestCrawler, at?: number): Promise<Record<string, string>> {
  const { store, handle } = await workerOn(crawler);
  const files: Record<string, string> = {};
  for (const { url, bytes, redirectTo } of await store.files.list(0, 1000, at)) {
    const pieces: Uint8Array[] = [];
    if (bytes) for await (const piece of store.files.read(bytes)) pieces.push(piece);
    files[pathOf(url)] = redirectTo
      ? `-> ${pathOf(redirectTo)}`
      : Buffer.concat(pieces).toString("latin1").replace(PNG, "");
  }
  await handle.close();
  return files;
}

function pathOf(url: string): string {
  return url.replace(/^https?:\/\/[^/]+/, "");
}

export async function storedPaths(crawler: TestCrawler): Promise<string[]> {
  return Object.keys(await stored(crawler)).sort();
}
