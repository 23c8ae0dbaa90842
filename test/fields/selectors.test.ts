import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { LIMITS } from "../../src/model/limits.js";
import { extractFields, FieldReader } from "../../src/parse/fields/fields.js";
import { parseDocument } from "../../src/parse/html/document.js";
import { scopedProblem, selectAll, selectorProblem } from "../../src/parse/html/selectors.js";
import { Matcher } from "../../src/parse/selectors/matcher.js";
import { fuzzing } from "../parse/fuzz-settings.js";

const TAGS = ["div", "span", "em", "section", "fieldset", "legend", "select", "option", "input"];
const ATTRIBUTES = [
  "",
  "",
  " class=a",
  ' class="a b"',
  " id=x",
  " lang=de",
  " disabled",
  " selected",
  " type=radio checked",
];

const { nodes: markup } = fc.letrec<{ nodes: string; node: string }>((tie) => ({
  nodes: fc.array(tie("node"), { maxLength: 4 }).map((nodes) => nodes.join("")),
  node: fc.oneof({ maxDepth: 4 }, fc.constantFrom("", "Tide", " ", "ebb &amp; flow", "<br>", "<em></em>"), {
    weight: 4,
    arbitrary: fc
      .tuple(fc.constantFrom(...TAGS), fc.constantFrom(...ATTRIBUTES), tie("nodes"))
      .map(([tag, attributes, inner]) => `<${tag}${attributes}>${inner}</${tag}>`),
  }),
}));

const SIMPLE = `.a .b #x [lang] [class^=a] [class~="b"] [class!=a] [id="X"i] :first-child :last-child :only-child
  :first-of-type :last-of-type :only-of-type :nth-child(2) :nth-child(odd) :nth-last-child(-n+2) :nth-of-type(2n)
  :nth-last-of-type(1) :nth-child(n) :empty :parent :contains(Tide) :icontains("EBB") :contains(deebb) :lang(de)
  :checked :selected :disabled :enabled :input :root :hover`.split(/\s+/);
const COMBINATOR = fc.constantFrom(" ", " ", " > ", " + ", " ~ ");

function chainOf(extra: fc.Arbitrary<string>): fc.Arbitrary<string> {
  const compound = fc.tuple(fc.constantFrom("*", "*", "*", "div", "span", "em"), extra).map((parts) => parts.join(""));
  return fc
    .tuple(compound, fc.array(fc.tuple(COMBINATOR, compound), { maxLength: 2 }))
    .map(([first, rest]) => first + rest.flat().join(""));
}

const simple = fc.oneof(fc.constant(""), fc.constantFrom(...SIMPLE));
const inner = chainOf(simple);
// Within a :has() with a combinator, node-html-parser misreads the pseudo-classes that stand for other selectors.
const relative = chainOf(fc.constantFrom("", "", ".a", "#x", ":first-child", ":empty"));
const nested = fc.oneof(
  simple,
  fc.tuple(fc.constantFrom("is", "not", "where"), inner, inner).map(([name, a, b]) => `:${name}(${a}, ${b})`),
  fc.tuple(fc.constantFrom("", "> ", "+ ", "~ ", ":scope > "), relative).map(([lead, of]) => `:has(${lead}${of})`),
  inner.map((of) => `:nth-child(2 of ${of})`),
);
const selectors = fc.array(chainOf(nested), { minLength: 1, maxLength: 2 }).map((list) => list.join(", "));

const idsOf = (html: string, css: string): string =>
  selectAll(parseDocument(html), css)
    .map(({ id }) => id)
    .join();

test("a selector matches what node-html-parser matches", () => {
  const agrees = fc.property(markup, selectors, (html, css) => {
    const document = parseDocument(html);
    const all = document.querySelectorAll("*");
    const places = (matches: typeof all): number[] => matches.map((match) => all.indexOf(match));
    expect(places(selectAll(document, css))).toEqual(places(document.querySelectorAll(css)));
  });
  fc.assert(agrees, fuzzing);
});

test("within an element, a selector matches what node-html-parser finds from there", () => {
  const agrees = fc.property(markup, fc.constantFrom("", "> ", "+ ", ":scope "), relative, (html, lead, css) => {
    const matcher = new Matcher(parseDocument(html));
    const { elements } = matcher.index;
    for (const [at, element] of elements.entries()) {
      const expected = element.querySelectorAll(lead + css).map((match) => elements.indexOf(match));
      if (at > 0 && !scopedProblem(lead + css)) expect(matcher.select(lead + css, at)).toEqual(expected);
    }
  });
  fc.assert(agrees, fuzzing);
});

test.each([
  ["H2", "h,g"],
  [String.raw`.md\:wide`, "p"],
  [`[data-x='a"b\\\\']`, "p"],
  ["h2:has(+ :is(p, ul))", "h"],
  ["h2:has(+ p:not(.md\\:wide))", ""],
  ["body < html, p < body > h2:last-child", ",g"],
])("%s matches %j", (css, ids) => {
  expect(idsOf(`<h2 id=h></h2><p id=p class="md:wide" data-x='a"b\\'></p><h2 id=g></h2>`, css)).toBe(ids);
});

// Each of these would take minutes if any element were tried against all of its siblings or ancestors.
describe("a large page", () => {
  const wide = parseDocument(`<h1></h1>${"<p>a</p>".repeat(50_000)}${"<i></i>".repeat(50_000)}`);
  const deep = parseDocument(`${"<div>".repeat(500)}${"<b>a</b>".repeat(20_000)}`);

  test.each([
    ["h2 ~ p", 0],
    ["h1 ~ p ~ p + i", 1],
    ["p:nth-last-child(2n)", 25_000],
    ["i:first-of-type, p:last-of-type", 2],
    ["p:has(~ h2)", 0],
    [":not(h2 ~ *):nth-child(odd of i)", 25_000],
  ])("of siblings gives %s", (css, count) => expect(selectAll(wide, css)).toHaveLength(count));

  test.each([
    ["p div div div div div b", 0],
    ["div:has(div:has(div i)) b", 0],
    ["div:contains(aaab), b:lang(de)", 0],
    ["div div div > b", 20_000],
  ])("of many levels gives %s", (css, count) => expect(selectAll(deep, css)).toHaveLength(count));

  test("gives a row for each of its siblings", () => {
    const rules = [{ name: "next", selector: "+ p:nth-child(odd)", attribute: null, all: false }];
    const rows = [...new FieldReader({ document: () => wide, json: () => undefined }).rows("p", rules)];
    expect(rows.filter(({ fields }) => fields.next === "a")).toHaveLength(25_000);
  });

  test("repeats the text of matches within each other only up to a limit", () => {
    const page = parseDocument(`${"<div>".repeat(500)}${"a".repeat(1024 * 1024)}`);
    const { all } = extractFields(page, [{ name: "all", selector: "div", attribute: null, all: true }]);
    expect(all).toHaveLength(LIMITS.matchedChars / 1024 / 1024);
  });
});

test.each([
  ["//h1", "write h1"],
  ['//div[@class="price"]/span[2]/text()', "write div.price > span:nth-of-type(2)"],
  ["//*[@id='main']//a[contains(@href, '/a/')]", "write #main a[href*='/a/']"],
  ["/html/body/*[1]", "write html > body > :nth-child(1)"],
  [".//dt/following-sibling::dd[1]", "write dt + dd"],
  ["div[@data-id]", "write div[data-id]"],
  ["(//a)[1]/..", "XPath, which is not CSS; write a CSS selector, such as div.item > a"],
  ["h1 > b::text", "::text, which is not CSS; write h1 > b"],
  ["p::before", "is not a CSS selector"],
  ["p >", "ends in a combinator"],
  ["p:nth-child", "needs a number"],
  ["p:nonsense", "Unknown pseudo-class"],
])("%s is refused: %s", (typed, message) => {
  expect(selectorProblem(typed)).toContain(message);
});
