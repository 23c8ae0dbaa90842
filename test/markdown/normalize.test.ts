import { describe, expect, test } from "vitest";
import { linesIn } from "../../src/parse/content/tree.js";
import { content, escaped, markdown } from "./support.js";

const LINES = ["if a:", "", "  b = 2"];
const each = (line: (text: string, number: number) => string, between = "") =>
  LINES.map((text, at) => line(text, at + 1)).join(between);
const CODE = LINES.join("\n");

describe("code has its lines and no numbers", () => {
  test.each(
    Object.entries({
      "Pygments, inline": `<div class="highlight-py"><div class=highlight><pre>${each((text, n) => `<span class=linenos>${n}</span>${text}\n`)}</pre></div></div>`,
      "Pygments, in a table": `<div class="highlight-py"><table class=highlighttable><tr><td class=linenos><div class=linenodiv><pre>1\n2\n3</pre></div><td class=code><div><pre>${CODE}</pre></div></table></div>`,
      Chroma: `<pre><code data-lang=py>${each((text, n) => `<span class=line><span class=ln>${n}</span><span class=cl>${text}\n</span></span>`)}</code></pre>`,
      "Chroma, with styles": `<pre><code class=language-py>${each((text, n) => `<span><span style="user-select:none">${n}</span><span>${text}\n</span></span>`)}</code></pre>`,
      Rouge: `<div class="language-py highlighter-rouge"><pre><code><table class=rouge-table><tr><td class="rouge-gutter gl"><pre class=lineno>1\n2\n3\n</pre><td class=rouge-code><pre>${CODE}\n</pre></table></code></pre></div>`,
      "highlight.js": `<pre><code class="hljs py"><table class=hljs-ln>${each((text, n) => `<tr><td class="hljs-ln-line hljs-ln-numbers"><div data-line-number=${n}></div><td class="hljs-ln-line hljs-ln-code">${text}`)}</table></code></pre>`,
      Prism: `<pre class="line-numbers language-py"><code>${CODE}<span class=line-numbers-rows><span></span></span></code><button>Copy</button></pre>`,
      Docusaurus: `<div><pre class=language-py><code>${each((text) => `<span class=token-line><span>${text}</span><br></span>`)}</code></pre><button>Copy</button></div>`,
      VitePress: `<div class=language-py><span class=lang>py</span><pre><code>${each((text) => `<span class=line>${text}</span>`, "\n")}</code></pre><div class=line-numbers-wrapper><span>1</span><br><span>2</span></div></div>`,
      "lines by style alone": `<pre data-language=py>${each((text) => `<span class=line>${text}</span>`)}</pre>`,
      "Expressive Code": `<pre data-language=py>${each((text, n) => `<div class=ec-line><div class=gutter><div class=ln>${n}</div></div><div class=code>${text || "\n"}</div></div>`)}</pre>`,
      GitHub: `<table class=highlight-py>${each((text, n) => `<tr><td class=blob-num data-line-number=${n}><td class=blob-code>${text}`)}</table>`,
      SyntaxHighlighter: `<table class=lang-py><tr><td class=gutter>${each((_, n) => `<div class=line>${n}</div>`)}<td class=code><div>${each((text) => `<div class=line><code>${text.replaceAll(" ", "&nbsp;")}</code></div>`)}</div></table>`,
      Doxygen: `<div class="fragment lang-py">${each((text, n) => `<div class=line><a id=l0000${n}></a><span class=lineno> ${n}</span>${text}</div>`, "\n")}</div>`,
      "no pre": `<code class=language-py>${CODE}</code>`,
    }),
  )("%s", (_, html) => {
    expect(markdown(html)).toBe(`\`\`\`py\n${CODE}\n\`\`\``);
    expect(linesIn(content(html).root)).toEqual(["if a:", "  b = 2"]);
  });

  test("numbers that are code or data stay", () => {
    expect(markdown("<pre class=line-numbers><span class=mi>1</span>\n<span>2</span></pre>")).toBe("```\n1\n2\n```");
    expect(markdown("<table><tr><td>1<td class=code>E1<tr><td>2<td class=code>E2</table>")).toContain("| 2 | E2 |");
  });
});

describe("a formula is its TeX, once", () => {
  const TEX = String.raw`a_{i} < \frac{b*c}{2}`;
  const tex = escaped(TEX);
  const mathml = `<math><semantics><mi>a</mi><annotation encoding="application/x-tex">${tex}</annotation></semantics></math>`;

  test.each(
    Object.entries({
      "MathJax 2": `<span class=MathJax_Preview>a</span><span class=MathJax><nobr>a</nobr></span><script type=math/tex>${TEX}</script>`,
      "MathJax 3": `<mjx-container><mjx-math>a</mjx-math><mjx-assistive-mml>${mathml}</mjx-assistive-mml></mjx-container>`,
      KaTeX: `<span class=katex><span class=katex-mathml>${mathml}</span><span class=katex-html>a</span></span>`,
      Wikipedia: `<span class=mwe-math-element><span style="display:none"><math alttext="{\\displaystyle ${tex}}"></math></span><img alt=a src=a.svg></span>`,
      Sphinx: `<span class="math notranslate">\\(${tex}\\)</span>`,
      "a picture": `<img class=math src=a.png alt="${tex}">`,
      "text for MathJax": `\\(${tex}\\)`,
      dollars: `$${tex}$`,
    }),
  )("%s", (_, html) => {
    expect(markdown(`<p>So ${html}.`)).toBe(`So $${TEX}$.`);
    expect(linesIn(content(`<p>So ${html}.`).root)).toEqual([`So ${TEX}.`]);
  });

  test.each([
    `<script type="math/tex; mode=display">${TEX}</script>`,
    `<span class=katex-display><span class=katex>${mathml}</span></span>`,
    `<div class=math>\n\\[${tex}\\]</div>`,
    `<div class=math><p><img src=a.png alt="${tex}"></div>`,
    `$$${tex}$$`,
  ])("on its own line: %s", (html) => expect(markdown(`So ${html}`)).toBe(`So\n\n$$\n${TEX}\n$$`));

  test("MathML without a source is translated", () => {
    const html = "<math><mfrac><msup><mi>x</mi><mn>2</mn></msup><msqrt><mi>sin</mi><mi>y</mi></msqrt></mfrac></math>";
    expect(markdown(html)).toBe(String.raw`$\frac{x^{2}}{\sqrt{\sin y}}$`);
  });

  test.each(["$5 and $6", "$HOME\\bin;$PATH", "match \\(foo\\) or \\[abc\\]", "$$ or $$$"])("%s is none", (text) =>
    expect(linesIn(content(text).root)).toEqual([text]),
  );

  test("a lone variable is one only on a page of formulas", () => {
    expect(markdown("<p>Let $A$ be")).toBe("Let \\$A\\$ be");
    expect(markdown("<p>Let $A$ be<p>$\\pi$")).toBe("Let $A$ be\n\n$\\pi$");
  });

  test("a formula is no way in for HTML", () => {
    expect(markdown("<script type=math/tex><img src=x>[a](b)</script>")).toBe("$< img src=x>[a] (b)$");
  });
});

test.each([
  '<img src="data:image/gif;base64,R0" data-src=a.jpg alt=A>',
  "<img src=small.jpg data-lazy-src=a.jpg alt=A>",
  "<img data-original=a.jpg alt=A>",
  '<img src=/blank.gif data-srcset="s.jpg 300w, a.jpg 900w" alt=A>',
  '<picture><source srcset="a.jpg 2x,s.jpg"><img alt=A></picture>',
  "<img src=/placeholder.png alt=A><noscript><img src=a.jpg alt=A></noscript>",
  "<img data-src=a.jpg alt=A> <noscript><img src=a.jpg alt=A></noscript>",
  "<noscript><img src=a.jpg alt=A></noscript><img data-src=a.jpg alt=A>",
  "<img src=a.jpg alt=A><noscript><img src=count.gif width=1 height=1></noscript>",
])("an image has its real address, once: %s", (html) => expect(markdown(html)).toBe("![A](a.jpg)"));

test.each([
  "<h2>Knots<a class=headerlink href=#k>¶</a></h2>",
  "<h2><a href=#k>#</a> Knots</h2>",
  "<h2>Knots<a class=hash-link href=/docs/page#k>&#8203;</a></h2>",
  "<h2><a class=toc-backref href=#id2>Knots</a><a class=headerlink href=#k>¶</a></h2>",
  "<h2><a class=header href=#k>Knots</a></h2>",
  "<h2>Knots</h2><a class=sl-anchor-link href=#k><span>Section titled Knots</span></a>",
  "<h2>Knots<span class=mw-editsection>[<a href=?edit>edit</a>]</span></h2>",
])("a permalink leaves no mark: %s", (html) => expect(markdown(html)).toBe("## Knots"));

test.each(
  Object.entries({
    "roles, in order":
      "<ul role=tablist><li role=tab>npm<li role=tab>pip</ul><div><div role=tabpanel>a</div><div role=tabpanel hidden>b</div></div>",
    "roles, by name":
      "<div role=tablist><button role=tab aria-controls=y>pip</button><button role=tab id=t>npm</button></div><div role=tabpanel aria-labelledby=t>a</div><div role=tabpanel id=y hidden>b</div>",
    Bootstrap:
      "<ul class='nav nav-tabs'><li><a href=#x>npm</a><li><a href=#y>pip</a></ul><div><div class=tab-pane id=x>a</div><div class=tab-pane id=y>b</div></div>",
    MkDocs:
      "<div class=tabbed-set><input><div class=tabbed-labels><label>npm</label><label>pip</label></div><div><div class=tabbed-block>a</div><div class=tabbed-block>b</div></div></div>",
    VitePress:
      "<div class=vp-code-group><div class=tabs><input><label>npm</label><input><label>pip</label></div><div class=blocks><div>a</div><div>b</div></div></div>",
    "sphinx-design":
      "<div><input><label class=sd-tab-label>npm</label><div>a</div><input><label class=sd-tab-label>pip</label><div>b</div></div>",
  }),
)("every tab has its label: %s", (_, html) => expect(markdown(html)).toBe("**npm**\n\na\n\n**pip**\n\nb"));
