import { expect, test } from "vitest";
import { contentType, declaredType, isHtml, sniffType } from "../../src/parse/http/media-type.js";
import { latin1 } from "./read-page.js";

test.each([
  ["TEXT/HTML ; Charset=UTF-8", "text/html", "UTF-8"],
  ['text/html; a="b;charset=no,"; charset="g\\bk"; charset=later', "text/html", "gbk"],
  ["text/html;", "text/html", null],
  ["text/html charset=utf-8", "text/html", null],
  [["text/plain; charset=gbk", "text/html"], "text/html", null],
  [["text/html; charset=gbk", "text/html", "*/*", "bogus"], "text/html", "gbk"],
])("Content-Type %j is %s in %s", (value, essence, charset) => {
  expect(contentType({ "content-type": value })).toEqual({ essence, charset });
});

test.each([undefined, "", "html", "text/", "*/*", "unknown/unknown", "application/unknown", "; charset=utf-8"])(
  "Content-Type %j leaves the body to be sniffed",
  (value) => {
    expect(declaredType(value === undefined ? {} : { "content-type": value })).toBeNull();
  },
);

test("only HTML and XHTML are pages", () => {
  const types = ["text/html", "application/xhtml+xml", "text/plain", "image/svg+xml", null];
  expect(types.map(isHtml)).toEqual([true, true, false, false, false]);
});

test.each([
  ["\r\n <!DocType HTML>", "text/html"],
  ["<!-- note -->", "text/html"],
  ["<a href=x>", "text/html"],
  ["<meta\ncharset=utf-8>", "text/html"],
  ["\xef\xbb\xbf<title>", "text/html"],
  ["\xff\xfe<\0p\0>\0\0", "text/html"],
  ["\xfe\xff\0<\0p\0>", "text/html"],
  ['<?xml version="1.0"?>\n<html xmlns="x">', "text/html"],
  ['<?xml version="1.0"?><rss><html>', "text/xml"],
  ["<apple>", "text/plain"],
  ["see <html>", "text/plain"],
  ["", "text/plain"],
  ["%PDF-1.7", "application/pdf"],
  ["\x89PNG\r\n\x1a\n<html>", "image/png"],
  ["RIFF\0\0\0\0WEBPVP8", "image/webp"],
  ["\x1f\x8b\x08", "application/x-gzip"],
  ["BMW makes cars", "text/plain"],
  ["a\x01", "application/octet-stream"],
])("%j is sniffed as %s", (bytes, type) => {
  const body = latin1(bytes);
  expect([sniffType(body), body.toString("latin1")]).toEqual([type, bytes]);
});
