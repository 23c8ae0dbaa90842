// Whatever a page says, a parser of Markdown must read back the same text with the same markup, and no other.
import fc from "fast-check";
import { expect, test } from "vitest";
import type { Element } from "../../src/parse/content/tree.js";
import { markdownOf, sectionsOf, textSectionsOf } from "../../src/parse/markdown/markdown.js";
import { content, escaped, file, PAGE, parser, treeOf } from "./support.js";

const RUNS = { seed: 13, numRuns: Number(process.env.FUZZ_RUNS ?? 400) };
const PIECES = [
  ..."*_~`[]()<>!#+-=|:&\\$.\"'@/".split(""),
  ..."a b 1 é 字 。 € 😀 ** __ ~~ ``` --- 1. ]( ]: [x] <b> <!-- &amp; &#35; www.a.b http://a.b/ a@b.c".split(" "),
  ...Array<string>(8).fill(" "),
  "\u00a0",
  "\u3000",
];
const text = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 5 }).map((all) => escaped(all.join("")));
const several = (part: fc.Arbitrary<string>) =>
  fc.array(part, { minLength: 1, maxLength: 4 }).map((all) => all.join(""));
const within = (tags: string[], part: fc.Arbitrary<string>) =>
  fc.tuple(fc.constantFrom(...tags), part).map(([tag, inner]) => tag.replace("…", () => inner));

const leaf = fc.oneof(text, text, text, within(["<code>…</code>", "<br>", '<img src=i alt="…">'], text));
const STYLES = ["<em>…</em>", "<strong>…</strong>", "<del>…</del>"];
const styled = fc.oneof(leaf, within(STYLES, several(fc.oneof(leaf, within(STYLES, leaf)))));
const line = several(
  fc.oneof(styled, styled, within(["<a href=u>…</a>", "<em><a href=u>…</a></em>"], several(styled))),
);
const block = fc.oneof(within(["<p>…</p>"], line), within(["<pre>x…\n</pre>"], several(text)));
const nested = within(["<ul><li>…</ul>", "<ol><li>…</ol>", "<blockquote>…</blockquote>"], several(block));
const page = several(
  fc.oneof(
    block,
    within(["<h2>…</h2>", "<table><tr><th>h<th>h<tr><td>…<td>x</table>"], line),
    within(["…", "<ul><li>…</ul>", "<blockquote>…</blockquote>"], several(fc.oneof(nested, block))),
  ),
);

/** Each character that is seen, with the markup around it. */
function reading(element: Element, around: string[] = []): string[] {
  return element.children.flatMap((node) => {
    const marks = [...new Set(around)].sort().join(" ");
    if (typeof node === "string") return Array.from(node.replace(/\s/g, ""), (character) => `${character} ${marks}`);
    if (node.name === "img") return `image ${marks}`;
    const isSilent = /^(?:p|br|thead|tbody)$/.test(node.name) || (node.name === "code" && element.name === "pre");
    return reading(node, isSilent ? around : [...around, node.name === "s" ? "del" : node.name]);
  });
}

test.each([false, true])("random text and markup are read back as they were (anchors: %s)", (anchors) => {
  fc.assert(
    fc.property(page, text, (plain, id) => {
      const root = treeOf(plain.replace("<p>", () => `<p id="${id}">`));
      const markdown = markdownOf({ root, heading: null, base: PAGE, markdown: null }, undefined, { anchors });
      expect(reading(treeOf(parser.render(markdown))), markdown).toEqual(reading(root));
    }),
    RUNS,
  );
});

const MANY = 20_000;
const NESTS =
  "<blockquote> <ul><li> <dl><dt_id=t>t<dd> <table><tr><td> <b><a_href=x> <div_class=note> <sup> <math><mfrac>";
test.each([
  ...NESTS.split(" ").map((tags) => `${tags.replace("_", " ")}a`.repeat(MANY / 10)),
  ...["*a ", "\\(", "$a", "<", "[", "www.", "\n", "`"].map((piece) => escaped(piece.repeat(MANY))),
  `<table>${"<tr><td rowspan=0 colspan=1000>a<td>b".repeat(MANY / 10)}</table>`,
  `<table><tr>${"<th>a".repeat(MANY / 10)}${"<tr><td>b<td>c".repeat(MANY / 10)}</table>`,
])("a hostile page gives Markdown of a size like its own (%#)", (html) => {
  for (const hostile of [content(html), file(html)]) {
    expect(markdownOf(hostile, (url) => url).length).toBeLessThan(20 * html.length);
    // A section may have no words, as an empty fence has none.
    const ids = new Set(sectionsOf(hostile, PAGE).map(({ id }) => id));
    expect(textSectionsOf(hostile, PAGE).filter(({ id }) => !ids.has(id))).toEqual([]);
  }
});
