import { expect, test } from "vitest";
import { decodeHtml } from "../../src/parse/html/charset.js";
import { latin1, read } from "./read-page.js";

const served = (charset: string) => ({ "content-type": `text/html; charset=${charset}` });
const wide = (text: string) => Buffer.from(text, "utf16le").toString("latin1");
const swapped = (text: string) => Buffer.from(text, "utf16le").swap16().toString("latin1");
const KOI8 = "<meta charset=koi8-r>";

test.each([
  ["a BOM beats the header", `\xef\xbb\xbf${KOI8}`, "iso-8859-2", "utf-8"],
  ["a little-endian BOM", wide("\uFEFFa"), "utf-8", "utf-16le"],
  ["a big-endian BOM", swapped("\uFEFFa"), "", "utf-16be"],
  ["the header beats meta", KOI8, '"Latin2"', "iso-8859-2"],
  ["an unknown header label is none", KOI8, "bogus-9", "koi8-r"],
  ["an unknown meta label is none", `<meta charset=bogus>${KOI8}<meta charset=gbk>`, "", "koi8-r"],
  ["a padded label", '<META CHARSET=" KOI8-R ">', "", "koi8-r"],
  ["a pragma in any order", "<meta content=\"text/html;charset = 'sjis'\" http-equiv=Content-Type>", "", "shift_jis"],
  ["content needs its pragma", '<meta content="text/html; charset=koi8-r">', "", "utf-8"],
  ["a late meta", `<!--${"x".repeat(9000)}-->${KOI8}`, "", "koi8-r"],
  ["a meta in a comment or a value", `<!-- ${KOI8} --><a title="${KOI8}">`, "", "utf-8"],
  ["a real meta beats one in a script", `<script>"<meta charset=gbk>"</script>${KOI8}`, "", "koi8-r"],
  ["a script's charset", "<script charset=koi8-r></script>", "", "utf-8"],
  ["meta cannot say UTF-16", "<meta charset=utf-16>", "", "utf-8"],
  ["meta cannot say x-user-defined", "<meta charset=x-user-defined>", "", "windows-1252"],
  ["an XML declaration", '<?xml version="1.0" encoding="gb2312"?>', "", "gbk"],
  ["meta beats an XML declaration", `<?xml version="1.0" encoding="gbk"?>${KOI8}`, "", "koi8-r"],
  ["undeclared UTF-8", "K\xc3\xa4se", "", "utf-8"],
  ["undeclared other bytes", "K\xe4se", "", "windows-1252"],
])("%s", (_, bytes, charset, encoding) => {
  expect(decodeHtml(latin1(bytes), served(charset)).encoding).toBe(encoding);
});

test("XHTML takes its XML declaration before meta", () => {
  const bytes = latin1(`<?xml version="1.0" encoding="gbk"?>${KOI8}`);
  expect(decodeHtml(bytes, { "content-type": "application/xhtml+xml" }).encoding).toBe("gbk");
});

test.each([
  ["iso-8859-1", "\x93\x805\x94", "“€5”"],
  ["us-ascii", "\xe9", "é"],
  ["iso-8859-9", "\x80\xfd", "€ı"],
  ["iso-8859-15", "\xa4", "€"],
  ["windows-1251", "\xc4\xee\xec", "Дом"],
  ["tis-620", "\xa1", "ก"],
  ["shift_jis", "\x93\xfa\x95\x5c\x87\x40", "日表①"],
  ["euc-jp", "\xc6\xfc", "日"],
  ["iso-2022-jp", "\x1b$BF|\x1b(B", "日"],
  ["gb2312", "\xd6\xd0\x81\x40\x94\x39\xfc\x36", "中丂😀"],
  ["big5", "\xa4\xa4", "中"],
  ["ks_c_5601-1987", "\xc7\xd1\x81\x41", "한갂"],
  ["utf-8", "a\xe4b\xe2\x82", "a\uFFFDb\uFFFD"],
  ["shift_jis", "a\x93", "a\uFFFD"],
])("a title in %s (%j) reads %j", (charset, bytes, title) => {
  expect(read(latin1(`<title>${bytes}</title>`), served(charset)).title).toBe(title);
});

test.each([
  [wide("\uFEFF<p>é😀"), "", "<p>é😀"],
  [swapped("\uFEFF<p>é"), "", "<p>é"],
  [wide("<p>"), "utf-16", "<p>"],
  ["\xef\xbb\xbf<p>", "", "<p>"],
  ["<p>", "iso-2022-kr", "\uFFFD"],
])("%j served as %j is the text %j", (bytes, charset, text) => {
  expect(decodeHtml(latin1(bytes), served(charset)).text).toBe(text);
});
