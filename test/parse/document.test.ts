import { expect, test } from "vitest";
import { parseDocument } from "../../src/parse/html/document.js";

test.each([
  ["<pre><a>1</a></pre><noscript><a>2</a></noscript>", "a", "1|2"],
  ["<div><A>1</div><a>2<a>3", "a", "1|2|3"],
  ["<ul><li>a<ul><li>b</ul><li>c</ul>", "li", "ab|b|c"],
  ["<p>a<div>b</div><p>c", "p", "a|c"],
  ["<table><tr><td>a<td>b<tr><td>c</table>", "tr > td:first-child", "a|c"],
  ["<div class=x />a</span>b</div>c", ".x", "ab"],
  ["<!-- <a>1</a> --><script>'<a>2</a>'</script><textarea><a>3</a></textarea><xmp><a>4</a></xmp>", "a", ""],
  ["<p>1 < 2 &amp; é</p>", "p", "1 < 2 & é"],
  ["<p title='a > b'>x</p>", "[title='a > b']", "x"],
  ["<svg><g/><text>a</text></svg>", "svg > text", "a"],
  ["<html><head><title>t</title><body><p>a</body></html><p>b", "html > body > p", "a|b"],
  ["<title>t</title><p>a", "body > p", "a"],
  ["<html><head><title>t</title></head><p>a", "html > body > p", "a"],
  ["<table><tr><td>a</table>", "table > tbody > tr > td", "a"],
  ["<table><tr><td>a</table>", "table tr td", "a"],
  ["<table><thead><th>h</thead><td>a<td>b<tr><td>c<tfoot><tr><td>f</table>", "table > * > tr", "h|ab|c|f"],
  ["<table><tr><td><table><tr><td>a</table><tr><td>b</table><p>c", "body > table > tbody > tr, body > p", "a|b|c"],
  ["Warning<html lang=de><body class=x><p>a<body class=y>", "html[lang=de] > body.x > p", "a"],
  ["<meta charset=utf-8></head><title>t</title>text", "head > title", "t"],
  ["<p title=Bob's>the dogs' food</p><p>b", `[title="Bob's"]`, "the dogs' food"],
  ['<p class="a"">say " or</p>', ".a", 'say " or'],
  ["<a/href=/x/ title = 'a\"b'>1</a>", "[href='/x/'][title='a\"b']", "1"],
  ["<script><!-- write('<script></script><p>ad') --></script><p>a", "p", "a"],
  ["<div><plaintext><b>&amp;", "div", "<b>&amp;"],
  ["<script\f</main></script <b><title>", "body", ""],
  ["<SCRIPT>1<2</SCRIPT><p>a", "p", "a"],
  ["<p id=a id=b>x", "#a", "x"],
  ["<p\nclass=a/b>x</p><p class='c'id='d'>y</p>", "p", "x|y"],
  ['<p class="a"">x</p><p / b>y</p><p a=b\'c>z</p>', "p", "x|y|z"],
  ["<template><p>a</p></template><p>b", "p", "b"],
])("in %j, %j selects %j", (html, selector, texts) => {
  const selected = parseDocument(html).querySelectorAll(selector);
  expect(selected.map((element) => element.text).join("|")).toBe(texts);
});

test("in XHTML any tag may close itself", () => {
  const document = parseDocument('<script src="s"/><div/><p>a</p>', { xhtml: true });
  expect([document.querySelector("div")?.text, document.querySelector("p")?.text]).toEqual(["", "a"]);
});

test("endless nesting gives a tree that can be walked", () => {
  expect(parseDocument(`${"<div>".repeat(30_000)}deep`).text).toBe("deep");
});
