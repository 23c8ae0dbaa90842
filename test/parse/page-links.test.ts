import { describe, expect, test } from "vitest";
import { LIMITS } from "../../src/model/limits.js";
import { latin1, read, short } from "./read-page.js";

const linksOf = (html: string | Buffer, headers = {}) => short(read(html, headers).links);
const escaped = (html: string) => html.replaceAll("&", "&amp;").replaceAll('"', "&quot;");
const framed = (html: string) => `<iframe srcdoc="${escaped(html)}"></iframe>`;

test.each([
  ["a/b", "/dir/a/b"],
  ["../../../up", "/up"],
  ["./%2e%2E/x/./y/..", "/x/"],
  ["", "/dir/page?q"],
  ["#top", "/dir/page?q"],
  ["?p=2", "/dir/page?p=2"],
  ["/a?", "/a?"],
  ["//other.test", "http://other.test/"],
  ["http:rel", "/dir/rel"],
  ["\\back\\slash?a\\b", "/back/slash?a\\b"],
  ["HTTP://SITE.test:80/Case", "/Case"],
  ["http://me:secret@site.test/x", "/x"],
  ["https://bücher.test/ü?ü", "https://xn--bcher-kva.test/%C3%BC?%C3%BC"],
  ["\n\t /t\nw\to \r\n", "/two"],
  ["/th ree #x", "/th%20ree%20"],
  ["/a%2fb%7e%zz//c?z=1&a=%41+b", "/a%2fb%7e%zz//c?z=1&a=%41+b"],
  ["/q?a=1&amp;b=2&amp;amp;c", "/q?a=1&b=2&amp;c"],
  ["/q?a&copy=2&section=3&notx", "/q?a&copy=2&section=3&notx"],
  ["&#47;n&#x2F;&euro;&#128;&reg", "/n/%E2%82%AC%E2%82%AC%C2%AE"],
  ["/doc?utm_source=mail&id=1", "/doc?id=1"],
  ["http://[bad/", ""],
  ["http://site.test:99999/", ""],
  [" java\nscript:go()", ""],
])("href %j leads to %j", (href, expected) => {
  expect(linksOf(`<a href="${href}">x</a>`)).toBe(expected);
});

test.each([
  ['<base target="_top"><base href="x/../lib/"><base href="/no/">@', "/dir/lib/one"],
  ['@<body><base href="/late/">', "/late/one"],
  ['<base href=""><base href="/no/">@', "/dir/one"],
  ['<base href="/lib/file?x#y">@<a href="#top">', "/lib/one /lib/file?x"],
  ['<BASE HREF=" //cdn.test ">@', "http://cdn.test/one"],
  ['<base href="http://me:secret@site.test/b/">@', "/b/one"],
  ['<base href="http://[bad/"><base href="/no/">@', "/dir/one"],
  ['<base href="javascript:x">@', "/dir/one"],
  ['<base href="data:text/html,x">@', "/dir/one"],
  ['<base href="ftp://files.test/">@<a href="http://site.test/two">', "/two"],
  ['<!-- <base href="/no/"> --><template><base href="/no/"></template><svg><base href="/no/"/></svg>@', "/dir/one"],
  ['<base href="/b/"><meta http-equiv=refresh content="0;url=r"><iframe src=f></iframe>', "/b/r /b/f"],
])("base: %s", (html, expected) => {
  expect(linksOf(html.replace(/@(?!site)/, '<a href="one">1</a>'))).toBe(expected);
});

test.each([
  "<pre>@</pre>",
  "<head><noscript>@</noscript></head>",
  "<div hidden><video>@</video></div>",
  "</body></html>@",
  "<table>@<tr></table>",
  "<!-->@",
  "<!--->@",
  "<!-- a --!>@",
  "<!--[if !IE]><!-->@<!--<![endif]-->",
  "<?php echo 1 ?>@",
  "<![CDATA[>@]]>",
  "1 < 2 <3 @",
  '<script>s = "</SCRIPT\n>@"',
  "<script><!-- </script>@",
  "<script><!-- <script></script> --></script>@",
  "<template><template></template></template>@",
  "<svg><title/><style/><script/>@</svg>",
  "<svg><style>@</style></svg>",
  "<svg><foreignObject>@</foreignObject></svg>",
  "<svg><p>@",
  "<math><mtext>@</mtext></math>",
  "<svg><a xlink:href='/x'/></svg>",
  "<A\nHREF = /x>",
  "<a title='a > b'href='/x'>",
  "<a/href=/x>",
  "<a data-href=/no href=/x href=/no>",
  "<a rel=nofollow href=/x>",
  "<map><area href=/x></map>",
  "<frameset><frame src=/x></frameset>",
  "<iframe src=/x></iframe>",
  "<link rel='prefetch NEXT' href=/x>",
  "<link rel=prev href=/x>",
])("the link in %j counts", (html) => {
  expect(linksOf(html.replace("@", '<a href="/x">x</a>'))).toBe("/x");
});

test.each([
  ..."script style textarea title xmp iframe noembed noframes template"
    .split(" ")
    .map((name) => `<${name}>@</${name}>`),
  "<plaintext></plaintext>@",
  "<!-- -- > @ -->",
  "<!-- @",
  "<!--[if IE]>@<![endif]-->",
  "<script/>@",
  "<script></scripts>@</script>",
  "<script><!-- <script></script>@--></script>",
  "<template><template></template>@</template>",
  "<div><template></div>@</template>",
  "<svg><![CDATA[>@]]></svg>",
  "<svg><foreignObject><style>@</style></foreignObject></svg>",
  "<math>@</math>",
  "<img alt='@'>",
  "&lt;a href=/x&gt;",
  '<a href="/x',
  "<a href=/x",
  "<a name=x><iframe src=''></iframe>",
  "<link rel=stylesheet href=/x><img src=/x><form action=/x>",
])("%j holds no link", (html) => {
  expect(linksOf(html.replace("@", '<a href="/x">x</a>'))).toBe("");
});

test("in XHTML any tag may close itself, and CDATA is text", () => {
  const html = '<title/><script src="s"/><a href="/x"/><![CDATA[><a href="/no">]]>';
  expect(linksOf(html, { "content-type": "application/xhtml+xml" })).toBe("/x");
});

test.each([
  ["0;url=/x", "/x"],
  [" 5 ; URL = '/x' trailing", "/x"],
  ["0,/x", "/x"],
  ["0.5 /x", "/x"],
  ["0; url='/x", "/x"],
  ["0;url=/x?a=1;b=2&amp;c", "/x?a=1;b=2&c"],
  ["0; urlaub.html", "/dir/urlaub.html"],
  ["30", ""],
  ["0;url=", ""],
  ["soon;url=/x", ""],
])("refresh %j leads to %j", (content, expected) => {
  expect(linksOf(`<meta content="${content}" HTTP-EQUIV="Refresh">`)).toBe(expected);
});

test("links in headers come last and ignore the base", () => {
  const link = ['<n,1>; title="a, <no>"; rel="next", </css>; rel=preload', "<no>; rel=prev; anchor=/else"];
  expect(linksOf("<base href=/b/><a href=a>", { link, refresh: "1;url=r\xe9" })).toBe("/b/a /dir/r%E9 /dir/n,1");
});

test.each([
  ["windows-1251", "/\xe4?\xe4=1#\xe4", "/%D0%B4?%E4=1"],
  ["shift_jis", "?\x93\xfa", "/dir/page?%93%FA"],
  ["iso-8859-1", "/?&#1076;", "/?%26%231076%3B"],
])("on a page in %s only the query is in the page's encoding", (charset, href, expected) => {
  expect(linksOf(latin1(`<meta charset=${charset}><a href="${href}">`))).toBe(expected);
});

test("repeats are dropped, and other schemes only counted", () => {
  const hrefs = ["/b", "/a#1", "mailto:a@b.test", "/a#2", "../b", "tel:1", "http://["];
  const page = read(hrefs.map((href) => `<a href="${href}">`).join(""));
  expect([short(page.links), page.otherLinks]).toEqual(["/b /a", 2]);
});

describe("srcdoc", () => {
  test.each([
    [`${framed('<a href="in?a&amp;b">')}<a href=out>`, "/dir/out /dir/in?a&b"],
    [`${framed("<a href=in>")}<base href=/b/>`, "/b/in"],
    [`<base href=/b/>${framed("<base href=c/><a href=in>")}<a href=out>`, "/b/out /b/c/in"],
    [`${framed("<a href=in><script>")}<a href=in>`, "/dir/in"],
    [`<template>${framed("<a href=in>")}</template><div srcdoc="<a href=in>">`, ""],
  ])("%s", (html, expected) => {
    expect(linksOf(html)).toBe(expected);
  });

  test("says nothing about the page around it", () => {
    const page = read(framed("<title>Inner</title><meta name=robots content=none>words"));
    expect(page).toMatchObject({ title: null, nofollow: false, blocks: [] });
  });

  test("is read within its limits", () => {
    const nested = (depth: number): string => (depth === 0 ? "" : framed(`<a href=${depth}>${nested(depth - 1)}`));
    expect(read(nested(LIMITS.srcdocNesting + 1)).links).toHaveLength(LIMITS.srcdocNesting);
    const frames = Array.from({ length: LIMITS.srcdocFrames + 1 }, (_, n) => framed(`<a href=${n}>`));
    expect(read(frames.join("")).links).toHaveLength(LIMITS.srcdocFrames);
  });
});

test.each([
  ['rel=alternate type="application/rss+xml" href=/f', "/f"],
  ['rel=ALTERNATE type="Application/Atom+XML; charset=utf-8" href=/f', "/f"],
  ['rel=alternate type="application/feed+json" href=/f', "/f"],
  ['rel=alternate type="application/json" href=/feed.json', "/feed.json"],
  ['rel=alternate type="application/json" href=/wp-json/wp/v2/pages/2', ""],
  ['rel=alternate type="text/xml" href=/oembed?url=/feed', ""],
  ["rel=alternate hreflang=de href=/de", ""],
])("<link %s> announces the feed %j", (attributes, expected) => {
  expect(short(read(`<link ${attributes}>`).feeds)).toBe(expected);
});

test("assets are listed only when asked for", () => {
  const html = `<link rel=stylesheet href=/c><script src=/s></script><img src=/i srcset="/a,b 1x,/d, /e 2x">
    <video poster=/p><source src=/film></video><svg><image href="/v"/></svg><img src="data:,x">`;
  expect([short(read(html, {}, true).assets), read(html).assets]).toEqual(["/c /s /i /a,b /d /e /p /v", []]);
});

test("links past the limit are left out", () => {
  const { links } = read(Array.from({ length: LIMITS.linksPerPage + 1 }, (_, n) => `<a href=/${n}>`).join(""));
  expect([links.length, short(links.slice(-1))]).toEqual([LIMITS.linksPerPage, `/${LIMITS.linksPerPage - 1}`]);
});

test("a huge base is not multiplied by every link", () => {
  const hrefs = Array.from({ length: 1000 }, (_, n) => `<a href=${n}>`).join("");
  expect(read(`<base href=/${"b".repeat(2 ** 20)}/>${hrefs}${framed(hrefs.replaceAll("=", "=f"))}`).links).toHaveLength(
    32,
  );
});

test.each(["<div>", "</span>", "<b><p></b>", "<table><tr><td>", "<svg><g>", "<!---->", "<"])(
  "a link is found after 100,000 of %s",
  (piece) => {
    expect(linksOf(`${piece.repeat(100_000)} <script><a href=/no></script><a href=/after>`)).toContain("/after");
  },
);
