import type { Headers } from "../../model/page.js";
import { declaredEncoding, decoderFor, xmlEncoding } from "../encodings.js";
import { isLlmsTxt } from "../files/format.js";
import { contentType } from "../http/media-type.js";
import { evidentEncoding } from "../text-file.js";
import { CutShort, type Sitemap, SitemapBuilder, type SitemapReader } from "./builder.js";
import { isGzip, unpack } from "./bytes.js";
import { JsonFeedReader, mayBeJsonFeed } from "./json-feed.js";
import { LlmsTxtReader } from "./llms-txt.js";
import { isTextSitemap, TextSitemapReader } from "./text-sitemap.js";

export type { Sitemap, SitemapEntry } from "./builder.js";

const XML_ROOT = /<(?:[\w.-]+:)?(?:urlset|sitemapindex|rss|rdf|feed)[\s/>]/i;
/** How much text, after any padding, the format is told from. */
const HEAD_LENGTH = 16 * 1024;

/** Reads a sitemap, a feed or an llms.txt; null if it is none. The headers give only the charset, never the format. */
export async function parseSitemap(bytes: Uint8Array, url: string, headers: Headers): Promise<Sitemap | null> {
  const builder = new SitemapBuilder(url);
  let reader: SitemapReader | null = null;
  try {
    for await (const text of decode(bytes, headers)) {
      reader ??= await readerFor(text, builder);
      if (!reader) return null;
      reader.write(text);
      if (builder.done) return builder.build(null);
    }
    reader?.end();
    return builder.build(null);
  } catch (error) {
    if (error instanceof CutShort) return builder.build(error.message);
    throw error;
  }
}

async function readerFor(head: string, builder: SitemapBuilder): Promise<SitemapReader | null> {
  if (isLlmsTxt(builder.url) && !/^(?:\{|<(?!!--))|^[^]{0,2000}<html[\s>]/i.test(head))
    return new LlmsTxtReader(builder);
  if (head.startsWith("{")) return mayBeJsonFeed(head) ? new JsonFeedReader(builder) : null;
  if (!head.startsWith("<")) return isTextSitemap(head) ? new TextSitemapReader(builder) : null;
  if (!XML_ROOT.test(head)) return null;
  const { XmlSitemapReader } = await import("./xml-sitemap.js");
  return new XmlSitemapReader(builder);
}

/** The text in pieces, without leading padding. The first is `HEAD_LENGTH` or longer unless it is all there is. */
async function* decode(bytes: Uint8Array, headers: Headers): AsyncGenerator<string> {
  // The charset served with a .gz file says nothing about the file inside it.
  const charset = isGzip(bytes) ? null : contentType(headers)?.charset;
  let decoder: ReturnType<typeof decoderFor> | undefined;
  let text = "";
  let started = false;
  try {
    for await (const chunk of unpack(bytes)) {
      decoder ??= decoderFor(encodingOf(chunk, charset));
      text += decoder.decode(chunk, { stream: true });
      if (!started) text = text.trimStart();
      started ||= text.length >= HEAD_LENGTH;
      if (!started) continue;
      yield text;
      text = "";
    }
  } catch (error) {
    yield text;
    throw error;
  }
  yield text + (decoder?.decode() ?? "");
}

/** RFC 7303's order: byte order mark, Content-Type, XML declaration, UTF-8. */
function encodingOf(head: Uint8Array, sent: string | null | undefined): string {
  const start = Buffer.from(head.subarray(0, 1024)).toString("latin1").trimStart();
  // Real UTF-16 is evident from its bytes, so a label that says so is wrong.
  const label = sent?.replace(/'|^utf-?16.*/gi, "");
  return evidentEncoding(head) ?? declaredEncoding(label) ?? xmlEncoding(start) ?? "utf-8";
}
