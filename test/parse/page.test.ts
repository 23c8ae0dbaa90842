import { expect, test } from "vitest";
import { read, SITE } from "./read-page.js";

test.each([
  ["<title>\n One \t two\n</title><title>Second</title>", "One two"],
  ["<title>a &amp;amp; <b>b</b> &copy &#x1F600; &#150; &bogus;</title>", "a &amp; <b>b</b> © 😀 – &bogus;"],
  ["<title><!-- kept --></title>", "<!-- kept -->"],
  ["<title>a\0b&#0;</title>", "a\uFFFDb\uFFFD"],
  ["<svg><title>Icon</title></svg><title>Page</title>", "Page"],
  ["<svg><title>Icon</title></svg><h1>Heading</h1>", null],
  ["<math><title>Sum</title></math>", null],
  ["<template><title>Later</title></template><body><p><TITLE lang=en>Page</TITLE >", "Page"],
  ["<title></title><title>Second</title>", null],
  ["<title>Never closed<p>text", "Never closed<p>text"],
])("the title of %j is %j", (html, title) => {
  expect(read(html).title).toBe(title);
});

test.each([
  ['<meta content=" A &amp;\n B " NAME="Description">', {}, { description: "A & B" }],
  ["<meta property=og:description content=Social><meta name=description content=Own>", {}, { description: "Own" }],
  ['<meta name=description content=" "><meta property=og:description content=Social>', {}, { description: "Social" }],
  ["<html lang=de-CH><p lang=fr>", { "content-language": "en" }, { language: "de-CH" }],
  ['<html xml:lang="fr">', {}, { language: "fr" }],
  ["<meta http-equiv=content-language content=nl>", { "content-language": "en" }, { language: "nl" }],
  ["<p lang=fr>", { "content-language": "en, de" }, { language: "en" }],
  ["<link rel=Canonical href=c#x><link rel=canonical href=no><base href=/b/>", {}, { canonical: `${SITE}/b/c` }],
  ["", { link: '</c>; rel="canonical"' }, { canonical: `${SITE}/c` }],
  ["<link rel=canonical href=mailto:x>", {}, { canonical: null }],
  ["<script></script><svg><script/></svg>", {}, { scripts: 2 }],
  ["", {}, { title: null, description: null, language: null, canonical: null, links: [], blocks: [] }],
])("%j with headers %j says %j", (html, headers, facts) => {
  expect(read(html, headers)).toMatchObject(facts);
});

test.each([
  ['<meta name="ROBOTS" content="NoIndex, NoFollow">', [], true, true],
  ['<meta name=robots content="index nofollow">', [], true, false],
  ["<meta name=robots content=all><meta name=crawlite content=none>", [], true, true],
  ["<meta name=otherbot content=none><!-- <meta name=robots content=none> -->", [], false, false],
  ['<meta name=robots content="max-image-preview: none">', [], false, false],
  ["", ["noarchive", "nofollow"], true, false],
  ["", ["otherbot: noindex, nofollow"], false, false],
  ["", ["otherbot: noindex, Crawlite: nofollow"], true, false],
  ["", ["otherbot: nofollow", "noindex"], false, true],
  ["", ["unavailable_after: 25 Jun 2030 15:00:00 PST, nofollow"], true, false],
])("%j with X-Robots-Tag %j: nofollow %s, noindex %s", (html, tags, nofollow, noindex) => {
  expect(read(html, { "x-robots-tag": tags })).toMatchObject({ nofollow, noindex });
});

test.each([
  ["<h2>Hours</h2><span>nine</span><p>un<b>broken</b><br>end</p>", "Hours|nine|unbroken|end"],
  ["<title>t</title><style>p{}</style><script>x()</script><template>t</template><!-- c -->seen", "seen"],
  ["<p> a \n\t b&nbsp;\u00a0c </p><p> </p>", "a b c"],
  ["a<!-- c -->b<wbr>c<x-tag>d</x-tag>", "abcd"],
  ["<ul><li>a<li>b</ul><table><tr><td>c<td>d</table><dl><dt>e<dd>f</dl>", "a|b|c|d|e|f"],
  ["a</p>b</br>c<hr>d", "a|b|c|d"],
  ["<pre>\n  a  b\r\n\n\tc</pre>", "  a  b|\tc"],
  ["&lt;b&gt; &amp;amp; &notit; &#x41;&#66 AT&T &", "<b> &amp; ¬it; AB AT&T &"],
  ["<xmp>&amp;<b></xmp><textarea>&amp;<b></textarea>", "&amp;<b>|&<b>"],
  ["<p hidden>a<p>b<div hidden=until-found>c</div><dialog>d</dialog><dialog open>e</dialog>", "b|c|e"],
  ["<noscript>a</noscript><iframe>b</iframe><video>c</video>", "a"],
  ["<button>Yes</button><button>No</button><select><option>a<option>b</select>", "Yes No|a|b"],
  ["<svg><title>t</title><style>s</style><text>a</text><text><![CDATA[<b>]]></text></svg>", "a <b>"],
  ["a\0b <i", "ab"],
])("%j reads as %j", (html, text) => {
  expect(read(html).blocks.join("|")).toBe(text);
});

test.each([
  ["<header>Site</header><nav>Go</nav><p>Body</p><aside>Ad</aside><footer>Year</footer>", "Body"],
  ["<p>Banner</p><main><header>Head</header><nav>Go</nav>Body</main>", "Head|Body"],
  ["<p>Banner</p><div role=main>Body</div>", "Body"],
  ["<main></main><p>Body</p>", "Body"],
  ["<article><header>Head</header>Body<footer>Author</footer></article>", "Head|Body|Author"],
  ["<div class='x site-footer'>Year</div><div id=cookie-banner>OK?</div><div role=navigation>Go</div>Body", "Body"],
  ["<div class=has-sidebar>Body</div><div class=card-footer>Price</div>", "Body|Price"],
  ["<ul class=menu><li><a href=/>Home</a></ul>Body", "Body"],
  ["<ul class=menu><li><a href=/>Soup €4</a></ul>Body", "Soup €4|Body"],
  ["<p>Hi</p><nav><h1>Never closed</h1><p>Body", "Hi|Never closed|Body"],
  ["<nav>All there is</nav>", "All there is"],
])("the main content of %j is %j", (html, text) => {
  expect(read(html).mainBlocks.join("|")).toBe(text);
});
