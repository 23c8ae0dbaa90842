import fc from "fast-check";
import { expect, test } from "vitest";
import { LIMITS } from "../../src/model/limits.js";
import { compilePattern } from "../../src/parse/pattern.js";
import { parseRobots, productToken } from "../../src/parse/robots.js";
import { fuzzing, textOf } from "./fuzz-settings.js";

const read = (file: string | Buffer) => parseRobots(Buffer.from(file), "crawlite");
const blocked = (file: string | Buffer) => ["/a", "/b", "/c"].filter(read(file).blockedBy).join(" ");
const latin1 = (text: string) => Buffer.from(text, "latin1");
const SHUT_A = "User-agent: *\nDisallow: /a\n";

test.each([
  ["crawlite/0.1.0", "crawlite"],
  [" MJ12bot (+https://a.example)", "mj12bot"],
  ["Mozilla/5.0 (compatible; FooBot/1.0)", "foobot"],
  [
    "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; Foo-Bot/2; +http://a.example/bot) Chrome/1 Safari/1",
    "foo-bot",
  ],
  ["Mozilla/5.0 (X11; Linux x86_64) Gecko/20100101 Firefox/120.0 Archiver/2", "archiver"],
  ["Mozilla/5.0 (X11; Linux x86_64) Gecko/20100101 Firefox/120.0", "mozilla"],
  ["", ""],
])("the token of %j is %j", (agent, token) => expect(productToken(agent)).toBe(token));

test.each([
  ["our group replaces *", `${SHUT_A}User-agent: CrawLite/2\nDisallow: /b`, "/b"],
  ["an empty group of ours allows all", `${SHUT_A}User-agent: crawlite`, ""],
  [
    "groups merge",
    "User-agent: crawlite\nDisallow: /a\nUser-agent: x\nDisallow: /b\nUser-agent: crawlite\nDisallow: /c",
    "/a /c",
  ],
  ["part of a token is another agent", "User-agent: crawl\nUser-agent: crawlite2\nUser-agent: *bot\nDisallow: /", ""],
  ["agents in a list", "User-agent: x, crawlite\nDisallow: /a", "/a"],
  [
    "other records end no group",
    "User-agent: crawlite\nSitemap: /s\nCrawl-delay: 1\n\nUser-agent: x\nDisallow: /a",
    "/a",
  ],
  ["an empty rule ends the agents", "User-agent: crawlite\nDisallow:\nUser-agent: x\nDisallow: /", ""],
  ["rules before any group", "Disallow: /b\nUser-agent: *\nDisallow: /a # why", "/a"],
  ["the longer rule, then Allow", "User-agent: *\nDisallow: /\nAllow: /a\nDisallow: /b\nAllow: /b", "/c"],
  ["escapes add no length", "User-agent: *\nDisallow: /%61\nAllow: /a", ""],
  ["typos", "useragent *\nDissallow : /a\n\tdisalow /b\nDisallow:\u00a0/c\u00a0", "/a /b /c"],
  ["CR line ends", SHUT_A.replaceAll("\n", "\r"), "/a"],
  ["a byte order mark", `\ufeff${SHUT_A}`, "/a"],
  ["half a byte order mark", latin1(`\xef\xbb${SHUT_A}`), "/a"],
  ["UTF-16", Buffer.from(`\ufeff${SHUT_A}`, "utf16le"), "/a"],
  ["UTF-16, big end first, unmarked", Buffer.from(SHUT_A, "utf16le").swap16(), "/a"],
  ["an HTML page", "<!doctype html><p>Disallow: /</p><p>Not found", ""],
  ["rules wrapped in HTML", "<html><body>User-agent: *<br>Disallow: /a<br/></body>", "/a"],
])("%s", (_, file, expected) => expect(blocked(file)).toBe(expected));

test("names the rule that decided, and never forbids robots.txt itself", () => {
  const robots = read("User-agent: *\ndisallow: /\ndisallow:  /voilà # no");
  expect(["/voil%C3%A0/1", "/x", "/robots.txt"].map(robots.blockedBy)).toEqual([
    "Disallow: /voilà",
    "Disallow: /",
    null,
  ]);
});

test("a rule in a legacy encoding matches either spelling", () => {
  const robots = read(latin1("User-agent: *\nDisallow: /caf\xe9"));
  expect(["/caf%E9", "/caf%C3%A9", "/cafe"].filter(robots.blockedBy)).toEqual(["/caf%E9", "/caf%C3%A9"]);
});

test.each([
  ["User-agent: *\nCrawl-delay: 0.25", 250],
  ["User-agent: *\nCrawl-delay: 1,5", 1500],
  ["User-agent: *\nCrawl-delay: 10 seconds", 10_000],
  ["User-agent: *\nCrawl-delay: -1", 0],
  ["User-agent: *\nCrawl-delay: soon\nCrawl-delay: 2", 2000],
  ["User-agent: x\nCrawl-delay: 9\nUser-agent: crawlite\nCrawl-delay: 1\nUser-agent: y\nCrawl-delay: 99", 1000],
  ["User-agent: *\nDisallow: /a\nCrawl-delay: 9\nUser-agent: crawlite\nDisallow: /b", 0],
])("the delay in %j is %s ms", (file, ms) => expect(read(file).crawlDelayMs).toBe(ms));

test("sitemaps belong to no group", () => {
  const file =
    "Sitemap: /S.xml\nUser-agent: x\nsite-map : https://a.example/b\nSitemap: /S.xml\nSitemap:\nhttps://a.example/sitemap.txt";
  expect(read(file).sitemaps).toEqual(["/S.xml", "https://a.example/b", "https://a.example/sitemap.txt"]);
});

test.each(["Disallow: /", "Allow: /a"])("a line cut to %j by the size limit is no rule", (cut) => {
  const start = `${SHUT_A.padEnd(LIMITS.robotsBytes - cut.length - 1, "#")}\n${cut}`;
  expect([blocked(start), blocked(`${start}rchive\nDisallow: /b\n`)]).toEqual(["/a", "/a"]);
});

test("the index picks the rule that trying them all would", () => {
  const path = (...units: string[]) =>
    fc.string({ unit: fc.constantFrom(...units), maxLength: 5 }).map((text) => `/${text}`);
  const rules = fc.array(
    fc.tuple(fc.constantFrom("Allow", "Disallow"), path("a", "b", "?", "*"), fc.constantFrom("", "$")),
  );
  fc.assert(
    fc.property(rules, path("a", "b", "?"), (list, target) => {
      const longest = (field: string) =>
        Math.max(
          0,
          ...list
            .filter(([f, p, end]) => f === field && compilePattern(p + end)(target))
            .map(([, p, end]) => (p + end).length),
        );
      const robots = read(`User-agent: *\n${list.map(([field, p, end]) => `${field}: ${p}${end}`).join("\n")}`);
      expect(robots.blockedBy(target) !== null).toBe(longest("Disallow") > longest("Allow"));
    }),
    fuzzing,
  );
});

test("any bytes give usable rules", () => {
  const text = textOf([
    "User-agent:",
    "*",
    "\n",
    "\r",
    "Disallow:",
    "Allow ",
    "/",
    "%",
    "$",
    "#",
    "Crawl-delay:",
    "9",
    ".",
    "<br>",
    "\xff",
    "\0",
  ]);
  fc.assert(
    fc.property(text, fc.constantFrom("utf8", "latin1", "utf16le"), (file, encoding) => {
      const robots = read(Buffer.from(`User-agent: *\n${file}`, encoding));
      expect(robots.blockedBy("/9") ?? "Disallow: ").toMatch(/^Disallow: /);
      expect(Number.isSafeInteger(robots.crawlDelayMs) && robots.crawlDelayMs >= 0).toBe(true);
    }),
    fuzzing,
  );
});
