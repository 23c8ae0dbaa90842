import { expect, test } from "vitest";
import { mainContentOf } from "../../src/parse/content/main-content.js";
import { MarkdownDraft } from "../../src/parse/content/markdown.js";
import { parseDocument } from "../../src/parse/html/document.js";
import { linesOf } from "../../src/parse/html/selectors.js";

const sentence = (subject: string): string =>
  `The ${subject} was mended in the spring, after a long winter of storms, and the town turned out to see it.`;
const mainOf = (html: string): string[] => linesOf(mainContentOf(parseDocument(html)).root);
const markdownOf = (html: string): Promise<string> =>
  new MarkdownDraft(parseDocument(html), "https://example.com/docs/page").write();

test("an article is told from what stands around it, with or without telling names", () => {
  const story = ["bridge", "mill", "church", "pier"].map(sentence);
  const body = story.map((line) => `<p>${line}`).join("");
  const menu = ["Home", "News", "Sport", "Weather"].map((name) => `<li><a href="/${name}">${name}</a>`).join("");
  expect(
    mainOf(`<nav><ul>${menu}</ul></nav><article>${body}<div class="share-buttons">Share this</div></article>
      <aside>${sentence("advert")}</aside><div id=comments><p>${sentence("comment")}</div><footer>All rights reserved</footer>`),
  ).toEqual(story);
  expect(mainOf(`<div><ul>${menu}</ul></div><div>${body}</div><div><ul>${menu}</ul></div>`)).toEqual(story);
});

test("a short notice loses its comments, unless they are all that it has", () => {
  const comments = `<div id=comments><p>${sentence("comment")}</div>`;
  expect(mainOf(`<p>${sentence("pier")}</p>${comments}`)).toEqual([sentence("pier")]);
  expect(mainOf(`<h1>Thread</h1>${comments}`)).toEqual(["Thread", sentence("comment")]);
});

test("a page of nothing but links keeps them", () => {
  expect(mainOf('<ul><li><a href="/a">Apples</a><li><a href="/b">Beans</a></ul>')).toEqual(["Apples", "Beans"]);
});

test("Markdown keeps the code, tables and lists of a manual", async () => {
  const markdown = await markdownOf(`<base href="/v2/"><main><h1>Sorting<a class=headerlink href="#s">¶</a></h1>
    <p>Call <code><em>sort</em>()</code>, as <a href="lists#sort">lists</a> do.
    <div class="highlight-python"><pre>if a <span>&lt;</span> b:\n    swap(a, b)</pre></div>
    <table><tr><th>Key<th>Cost<tr><td>a|b<td><p>low<p>fixed</table><ol><li>One<ul><li>Inner</ul><li>Two</ol>
    <dl><dt>stable<dd>Keeps the order.<dt><a href=heaps>Heaps</a></dl></main>`);
  expect(markdown).toMatch(/^# Sorting\n/);
  expect(markdown).toContain("Call `sort()`, as [lists](https://example.com/v2/lists#sort) do.");
  expect(markdown).toContain("```python\nif a < b:\n    swap(a, b)\n```");
  expect(markdown).toContain("| Key | Cost |\n| --- | --- |\n| a\\|b | low<br>fixed |");
  expect(markdown).toMatch(/1\. One\n +- Inner\n2\. Two/);
  expect(markdown).toContain("**stable**\n\nKeeps the order.\n\n[Heaps](https://example.com/v2/heaps)");
});

test("a page whose prose is all in one table is still a table", async () => {
  const rows = ["bridge", "mill", "church", "school", "pier"].map((name) => `<tr><td>${name}<td>${sentence(name)}`);
  expect(await markdownOf(`<table><tbody>${rows.join("")}</table>`)).toContain(`| mill | ${sentence("mill")} |`);
});

test("a page's text stays text in Markdown", async () => {
  const markdown = await markdownOf(
    '<main><p>Type &lt;script&gt;alert(1)&lt;/script&gt; or [a](b), or <a href="javascript:alert(1)">click</a>.<pre>```\n&lt;b&gt;</pre></main>',
  );
  const [prose, code] = markdown.split("\n\n");
  expect(prose).not.toMatch(/(?<!\\)<\/?script|javascript:|(?<!\\)\[a\]\(/);
  expect(code).toMatch(/^(`{4,}|~{3,})\n```\n<b>\n\1$/);
});
