import { describe, expect, test } from "vitest";
import { markdownOf } from "../../src/parse/markdown/markdown.js";
import { content, escaped, markdown, PAGE } from "./support.js";

const cases = (table: [name: string, html: string, expected: string][]) =>
  test.each(table)("%s", (_, html, expected) => expect(markdown(html)).toBe(expected));

describe("text", () => {
  test.each([
    "wal_level and max_wal_senders",
    "a*b",
    "2 * 3 * 4",
    "f(*args, **kwargs)",
    "_private and _other",
    "see [1] and a[i][j]",
    "C:\\Users\\me",
    "a < b > c, AT&T, x <= 3",
    "from $5 to $10, or $5-$10",
    "~/.bashrc takes ~5 ms",
    "#1 in a | b, 1.5 times",
    "-1 is https://example.com/a_b?c=d&e=f.",
  ])("%s needs no escape", (text) => expect(markdown(escaped(text))).toBe(text));

  test.each([
    ["__init__", "\\_\\_init\\_\\_"],
    ["a*b*c", "a\\*b\\*c"],
    ["<script>alert(1)</script>", "\\<script>alert(1)\\</script>"],
    ["[a](b)", "[a]\\(b)"],
    ["[a]: b", "\\[a]: b"],
    ["# one", "\\# one"],
    ["1984. A year", "1984\\. A year"],
    ["&amp;", "\\&amp;"],
    ["$x$", "\\$x\\$"],
    // GFM would take the backslash into the link, and leave the tag bare.
    ["www.example.com/<b>", "www\\.example.com/\\<b>"],
  ])("%s stays text", (text, expected) => expect(markdown(escaped(text))).toBe(expected));
});

describe("within a line", () =>
  cases([
    ["spaces move out of emphasis", "a<b> b </b>c<i></i>", "a **b** c"],
    ["emphasis that meets is one", "<b>a</b><b>b<b>c</b></b>", "**abc**"],
    ["emphasis that Markdown cannot say is a tag", "<b>注意：</b>内容", "<strong>注意：</strong>内容"],
    ["code has no emphasis", "<code><em>sort</em>()</code><code>;</code>", "`sort();`"],
    ["code may have backticks", "<code>`a`</code>", "`` `a` ``"],
    ["code keeps its links", "<code>Vec&lt;<a href=t>T</a>&gt;</code>", "`Vec<`[`T`](t)`>`"],
    ["powers stay raised", "10<sup>3</sup> H<sub>2</sub>O 1<sup>st</sup>", "10<sup>3</sup> H<sub>2</sub>O 1st"],
    ["an old price stays struck", "<del>£9</del> £7", "~~£9~~ £7"],
    ["two breaks end a paragraph", "a<br>b<br> <br>- c<br>", "a  \nb\n\n\\- c"],
    ["a script is no link", "<a href='javascript:x()'>click</a>", "click"],
    ["an address stays whole", "Go!<a href='a b(c'>x]</a>", "Go\\![x\\]](a%20b\\(c)"],
    ["a link to its own text", "<a href=https://a.example/>https://a.example/</a>", "<https://a.example/>"],
    ["a hash route is kept", "<h2><a href='#/guide'>Guide</a></h2>", "## [Guide](page#/guide)"],
  ]));

describe("blocks", () =>
  cases([
    ["a heading that is a button", "<h3><button aria-expanded=false>Why?</button></h3><p>So.", "### Why?\n\nSo."],
    ["a heading by its role", "<div role=heading aria-level=4>C #</div>", "#### C \\#"],
    ["a folded answer", "<details><summary>Why?</summary>So.</details>", "**Why?**\n\nSo."],
    ["a question that is only a button", "<button aria-expanded=false>Why?</button><div>So.</div>", "**Why?**\n\nSo."],
    ["a card", "<a href=x><img src=i.png alt=I><h3>Lamp</h3><p>Brass</p></a>", "![I](i.png)\n\n### [Lamp](x)\n\nBrass"],
    ["nested lists", "<ol start=9><li>a<ul><li>b</ul><li>c</li><ul><li>d</ul></ol>", "9. a\n   - b\n10. c\n    - d"],
    ["code in an item", "<ul><li>a<pre>b\n\n c</pre><li>d</ul>", "- a\n\n  ```\n  b\n\n   c\n  ```\n\n- d"],
    ["two lists in a row", "<ol><li>a</ol><ol><li>b</ol>", "1. a\n\n1) b"],
    ["tasks", "<ul><li><input type=checkbox disabled checked> a<li>[x] b</ul>", "- [x] a\n- \\[x] b"],
    ["steps with headings", "<ol><li><h3>Cut</h3>a<li><h3>Glue</h3>b</ol>", "### 1. Cut\n\na\n\n### 2. Glue\n\nb"],
    ["a fence in code", "<pre>```\n&lt;b></pre>", "````\n```\n<b>\n````"],
    ["definitions", "<dl><dt>a<dd>b<div><dt><a href=c>c</a><dd>d</div></dl>", "**a**\n\nb\n\n[c](c)\n\nd"],
    ["a signature", "<dl><dt class=sig>f(<em>*a</em>, <em>**b</em>)<dd>c</dl>", "**`f(*a, **b)`**\n\nc"],
    ["a DocBook note", "<div class=note><h3 class=title>Note</h3><p>a</div>", "> **Note**\n>\n> a"],
    [
      "a Sphinx warning",
      "<div class='admonition warning'><p class=admonition-title>Warning<p>a</div>",
      "> **Warning**\n>\n> a",
    ],
    ["a warning by its colour", "<div class='alert alert-danger'>Hot.</div>", "> **Danger**\n>\n> Hot."],
    ["a page that is a note", "<div class=note><h1>Monday</h1>a</div>", "# Monday\n\na"],
    [
      "an Asciidoctor note",
      "<div class='admonitionblock tip'><table><tr><td class=icon><div class=title>Tip</div><td>a</table></div>",
      "> **Tip**\n>\n> a",
    ],
    [
      "a footnote",
      "a<sup><a href=#n>[1]</a></sup><aside class=footnote id=n role=note><span class=label>[1]</span><p>b</aside>",
      "a[[1]](page#n)\n\n[1] b",
    ],
  ]));

describe("tables", () =>
  cases([
    ["no header", "<table><tr><td>a<td>b<tr><td>c</table>", "| | |\n| --- | --- |\n| a | b |\n| c | |"],
    [
      "a header in bold",
      "<table><tr><td><b>a</b><td><b>b</b><tr><td>c<td>d</table>",
      "| **a** | **b** |\n| --- | --- |\n| c | d |",
    ],
    [
      "spans",
      "<table><tr><th>a<th>b<th>c<tr><td rowspan=2>d<td colspan=2>e<tr><td>f<td>g<tr><td colspan=99>h</table>",
      "| a | b | c |\n| --- | --- | --- |\n| d | e | e |\n| d | f | g |\n| h | | |",
    ],
    [
      "two rows of header",
      "<table><caption>T</caption><thead><tr><th rowspan=2>a<th colspan=2>b<tr><th>c<th>d<tbody><tr><td>1<td>2<td>3</table>",
      "**T**\n\n| a | b<br>c | b<br>d |\n| --- | --- | --- |\n| 1 | 2 | 3 |",
    ],
    [
      "blocks in cells",
      "<table><tr><th>a<th>b<tr><td><p>c|d<ul><li>e</ul><td><pre>f | g\n h</pre></table>",
      "| a | b |\n| --- | --- |\n| c\\|d<br>- e | `f \\| g`<br>&nbsp;`h` |",
    ],
    ["lists in columns", "<table><tr><td><ul><li>a<ul><li>b</ul></ul><td>c</table>", "- a\n  - b\n\nc"],
    ["one column with code", "<table><tr><th>a<tr><td>b<pre>c\nd</pre></table>", "a\n\n- b\n\n  ```\n  c\n  d\n  ```"],
    ["a layout", "<table><tr><td>a<td><h2>b</h2><p>c</table>", "a\n\n## b\n\nc"],
    [
      "data within a layout",
      "<table><tr><td>a<td><table><tr><th>b<th>c<tr><td>d<td>e</table></table>",
      "a\n\n| b | c |\n| --- | --- |\n| d | e |",
    ],
  ]));

describe("for the mirror", () => {
  const html = `<section id=s><span id=old></span><h2>Title<a class=headerlink href=#s>¶</a></h2>
    <p>A <a name=n></a><a href="other#x">link</a>.<pre><b id=rule>rule</b></pre>
    <table><tr><th>a<th>b<tr id=row><td id='"><b>|'>c<td id=":r1:">d</table></section><a id=end></a>`;

  test("every id has an anchor, and only there", () => {
    expect(markdownOf(content(html))).not.toContain("<a");
    expect(markdownOf(content(html), (url) => url.replace(/.*other/, "other.md"), { anchors: true })).toBe(
      [
        '<a id="s"></a><a id="old"></a>',
        "## Title",
        '<a id="n"></a>A [link](other.md#x).',
        '<a id="rule"></a>',
        "```\nrule\n```",
        '<a id="end"></a>',
        '| a | b |\n| --- | --- |\n| <a id="row"></a><a id="&#34;&#62;&#60;b&#62;&#124;"></a>c | d |',
      ].join("\n\n"),
    );
  });

  test("the wrappers of the content have anchors too", () => {
    const page = content("<div id=top><main id=main><p>a</main></div>");
    const root = (page.root.children[0] as typeof page.root).children[0] as typeof page.root;
    expect(markdownOf({ ...page, root }, undefined, { anchors: true })).toBe('<a id="top"></a><a id="main"></a>a');
  });

  test("links are offered for replacing as the URL standard resolves them", () => {
    const hrefs = ["", "#", "#a", "a#b c", "a #b", " ../b?c#d.e ", "//x.example#é", "?q#a#b", "mailto:a@b.example#c"];
    const links: string[] = [];
    markdownOf(content(hrefs.map((href) => `<a href="${href}">x</a>`).join("")), (url) => void links.push(url));
    expect(links).toEqual(hrefs.map((href) => new URL(href, PAGE).href));
  });
});
