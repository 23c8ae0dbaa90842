import fc from "fast-check";
import { expect, test } from "vitest";
import { parseDocument } from "../../src/parse/html/document.js";
import { LinkResolver } from "../../src/parse/html/link-resolver.js";
import { parsePage } from "../../src/parse/html/page.js";
import { normalizeUrl } from "../../src/parse/url.js";
import { readAsBrowser } from "./browser-oracle.js";
import { fuzzing } from "./fuzz-settings.js";

const RUNS = { ...fuzzing, numRuns: Math.max(fuzzing.numRuns, 1500) };
const NO_TIME_LIMIT = 0;
const context = { url: "http://site.test/a/b/page?q", headers: {}, agent: "crawlite" };

/** Strings of these pieces, with a different number for each `@`. */
const soup = (pieces, maxLength = 30) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: "max" }).map((parts) => {
    let n = 0;
    return parts.join("").replaceAll("@", () => String(n++));
  });
const pairs = (names) => names.split(" ").flatMap((name) => [`<${name}>`, `</${name}>`]);

function expectAsBrowser(html) {
  const { title, links } = parsePage({ ...context, bytes: Buffer.from(html) });
  expect({ title, links: links.toSorted() }).toEqual(readAsBrowser(html, context.url));
}

const SYNTAX = [
  ["<", ">", "/", "</", "/>", "=", '"', "'", " ", "\n", "\r", "\t", "\f", "\0", "-", "!", "?", "é", "😀", "x@", "#"],
  ["<!--", "-->", "--!>", "<!", "<?", "<!DOCTYPE ", "<![CDATA[", "]]>", "&amp;", "&amp", "&copy", "&#47;", "&#0;", "&"],
  ["<a ", "<A\n", "<a href=", '<a href="', "href", " HREF=h@", "<a href=l@>", "<a href='l@'>", "<area href=r@>"],
  ["<base href=/b@/>", "<base>", "<link rel=next href=n@>", "<iframe src=f@>", "</iframe>", "<script ", "</script"],
  ["</SCRIPT >", "</title", "</titlex>", ...pairs("script style title textarea xmp noembed noframes template")],
].flat();

test("links and title match a browser's on broken syntax", { timeout: NO_TIME_LIMIT }, () => {
  fc.assert(fc.property(soup(SYNTAX), expectAsBrowser), RUNS);
});

test("scripts end where a browser ends them", { timeout: NO_TIME_LIMIT }, () => {
  const pieces = [
    "<!--",
    "-->",
    "<!-",
    "-",
    ">",
    "<",
    "<script>",
    "<SCRIPT/",
    "<scripts>",
    "</script>",
    "</script",
    " ",
  ];
  fc.assert(
    fc.property(soup([...pieces, "<a href=l@>"], 16), (html) => expectAsBrowser(`<script>${html}`)),
    RUNS,
  );
});

// Each probe reads differently in HTML, in SVG or MathML, and in a template, which shows where the reader thinks it is.
const PROBES = ["<area href=r@>", "<style><area href=s@></style>", "<title>t@</title>", "<![CDATA[><area href=c@>]]>"];

test("foreign content and templates end where a browser ends them", { timeout: NO_TIME_LIMIT }, () => {
  const pieces = [
    ...pairs("svg math g div p ul li dd h1 h2 span button object section template x-y"),
    [
      "<svg><foreignObject>",
      "<svg><desc>",
      "<math><mi>",
      "<math><annotation-xml encoding=text/html>",
      "<svg/>",
      "<br>",
    ],
    ["<svg><a xlink:href=x@ /></svg>", "</br>", "<svg>", "<svg>", "text", ...PROBES, ...PROBES],
  ].flat();
  fc.assert(fc.property(soup(pieces), expectAsBrowser), RUNS);
});

test("tables close what a browser closes", { timeout: NO_TIME_LIMIT }, () => {
  const pieces = [...pairs("table div p span svg"), "<tbody><tr><td>", "<tbody><tr><th>", "</td>", "</tr>", "</tbody>"];
  fc.assert(
    fc.property(soup([...pieces, "<area href=r@>", "<area href=r@>"]), (html) =>
      expectAsBrowser(`<!doctype html>${html}`),
    ),
    RUNS,
  );
});

const URL_PIECES = [
  ["/", "//", "../", "./", ".", "..", "%2e", "%2E", "%", "a", "B@", "?", "#", "&", "=", ":", ";", " ", "\t", "\\", "é"],
  ["'", "^", "|", "[", "`", "{", "~", "http://site.test", "http:", "utm_source=x", ";jsessionid=1", "%40", "\0"],
].flat();

test("links resolved by joining strings equal those from the URL parser", { timeout: NO_TIME_LIMIT }, () => {
  const base = soup(URL_PIECES, 5).map((path) => new URL(`http://site.test/${path}`).href);
  fc.assert(
    fc.property(base, soup(URL_PIECES, 7), (url, href) => {
      const resolved = new LinkResolver(url, undefined, "utf-8").resolve(href);
      expect(resolved).toBe(normalizeUrl(href, url));
      if (resolved !== null) expect(normalizeUrl(resolved)).toBe(resolved);
    }),
    { ...RUNS, numRuns: RUNS.numRuns * 4 },
  );
});

test("any bytes give well-formed blocks and a tree", { timeout: NO_TIME_LIMIT }, () => {
  const pieces = [
    ...SYNTAX,
    ...pairs("nav main pre p b svg"),
    "<p hidden>",
    "&nGt;",
    "&#10;",
    "\xc2",
    "\xa0",
    "\xff\xfe",
  ];
  const charset = fc.constantFrom("", "utf-8", "shift_jis", "utf-16", "iso-2022-kr", "iso-2022-jp", "x-user-defined");
  fc.assert(
    fc.property(soup(pieces), charset, (html, label) => {
      const headers = { "content-type": `text/html; charset=${label}` };
      const { blocks, mainBlocks } = parsePage({ ...context, headers, bytes: Buffer.from(html, "latin1") });
      expect(blocks.filter((block) => !/^[^\n\0]*[^\n\0 \t]$/.test(block))).toEqual([]);
      expect(blocks).toEqual(expect.arrayContaining(mainBlocks));
      expect(mainBlocks.length > 0).toBe(blocks.length > 0);
      expect(parseDocument(html).querySelectorAll("html > head, html > body")).toHaveLength(2);
    }),
    RUNS,
  );
});
