import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { css, file, png } from "../files/support.js";
import { redirect } from "../support/crawl.js";
import { article } from "../support/history.js";
import { copiedSite } from "./support.js";

/** Markup on the page `/docs/a`, and what the copy has for it. LIVE is the site's origin. */
const CASES = [
  ['<a href="/b#top">', '<a href="../b.html#top">'],
  ["<a href=/old#x>", '<a href="../b.html#x">'],
  ['<a href="/b?sort=1&amp;utm_source=x">', '<a href="../b.html">'],
  ['<a href="#here">', '<a href="#here">'],
  ['<a href="lost?a=1&amp;b=2#x">', '<a href="LIVE/docs/lost?a=1&amp;b=2#x">'],
  ['<a href="mailto:a@example.org">', '<a href="mailto:a@example.org">'],
  ['<a href="file:///etc/hosts" id=x>', "<a id=x>"],
  ['<a href="/book.pdf#page=2" ping="/count">', '<a href="../book.pdf#page=2">'],
  ['<img src="/moved.png" alt="é">', '<img src="../a.png" alt="é">'],
  ['<img src="/none.png" src="/other.png" alt=x>', "<img alt=x>"],
  ['<img src="/error.png" alt=y>', "<img alt=y>"],
  ['<img src="/count.gif" width=1 height=1>', "<img width=1 height=1>"],
  ['<img srcset="/a.png 1x, /none.png 2x,/b.png 3x">', '<img srcset="../a.png 1x, ../b.png 3x">'],
  [
    '<img class=lazyload data-src="/a.png"><noscript><img src="/a.png"></noscript>',
    '<img class="lazyloaded" src="../a.png"><!---->',
  ],
  ['<noscript><img src="/b.png"></noscript>', '<!----><img src="../b.png"><!---->'],
  ['<div data-bg="/a.png"></div>', '<div style=";background-image:url(&quot;../a.png&quot;)"></div>'],
  ['<b style="background:url(/none.png)"></b>', '<b style="background:url(&quot;data:,&quot;)"></b>'],
  ["<style>@import '/main.css';</style>", '<style>@import url("../main.css");</style>'],
  [
    '<link rel=stylesheet href="/main.css" integrity="sha256-x" crossorigin>',
    '<link rel=stylesheet href="../main.css">',
  ],
  [
    `<link rel=preload as=style href="/main.css" onload="this.rel='stylesheet'">`,
    '<link rel="stylesheet" href="../main.css">',
  ],
  ['<link rel=preconnect href="/"><link rel=manifest href="/m.json">', "<!----><!---->"],
  ['<link rel=alternate href="/feed">', '<link rel=alternate href="LIVE/feed">'],
  [`<meta http-equiv=Content-Security-Policy content="img-src 'none'">`, "<!---->"],
  ['<form action="../find"></form><form></form>', '<form action="LIVE/find"></form><form action="LIVE/docs/a"></form>'],
  ['<script src="/app.js"></script><i onclick="go()"></i>', '<script type="text/plain"></script><i></i>'],
  ['<iframe src="/b"></iframe>', '<iframe src="../b.html"></iframe>'],
  ['<iframe srcdoc="<img src=/a.png>"></iframe>', '<iframe srcdoc="&lt;img src=&quot;../a.png&quot;&gt;"></iframe>'],
  ['<video src="/film.mp4" poster="/a.png"></video>', '<video poster="../a.png"></video>'],
  ['<svg><image xlink:href="/a.png"/></svg>', '<svg><image xlink:href="../a.png" /></svg>'],
];

test("every address leads into the copy, to the live site, or nowhere", async () => {
  const routes = {
    "/docs/a": article("a", CASES.map(([markup]) => `\n@${markup}`).join("")),
    "/b": article("b"),
    "/old": redirect("/b"),
    "/moved.png": redirect("/a.png"),
    "/a.png": png("a"),
    "/b.png": png("b"),
    "/error.png": "<h1>Sorry</h1>",
    "/main.css": css("@import url(more/it.css);"),
    "/more/it.css": css("a{background:url(../b.png#x)}"),
    "/app.js": file("text/javascript", "go()"),
    "/book.pdf": file("application/pdf", "%PDF-1.4"),
  };
  const { site, read, names, write } = await copiedSite(["/docs/a"], routes, {
    download: "/*.pdf$",
    dropParam: "sort",
  });
  expect(read("docs/a.html")).toContain('<script src="../app.js"></script><i onclick="go()">');
  await write({ scripts: false });
  expect(read("docs/a.html").replaceAll(site.origin, "LIVE").split("\n@").slice(1)).toEqual(
    CASES.map(([, copy]) => copy),
  );
  expect([read("main.css"), read("more/it.css")]).toEqual([
    '@import url("more/it.css");',
    'a{background:url("../b.png#x")}',
  ]);
  expect(names()).toEqual("a.png b.html b.png book.pdf docs/a.html index.html main.css more/it.css".split(" "));
});

test("a base is applied and removed, and a refresh stays only if it leads into the copy", async () => {
  const refresh = (to: string) => `<meta http-equiv=refresh content="60; url=${to}">`;
  const { read } = await copiedSite(["/a", "/c"], {
    "/a": `<base href="/docs/" target=_top>${article("a", '<a href="b">b</a><a href="#x">x</a>')}${refresh("b#y")}`,
    "/c": refresh("/lost") + article("c"),
    "/docs/": article("docs"),
    "/docs/b": article("b"),
  });
  expect(read("a.html")).toMatch(
    /<base target=_top>.*href="docs\/b.html".*href="docs\/index.html#x".*content="60; url=docs\/b.html#y"/,
  );
  expect(read("c.html")).toContain("<meta http-equiv=refresh>");
});

test("text comes out in UTF-8, whatever it came in", async () => {
  const latin = (type: string, text: string) => file(`${type}; charset=iso-8859-1`, text);
  const { read } = await copiedSite(["/a", "/notes.txt", "/data.json"], {
    "/a": latin(
      "text/html",
      article(
        "a",
        '<meta charset=koi8-r>Grüße<link rel=stylesheet href=a.css><script src=a.js></script><a href="/?ü">x</a>',
      ),
    ),
    "/a.css": latin("text/css", 'a::after{content:"é"}'),
    "/a.js": latin("text/javascript", '"é"'),
    "/notes.txt": latin("text/plain", "Café"),
    "/data.json": file("application/json", Buffer.from('["é"]')),
  });
  expect(read("a.html")).toMatch(/^\uFEFF.*<meta charset="utf-8">.*Grüße/s);
  expect(read("a.html")).not.toMatch(/koi8|%C3%BC/);
  expect(["a.css", "a.js", "notes.txt", "data.json"].map(read)).toEqual([
    'a::after{content:"é"}',
    '"é"',
    "\uFEFFCafé",
    '["é"]',
  ]);
});

test("pages that would share a name each get one, and the start page lists all, as text", async () => {
  const { read, names, output, host } = await copiedSite(["/a", "/a.html"], {
    "/a": article("plain"),
    "/a.html": `<title>&lt;img src=x></title>${article("named")}`,
  });
  expect(names()).toEqual(["a.html", "a~.html", "index.html"]);
  expect(read("index.html")).toMatch(/href="a~\w+\.html">\/a<.*href="a\.html"/s);
  const start = readFileSync(join(output, "index.html"), "utf8");
  expect(start).toContain(`<ul id="start">\n<li><a href="${host}/index.html">About home</a>`);
  expect(start).toContain(`<a href="${host}/a.html">&lt;img src=x&gt;</a>`);
});
