import { describe, expect, test } from "vitest";
import { markdownOf, sectionAt, sectionsOf, textSectionsOf } from "../../src/parse/markdown/markdown.js";
import { content, file, PAGE } from "./support.js";

const sections = (html: string) => sectionsOf(content(html), PAGE);
const outline = (html: string) =>
  sections(html).map(({ headings, anchor, markdown }) => [headings.join(" > "), anchor, markdown]);

const MANUAL = `<p>Lead<section id=ropes><h1>Ropes</h1><p>Intro
  <dl><dt id=Rope>Rope<dd><p>A class.<dl><dt id=Rope.tie>tie<dt id=Rope.bind>bind<dd><p id=é>Ties.</dl><p>Of the class.</dl>
  <p>Of the page.<div class=note><h3>Note</h3>Wet.</div><h2 id=knots>Knots</h2><p>Many.<h3>Loops</h3><h2>End</h2></section>`;

test("a page splits at headings and at terms with an id, and text after a definition goes back to its parent", () => {
  expect(outline(MANUAL)).toEqual([
    ["", null, "Lead"],
    ["Ropes", "ropes", "# Ropes\n\nIntro\n\nOf the page.\n\n> **Note**\n>\n> Wet."],
    ["Ropes > Rope", "Rope", "**Rope**\n\nA class.\n\nOf the class."],
    ["Ropes > Rope > tie", "Rope.tie", "**tie**"],
    ["Ropes > Rope > bind", "Rope.bind", "**bind**\n\nTies."],
    ["Ropes > Knots", "knots", "## Knots\n\nMany."],
    ["Ropes > Knots > Loops", null, "### Loops"],
    ["Ropes > End", null, "## End"],
  ]);
});

test("the sections as text are the same sections", () => {
  const texts = textSectionsOf(content(MANUAL), PAGE);
  expect(texts.map(({ id }) => id)).toEqual(sections(MANUAL).map(({ id }) => id));
  expect(texts[2]).toMatchObject({ title: "Rope", isDefinition: true, text: "A class.\nOf the class." });
  expect(texts[5]).toMatchObject({ title: "Knots", isDefinition: false, text: "Many.", anchor: "knots" });
});

test("a fragment gives its section with the subsections, in the page's order", () => {
  const at = (fragment: string) => sectionAt(content(MANUAL), fragment);
  expect(at("knots")).toBe("## Knots\n\nMany.\n\n### Loops");
  expect(at("Rope")).toBe("**Rope**\n\nA class.\n\n**tie**\n\n**bind**\n\nTies.\n\nOf the class.");
  expect([at("Rope.tie"), at("%C3%A9")]).toEqual(Array(2).fill("**tie**\n\n**bind**\n\nTies."));
  expect([at("nowhere"), at("%"), at("")]).toEqual([null, null, null]);
});

test.each([
  "<h2 id=k>Knots</h2>",
  "<h2><a name=k></a>Knots</h2>",
  "<h2><span id=k>Knots</span></h2>",
  "<div id=page><div class=sect2 id=k><div><h2>Knots<a id=id-1.2 class=indexterm></a></h2></div></div></div>",
  "<section id=id7><span id=k></span><h2>Knots</h2></section>",
  "<div class=refentry id=k><a id=id-1.2 class=indexterm></a><div><h2>Knots</h2></div></div>",
  "text<a name=k></a><h2>Knots</h2>",
  "<p><a id=k></a></p><h2>Knots</h2>",
  "<div id=k><h2>Knots</h2></div>",
  "<ul><li id=k><h2>Knots</h2></ul>",
  "<h2>Knots</h2><a id=user-content-k class=anchor href=#k></a>",
  "<dl><dt><a id=k></a>Knots<dd>x</dl>",
])("the anchor is found in %s", (html) =>
  expect(sections(html).at(-1)).toMatchObject({ anchor: "k", headings: ["Knots"] }),
);

describe("an id stays with its section", () => {
  const h = (level: number, title: string, text = "", id = "") =>
    `<h${level} id="${id}">${title}</h${level}><p>${text}</p>`;
  const [a, b, c] = [h(2, "Ropes"), h(2, "Sails"), h(2, "Oars")];
  const kept = h(2, "Knots", "KEPT");
  const example = (text: string, id = "") => h(3, "Example", text, id);

  test.each<[string, string, string]>([
    ["its text changes", kept, h(2, "Knots", "KEPT and more")],
    ["others come, go and move", a + kept + b, c + kept + a],
    ["it is renumbered", h(2, "2.1. Knots", "KEPT", "2-1-knots"), h(2, "3.4. Knots", "KEPT", "3-4-knots")],
    ["its counted anchor shifts", h(2, "Knots", "KEPT", "id7"), h(2, "Knots", "KEPT", "id8")],
    ["it is reworded under its anchor", h(2, "Knots", "KEPT", "knots"), h(2, "Hitches", "KEPT", "knots")],
    ["its parent is reworded", a + h(3, "Loops", "KEPT"), b + h(3, "Loops", "KEPT")],
    ["the page is retitled", h(1, "One", "KEPT"), h(1, "Two", "KEPT")],
    [
      "its title comes to repeat",
      a + example("KEPT", "example"),
      b + example("", "example") + a + example("KEPT", "example-1"),
    ],
    ["one of its like goes", a + example("") + b + example("KEPT"), b + example("KEPT")],
    [
      "its likes are its siblings",
      a + h(2, "Try") + b + h(2, "Try", "KEPT"),
      c + h(2, "Try") + a + h(2, "Try") + b + h(2, "Try", "KEPT"),
    ],
    ["a wrapper's id passes to another", `<div id=main>${kept}</div>`, `<div id=main>${a}${kept}</div>`],
    [
      "an earlier post is deleted",
      `<div id=p1>${h(3, "Re")}</div><div id=p2>${h(3, "Re", "KEPT")}</div><div id=p3>${h(3, "Re")}</div>`,
      `<div id=p2>${h(3, "Re", "KEPT")}</div><div id=p3>${h(3, "Re")}</div>`,
    ],
    ["a signature changes", "<dl><dt id=f>f(a)<dd>KEPT</dl>", "<dl><dt id=f>f(a, b)<dd>KEPT</dl>"],
  ])("when %s", (_, before, after) => {
    const idIn = (html: string) => sections(html).find(({ markdown }) => markdown.includes("KEPT"))?.id;
    expect(idIn(before)).toEqual(expect.any(String));
    expect(idIn(after)).toBe(idIn(before));
  });

  test("and with no other, on any page", () => {
    const page = content(`a${h(1, "?") + h(1, "?") + a + a + example("", "x") + example("", "x") + h(2, "^")}`);
    const ids = [PAGE, `${PAGE}2`].flatMap((url) => sectionsOf(page, url).map(({ id }) => id));
    expect(new Set(ids).size).toBe(16);
  });

  test("and its hash changes only with it", () => {
    const hashIn = (html: string) => sections(html).find(({ headings }) => headings[0] === "Knots")?.hash;
    expect(hashIn(`${a}<div class=new>${kept}</div>${b}`)).toBe(hashIn(kept));
    expect(hashIn(`${kept}more`)).not.toBe(hashIn(kept));
  });
});

describe("a Markdown file", () => {
  const source = [
    "# The *tides* of `a_b`",
    "See [ports](ports.md#east), ![map](map.png), [there][t], [here](#use) and `[not](ports.md#east)`.",
    "```sh\n# no heading\n[no](link.md)\n```",
    "Use\n---",
    "> # Quoted",
    "## Use",
    "[t]: https://other.example/",
  ].join("\n\n");

  test("is given as it is", () => expect(markdownOf(file(source))).toBe(source));

  test("splits at its own headings", () => {
    const found = sectionsOf(file(source), PAGE);
    expect(found.map(({ headings, anchor }) => [headings.at(-1), anchor])).toEqual([
      ["The tides of a_b", "the-tides-of-a_b"],
      ["Use", "use"],
      ["Use", "use-1"],
    ]);
    expect(found.map(({ markdown }) => markdown).join("\n\n")).toBe(source);
    expect(sectionAt(file(source), "use")).toBe("Use\n---\n\n> # Quoted");
    expect(textSectionsOf(file(source), PAGE)[0]?.text).toMatch(/^See ports, .*\n# no heading\n\[no]\(link.md\)$/);
  });

  test("has its links replaced, but not in code", () => {
    const [ports, map] = ["ports.md#east", "map.png"].map((path) => new URL(path, PAGE).href);
    const links = new Set<string>();
    markdownOf(file(source), (url) => void links.add(url));
    expect([...links]).toEqual([ports, map, "https://other.example/"]);
    expect(markdownOf(file(source), (url) => (url === ports ? "p.md#east" : undefined))).toBe(
      source.replace("ports.md#east", "p.md#east").replace("map.png", `${map}`),
    );
  });
});
