import fc from "fast-check";
import { expect, test } from "vitest";
import { compilePattern, compileUrlPattern } from "../../src/parse/pattern.js";
import { normalizeUrl, splitUrl } from "../../src/parse/url.js";
import { fuzzing, textOf } from "./fuzz-settings.js";

test.each([
  ["/tea", "/teapot", true],
  ["/tea", "/Tea", false],
  ["/tea", "/x/tea", false],
  ["/*.pdf$", "/a.pdf.pdf", true],
  ["/*.pdf$", "/a.pdf?x", false],
  ["/a*a$", "/a", false],
  ["/a$b", "/a$b", true],
  ["/*?f[", "/e?f%5Bx%5D=1", true],
  ["/a|b", "/a", false],
  ["/a|b", "/a%7cb", true],
  ["/café", "/caf%c3%a9", true],
  ["/%7Eann", "/~ann", true],
  ["/~ann", "/%7eann", true],
  ["/a%2Fb", "/a/b", false],
  ["/a%3Fb", "/a?b", false],
  ["/a%2Ab", "/a*b", true],
  ["/a%2Ab", "/axb", false],
  ["/a%24", "/a$", true],
  ["/a b", "/a%20b", true],
  ["/100%", "/100%", true],
  ["/go?to=https://a", "/go?to=https%3A%2F%2Fa", true],
  ["/go?to=%2Fa", "/go?to=/a", true],
  ["/*/shut", "/go?to=%2Fshut", false],
  ["/?q='", "/?q=%27", true],
  [`/${"*a".repeat(200)}b`, `/${"a".repeat(5000)}`, false],
])("%j against %j: %s", (pattern, text, expected) => expect(compilePattern(pattern)(text)).toBe(expected));

test.each([
  ["/blog", "https://a.example/blog/1", true],
  ["/*?page=", "https://a.example/x?page=2", true],
  ["/a.example", "https://a.example/", false],
  ["*/blog/*", "https://a.example/blog/1", true],
  ["*.PDF$", "https://a.example/x.PDF", true],
  ["*.PDF$", "https://a.example/x.pdf", false],
  ["HTTPS://A.Example/Docs", "https://a.example/Docs/1", true],
  ["https://a.example/Docs", "https://a.example/docs", false],
  ["https://Bücher.example/größe 1", "https://bücher.example/größe 1", true],
  ["*://*.BÜCHER.example/", "http://www.bücher.example/", true],
  ["*.Shop.Example/*", "https://eu.shop.example/x", true],
  ["https://a.example:443/x", "https://a.example/x", true],
  ["https://a.example:443", "https://a.example:4430/", false],
  ["https://a.example$", "https://a.example/", true],
  ["https://a.example$", "https://a.example/x", false],
  ["http://[::1]:8080/", "http://[::1]:8080/x", true],
  ["A.example/news", "http://a.example/news/1", true],
  ["a.example/news", "http://b.example/a.example/news", false],
])("a user's %j against %j: %s", (pattern, url, expected) => {
  expect(compileUrlPattern(pattern)(normalizeUrl(url)!)).toBe(expected);
});

test("wildcards agree with a regular expression", () => {
  const text = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
  fc.assert(
    fc.property(text("a", "b", "/", "*"), fc.constantFrom("", "$"), text("a", "b", "/"), (pattern, end, target) => {
      return (
        compilePattern(pattern + end)(target) === new RegExp(`^${pattern.replaceAll("*", ".*")}${end}`).test(target)
      );
    }),
    fuzzing,
  );
});

test("a path as typed matches the URL that it becomes", () => {
  const typed = fc.string({ unit: fc.constantFrom(...Array.from("aZ/?=&é日😀 '\"<>`{}|^[]~:@+")), maxLength: 12 });
  fc.assert(
    fc.property(typed, (path) => {
      const url = normalizeUrl(`https://a.example/${path}x`)!;
      expect(compileUrlPattern(`https://A.example/${path}x$`)(url)).toBe(true);
      expect(compilePattern(`/${path}x$`)(splitUrl(url).target)).toBe(true);
    }),
    fuzzing,
  );
});

test("any text is a pattern", () => {
  const patterns = textOf(["*", "$", "/", "%", "%2", "://", "http", ".", ":", "?", "é", "a", "\ud800"], 10);
  fc.assert(
    fc.property(patterns, (pattern) => typeof compileUrlPattern(pattern)("https://a.example/") === "boolean"),
    fuzzing,
  );
});
