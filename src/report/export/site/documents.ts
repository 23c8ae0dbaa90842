// Each kind of file as the copy has it. The HTTP charset is lost on a disk, so all that is rewritten is in UTF-8.
import { isAscii } from "node:buffer";
import type { Response } from "../../../parse/content/page-content.js";
import { decodeAs, xmlEncoding } from "../../../parse/encodings.js";
import { baseHrefIn } from "../../../parse/references/html.js";
import { fileOf } from "../../../parse/files/file.js";
import { utf8Source } from "../../../parse/html/charset.js";
import { contentType, sentEncoding } from "../../../parse/http/media-type.js";
import { decodeCss } from "../../../parse/references/css.js";
import { rewriteCss } from "./css.js";
import { editedSource } from "./edits.js";
import { guardScript } from "./guard.js";
import { firstLine, headTags, startOfHead } from "./head.js";
import { markupEdits, tagsToRewrite } from "./markup.js";
import { type Making, Places } from "./places.js";
import { rewriteSvg } from "./svg.js";
import { htmlOfXhtml } from "./xhtml.js";

const BOM = "\uFEFF";

export function htmlPage({ url, bytes, headers }: Response, making: Making, keepsScripts: boolean): Uint8Array {
  const type = contentType(headers);
  const { source: read, encoding } = utf8Source(bytes, type);
  const source = type?.essence === "application/xhtml+xml" ? htmlOfXhtml(read) : read;
  const tags = tagsToRewrite(source, false);
  const places = new Places(making, { url, baseHref: baseHrefIn(tags), encoding });
  const at = startOfHead(source);
  return editedSource(source, [
    { start: 0, end: 0, text: firstLine(url) },
    { start: at, end: at, text: headTags(keepsScripts) + (keepsScripts ? guardScript(making.path) : "") },
    ...markupEdits(source, tags, places, { keepsScripts }),
  ]);
}

export function styleSheet({ url, bytes, headers }: Response, making: Making): Uint8Array {
  const css = decodeCss(bytes, headers).replace(/^@charset "[^"]*";/, '@charset "utf-8";');
  return Buffer.from(rewriteCss(css, new Places(making, { url })));
}

export function svgImage({ url, bytes, headers }: Response, making: Making): Uint8Array {
  const encoding = sentEncoding(bytes, headers) ?? xmlEncoding(Buffer.from(bytes.subarray(0, 300)).toString("latin1"));
  return rewriteSvg(decodeAs(encoding ?? "utf-8", bytes), new Places(making, { url }));
}

/** A script is read in the encoding of its page. */
export function script({ bytes, headers }: Response): Uint8Array {
  return Buffer.from(decodeAs(sentEncoding(bytes, headers) ?? "utf-8", bytes));
}

/** A browser has to guess the encoding of a text file that has no byte order mark. JSON must not have one. */
export function textFile(response: Response): Uint8Array {
  const file = fileOf(response);
  if (!file) return response.bytes;
  const body =
    file.format === "xml" ? file.body.replace(/^(<\?xml[^>]*encoding\s*=\s*["'])[^"']*/, "$1utf-8") : file.body;
  const bytes = Buffer.from(body);
  return file.format === "json" || isAscii(bytes) ? bytes : Buffer.from(BOM + body);
}
