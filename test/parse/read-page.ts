import type { Headers } from "../../src/model/page.js";
import { parsePage } from "../../src/parse/html/page.js";

export const SITE = "http://site.test";

/** Reads a page that was served at `/dir/page?q`. */
export function read(html: string | Buffer, headers: Headers = {}, assets = false) {
  return parsePage({ bytes: Buffer.from(html), url: `${SITE}/dir/page?q`, headers, agent: "crawlite", assets });
}

/** URLs as one string, those on the site without its origin. */
export const short = (urls: string[]) => urls.map((url) => url.replace(SITE, "")).join(" ");
export const latin1 = (text: string) => Buffer.from(text, "latin1");
