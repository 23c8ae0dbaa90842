import fc from "fast-check";
import { expect, test } from "vitest";
import { sourceOf } from "../../src/parse/html/syntax/source.js";
import { cssReferences, decodeCss } from "../../src/parse/references/css.js";
import { loadedBy, mayRefer, referencesOf } from "../../src/parse/references/html.js";
import { writtenTags } from "../../src/parse/references/tags.js";

test.each([
  ["a{b:url(x.png)} c{d:URL( 'y z.png' )}", "x.png|y z.png"],
  ['@import "a.css" screen; @import url(b.css) layer(x); p{content:"no.png"}', "a.css|b.css"],
  ["/* url(no.png) */ a{content:'url(no.png)'; b:url(yes.png)}", "yes.png"],
  [String.raw`a{b:url(a\)b.png); c:url("\41 \"b.png")}`, 'a)b.png|A"b.png'],
  ['a{b:image-set("1.png" 1x, url(2.png) 2x type("image/png")); c:"no"}', "1.png|2.png"],
  ['@font-face{src:local("No"),url(f.woff2) format("woff2")}', "f.woff2"],
  ["@namespace svg url(http://www.w3.org/2000/svg); a{b:url(#mask); c:url(); d:myurl(no)}", ""],
  ["@supports (background:url(no.png)) { a{b:url(yes.png)} }", "yes.png"],
  [String.raw`.a\"b{c:url(yes.png)} a{content:"cut` + "\n;b:url(too.png)}", "yes.png|too.png"],
])("the style sheet %s names %j", (css, expected) => {
  expect(
    cssReferences(css)
      .map(({ address }) => address)
      .join("|"),
  ).toBe(expected);
});

test("a style sheet is decoded by its byte order mark, then its header, then its own word", () => {
  const latin = Buffer.from('@charset "latin1";\xe9', "latin1");
  const headers = { "content-type": "text/css; charset=koi8-r" };
  const texts = [decodeCss(latin, {}), decodeCss(latin, headers), decodeCss(Buffer.from("\uFEFFé"), headers)];
  expect(texts.map((text) => text.at(-1))).toEqual(["é", "И", "é"]);
});

test.each([
  ['<img src="data:," data-src=a.png data-srcset="b.png 1x, c.png 2x">', "data:, a.png b.png c.png", ""],
  ["<img src=a.png data-url=/product/1><img data-url=b.png>", "a.png b.png", ""],
  [
    "<div data-bg=a.png></div><p data-background-image=\"url('b.png')\"><i style='background:url(&quot;c.png&quot;)'>",
    "a.png b.png c.png",
    "",
  ],
  ["<style>a{b:url(é.png)}</style><noscript><img src=a.png></noscript>", "é.png a.png", ""],
  ["<template><img src={{x}}></template><template shadowrootmode=open><img src=a.png></template>", "a.png", ""],
  [
    "<svg><use href=s.svg#i /><use href=#own /></svg><object data=d.svg></object><embed src=e.pdf>",
    "s.svg#i d.svg",
    "e.pdf",
  ],
  [
    "<video src=v.mp4 poster=p.png><track src=t.vtt></video><img src=c.gif width=2 height=1>",
    "p.png",
    "v.mp4 t.vtt c.gif",
  ],
  [
    "<link rel='shortcut icon' href=i.ico><link rel=canonical href=/><a href=x style='b:url(y.png)'><!--<img src=no>-->",
    "i.ico y.png",
    "",
  ],
])("the page %s needs %j, and loads %j besides", (html, assets, media) => {
  const loaded = loadedBy(sourceOf(html), false);
  expect([loaded.assets.join(" "), loaded.media.join(" ")]).toEqual([assets, media]);
});

test("in any markup, the places of addresses lie in order and within what holds them", () => {
  const pieces = [
    "<img ",
    "<a ",
    "<style>",
    "</style>",
    "<svg>",
    "src=",
    "srcset=",
    "style=",
    "href=",
    "url(",
    "@import",
    "image-set(",
    "/*",
    "*/",
    "é",
    ..."\"'()<>\\, ;x".split(""),
  ];
  const markup = fc
    .array(fc.constantFrom(...pieces), { maxLength: 40, size: "max" })
    .map((parts) => sourceOf(parts.join("")));
  let seen = 0;
  const holds = fc.property(markup, (source) => {
    for (const tag of writtenTags(source, false, mayRefer(source, true))) {
      for (const { start, end } of tag.attributes.values()) expect(tag.start < start && end < tag.end).toBe(true);
      for (const { attribute, start, end } of referencesOf(tag)) {
        const text = attribute === null ? tag.css.text : tag.attributes.get(attribute).value;
        expect(start >= 0 && start <= end && end <= text.length).toBe(true);
        seen++;
      }
    }
  });
  fc.assert(holds, { seed: 15, numRuns: 5000 });
  expect(seen).toBeGreaterThan(20);
});
