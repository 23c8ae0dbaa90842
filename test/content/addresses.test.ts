import { expect, test } from "vitest";
import { addressOf } from "../../src/parse/content/addresses.js";
import { identityOf, targetsIn } from "../../src/parse/content/targets.js";
import { buildTree } from "../../src/parse/content/tree-builder.js";
import { sourceOf } from "../../src/parse/html/syntax/source.js";

const BASE = "https://yard.test/";

test("an address that is wrapped without end is cut short, and still told from another", () => {
  const [a, b] = ["a", "b"].map((end) => addressOf(`${"https://x.test/?u=".repeat(20_000)}${end}`, BASE, false));
  expect(a?.length).toBeLessThan(300);
  expect(a).not.toBe(b);
});

test("a site's link to itself is one at its .com and at home, but another site's domains are not", () => {
  const addresses = ["/help", "https://www.yard.com/help", "https://pay.com/", "https://pay.test/"];
  const root = buildTree(sourceOf(addresses.map((href) => `<a href="${href}">Go</a>`).join("")), false);
  expect(targetsIn({ root, base: BASE }).map(identityOf)).toEqual([
    "//yard/help",
    "//yard/help",
    "//pay",
    "//pay.test",
  ]);
});
