import { expect, test } from "vitest";
import { priorityOf } from "../../src/policy/host-rules.js";
import { ScopeRules } from "../../src/policy/scope.js";
import { root, settingsOf, hostSeedsOf } from "./settings.js";

const SEED = root("https://example.com/docs/start");

test.for([
  ["host", "http://www.example.com/blog", null],
  ["host", "https://example.com:8443/", "out-of-scope"],
  ["host", "https://blog.example.com/", "out-of-scope"],
  ["prefix", "https://example.com/docs/a/b?x=/", null],
  ["prefix", "https://example.com/docs-old/", "out-of-scope"],
  ["prefix", "https://example.com/?next=/docs/", "out-of-scope"],
  ["domain", "https://a.b.example.com/", null],
  ["domain", "https://notexample.com/", "out-of-scope"],
  ["domain", "https://example.com.evil.test/", "out-of-scope"],
  ["any", "https://other.test/", null],
  ["any", `https://other.test/${"x".repeat(8192)}`, "too-long"],
] as const)("scope %s, case %#", ([scope, url, skip]) => {
  expect(new ScopeRules(settingsOf({ scope })).skipFor(url, 1, hostSeedsOf(url, [SEED], scope))).toBe(skip);
});

test.for([
  ["/docs/a", 2, null],
  ["/docs/a", 3, "too-deep"],
  ["/docs/a.pdf", 1, "excluded"],
  ["/blog", 3, "excluded"],
] as const)("%s at depth %i gives %s", ([path, depth, skip]) => {
  const rules = new ScopeRules(settingsOf({ include: "/docs/", exclude: "/*.pdf$", maxDepth: 2 }));
  const url = `https://example.com${path}`;
  expect(rules.skipFor(url, depth, hostSeedsOf(url, [SEED]))).toBe(skip);
});

test.for([
  ["https://a.test/docs", "https://a.test/docs/", false],
  ["https://a.test/docs/", "https://a.test/login", false],
  ["https://b.test/docs/", "https://a.test/", true],
] as const)("a seed %s that redirects to %s takes in the whole site: %s", ([seed, target, whole]) => {
  const hostSeeds = hostSeedsOf("https://a.test/", [root(seed), root(target, { via: seed })]);
  expect([hostSeeds.hasFolderOf("https://a.test/docs/x"), hostSeeds.hasFolderOf("https://a.test/x")]).toEqual([
    true,
    whole,
  ]);
});

test("secrets go to a seed's host and port, never in the clear, and not to the target of its redirect", () => {
  const roots = [SEED, root("https://cdn.test/", { via: SEED.url })];
  const urls = ["https://www.example.com/", "http://example.com/", "https://example.com:81/", "https://cdn.test/"];
  expect(urls.map((url) => hostSeedsOf(url, roots).trusts(url))).toEqual([true, false, false, false]);
});

test.for([
  ["www.a.test", 9, 1],
  ["x.a.test", 9, 9],
  ["x.a.test", null, 2],
  ["x.b.a.test", null, 3],
  ["other.test", null, 0],
] as const)("%s, with a seed's priority of %s, has %i", ([host, ofSeeds, priority]) => {
  const { priorities } = settingsOf({ priority: { "a.test": 1, "*.a.test": 2, "*.b.a.test": 3 } });
  expect(priorityOf(priorities, host, ofSeeds)).toBe(priority);
});
