import { describe, expect, test } from "vitest";
import { mainLinesOf } from "../../src/parse/content/content.js";
import { fileOf, type TextFile } from "../../src/parse/files/file.js";
import { parseMarkdownPage } from "../../src/parse/files/links.js";

function maybe(path: string, type: string | undefined, body: string | Buffer): TextFile | null {
  return fileOf({ url: `https://example.com${path}`, headers: { "content-type": type }, bytes: Buffer.from(body) });
}

function file(path: string, body: string | Buffer, type = "text/plain"): TextFile {
  const read = maybe(path, type, body);
  if (!read) throw new Error(`${path} is not read`);
  return read;
}

const linesOf = (path: string, body: string): string[] => file(path, body).pageContent([]).main;

test.each([
  ["/a", "text/markdown; charset=utf-8", "markdown"],
  ["/a.md?v=1", "application/octet-stream", "markdown"],
  ["/llms-full.txt", "text/plain", "markdown"],
  ["/a", "application/vnd.api+json", "json"],
  ["/a", "application/atom+xml", "xml"],
  ["/a.csv", "application/vnd.ms-excel", "csv"],
  ["/a", "text/tab-separated-values", "tsv"],
  ["/a", undefined, "text"],
  ["/a.md", "text/html", undefined],
  ["/a", "application/xhtml+xml", undefined],
  ["/a", "image/svg+xml", undefined],
  ["/a", "text/css", undefined],
  ["/a", "text/javascript", undefined],
  ["/a.js", "text/plain", undefined],
  ["/a.bin", "application/octet-stream", undefined],
])("%s sent as %s is %s", (path, type, format) => {
  expect(maybe(path, type, "words")?.format).toBe(format);
});

test("what is binary is not read, whatever it is called", () => {
  expect(maybe("/a.txt", "text/plain", Buffer.from([0x1f, 0x8b, 8, 0, 0]))).toBeNull();
});

test.each([
  ["text/plain", Buffer.from("\ufeffcafé\r\n", "utf16le")],
  ["text/plain", Buffer.from("café", "latin1")],
  ["text/plain; charset=macintosh", Buffer.from([0x63, 0x61, 0x66, 0x8e])],
  ["application/json; charset=iso-8859-1", Buffer.from("café")],
])("%s is decoded", (type, bytes) => {
  expect(file("/a", bytes, type).text).toBe("café");
});

test.each([
  ["/a.md", "---\ntitle: 'It''s tides'\n---\n# Other", "It's tides"],
  ["/a.md", "```\n# no\n```\n\nThe *real* `one`\n===", "The real one"],
  ["/a.md", "Words first.\n\n## Installing", "a.md"],
  ["/tide%20tables.md", "No heading.", "tide tables.md"],
  ["/a.txt", "\nRelease notes\n=====\nFixed.", "Release notes"],
  ["/a.txt", "latest 2.4.1\n", "a.txt"],
  ["/a.json", '{"name": "tide\\u0000watch"}', "tide watch"],
  ["/a.json", '[{"name": "first"}]', "a.json"],
  ["/a.xml", "<rss><channel><title>Quay &amp; yard</title></channel></rss>", "Quay & yard"],
  ["/a.xml", "<books><book><title>First</title></book></books>", "a.xml"],
  ["/a.csv", "name\n\nTin", "a.csv"],
])("the title of %s, %j, is %s", (path, body, title) => {
  expect(file(path, body).title).toBe(title);
});

test("JSON has a line per value, however it was written", () => {
  const json = '{"b":9007199254740993,"1":"caf\\u00e9\\/\\"","at":[1.50,2e1],"none":{},"list":[null,{"x":[]}]}';
  expect(linesOf("/a.json", json).join("\n")).toBe(`{
  "1": "café/\\""
  "at": [1.5, 20]
  "b": 9007199254740993
  "list": [
    null
    {
      "x": []
    }
  ]
  "none": {}
}`);
  const otherwise =
    '{"none": {},\r\n\t"list": [null, {"x": []}], "at": [1.5, 20.0], "1": "café/\\"", "b": 9007199254740993}';
  expect(linesOf("/a.json", otherwise)).toEqual(linesOf("/a.json", json));
  expect(linesOf("/a.json", json.replace("993", "992"))).not.toEqual(linesOf("/a.json", json));
});

test("XML has a line per element, however it was written", () => {
  const lines = linesOf(
    "/a.xml",
    '<?xml version="1.0"?><!DOCTYPE a [<!ENTITY e "x">]><!-- 12:00 --><a  b="1>2" ><c>caf&#233; <![CDATA[<&]]></c><d></d><e>1 < 2<f /></e></a>',
  );
  expect(lines).toEqual([
    '<a b="1>2">',
    "  <c>café &lt;&amp;</c>",
    "  <d/>",
    "  <e>",
    "    1 &lt; 2",
    "    <f/>",
    "  </e>",
    "</a>",
  ]);
  expect(linesOf("/a.xml", lines.join("\n\t"))).toEqual(lines);
});

test.each([
  ["/a.md", "---\ntitle: T\n---\n\n# Tides\n\nSee [neaps](n.md).\n", "# Tides\n\nSee [neaps](n.md)."],
  ["/a.md", "---\n\nA rule above.\n\n---\nAnd below.", "---\n\nA rule above.\n\n---\nAnd below."],
  ["/a.txt", "# no heading\n\n```\n", "````text\n# no heading\n\n```\n````"],
  ["/a.json", '{"a":1}', '```json\n{\n  "a": 1\n}\n```'],
  [
    "/a.csv",
    'a,b\r\nwal_level,"x|y\n<b>"\n1,2,3',
    "| a | b |  |\n| --- | --- | --- |\n| wal_level | x\\|y<br>\\<b> |\n| 1 | 2 | 3 |",
  ],
  ["/a.csv", '"a ""b""",\n\n"Tin" lamp,5"', '| a "b" |  |\n| --- | --- |\n| "Tin" lamp | 5" |'],
  ["/a.tsv", "a,b\tc", "| a,b | c |\n| --- | --- |"],
  ["/a.csv", 'a,"b', '```csv\na,"b\n```'],
])("%s, %j, as Markdown", (path, body, markdown) => {
  const read = file(path, body);
  expect(read.mainContent().markdown).toBe(markdown);
  expect(mainLinesOf(read.mainContent())).toEqual(read.pageContent([]).main);
});

test("the lines of Markdown have no markup, and a tag that is only named swallows nothing", () => {
  expect(linesOf("/a.md", "# A\n\nUse a <style> or\n**two**.\n\n<script>no()</script>\n\n- [b](c)")).toEqual([
    "A",
    "Use a <style> or two.",
    "b",
  ]);
});

test("the links of Markdown are those that a reader could click", () => {
  const body = `[a](a.md#x "t") [b][r] <https://example.com/c> https://example.com/d. <a href="/e">e</a> [f](<f g.md>)
![no](no.png) \`[no](no1)\` no.example.com\n\n    [no](no2)\n\n[r]: ../b`;
  const paths = parseMarkdownPage(file("/docs/x.md", body), { agent: "" }).links.map((url) => url.slice(19));
  expect(paths).toEqual(["/docs/a.md", "/b", "/c", "/d", "/e", "/docs/f%20g.md"]);
});

// Each would overflow the stack, or take minutes, if it were read by recursion or in quadratic time.
describe.each(["json", "xml", "md", "csv"])("a hostile .%s file", (ending) => {
  test.each(["[", '{"a":', "<a>", '<a b="', "<!--", "> ", "*a _", "[a](", "`a``", '"', ",", " "])(
    "of %j is read",
    (unit) => {
      const read = file(`/a.${ending}`, `${unit.repeat(30_000)}x${unit === "[" ? "]".repeat(30_000) : ""}`);
      expect(read.mainContent().markdown?.length).toBeLessThan(50 * read.text.length);
      expect(read.pageContent([{ name: "a", selector: "a", attribute: null, all: false }]).fields).toMatch(/^\{"a":/);
    },
  );
});
