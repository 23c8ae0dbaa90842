import { expect, test } from "vitest";
import { FieldReader } from "../../src/parse/fields/fields.js";
import { pathProblem } from "../../src/parse/fields/json-path.js";
import { parseJson } from "../../src/parse/files/json.js";
import { parseDocument } from "../../src/parse/html/document.js";

const script = (json: string): string => `<script type="application/ld+json">${json}</script>`;

function taken(reader: FieldReader, selector: string): unknown {
  return reader.fields([{ name: "all", selector, attribute: null, all: true }]).all;
}

function ofPage(html: string): FieldReader {
  return new FieldReader({ document: () => parseDocument(html), json: () => undefined });
}

const SHOP = [
  script("{not json"),
  script(
    `/*<![CDATA[*/ [{"@type": "BreadcrumbList", "itemListElement": [{"name": "Home"}, {"name": "Lamps"}]}] /*]]>*/`,
  ),
  script(`<!-- {"@context": "https://schema.org", "@graph": [
    {"@type": "Organization", "@id": "#maker", "name": "Quayside"},
    {"@type": ["Thing", "https://schema.org/Product"], "name": {"@value": "Brass
lamp"}, "gtin": 12345678901234567890, "brand": {"@id": "#maker"},
     "offers": [{"@type": "Offer", "price": 19.50}, {"@type": "Offer", "price": "24.00", "seller": null}]},
    {"@type": "WebPage", "mainEntity": {"@type": "Recipe", "cookTime": "PT1H"}},
    {"@type": "ProductGroup", "hasVariant": [{"size": "S"}, {"size": "L"}]}]} -->`),
].join("");

test.each([
  ["offers.price", ["19.50", "24.00"]],
  ["offers[1].price", ["24.00"]],
  ["offers.0.price", ["19.50"]],
  ["offers[-1].@type", ["Offer"]],
  ["offers[0]", ['{"@type":"Offer","price":19.50}']],
  ["offers.seller", []],
  ["name", ["Quayside", "Brass lamp"]],
  ["Product.name", ["Brass lamp"]],
  ["Offer.price", ["19.50", "24.00"]],
  ["brand.name", ["Quayside"]],
  ["brand[0].name", ["Quayside"]],
  ["gtin", ["12345678901234567890"]],
  ["@graph.gtin", ["12345678901234567890"]],
  ["itemListElement.name", ["Home", "Lamps"]],
  ["cookTime", ["PT1H"]],
  ["size", ["S", "L"]],
  ["constructor", []],
])("jsonld:%s is %j", (path, values) => {
  expect(taken(ofPage(SHOP), `jsonld:${path}`)).toEqual(values);
});

const DATA = '{"items": [{"id": 9007199254740993, "tags": ["a", "b"]}, {"id": 1e3, "ok": false}], "a.b": {"7": "x"}}';

test.each([
  ["items.id", ["9007199254740993", "1e3"]],
  ["$.items[*].id", ["9007199254740993", "1e3"]],
  [".items[].tags", ["a", "b"]],
  ["items[1].ok", ["false"]],
  ["items[2].id", []],
  ['["a.b"].7', ["x"]],
  ['["a.b"].*', ["x"]],
  ["$", [DATA.replaceAll(" ", "")]],
])("json:%s is %j", (path, values) => {
  expect(taken(new FieldReader({ document: () => null, json: () => parseJson(DATA) }), `json:${path}`)).toEqual(values);
});

test("references that multiply at each step come to an end", () => {
  const references = Array.from({ length: 2000 }, () => ({ "@id": "#a" }));
  const page = ofPage(script(JSON.stringify({ "@id": "#a", "@type": "Person", knows: references })));
  expect(taken(page, "jsonld:knows.knows.knows.knows.age")).toEqual([]);
});

test.each(["json:", "json:a..b", "json:a[", "jsonld:a[?(@.b)]"])("%s is no path", (text) => {
  expect(pathProblem(text)).toContain("is not a path");
});
