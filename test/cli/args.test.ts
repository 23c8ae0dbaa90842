import { expect, test } from "vitest";
import { Args, type Flag } from "../../src/cli/args.js";

const FLAGS: Flag[] = [
  { name: "include", type: "value", repeatable: true, help: "" },
  { name: "output", alias: "o", type: "value", help: "" },
  { name: "quiet", alias: "q", type: "switch", help: "" },
  { name: "verbose", alias: "v", type: "switch", help: "" },
];

const parse = (...argv: string[]): Args => new Args("crawl", argv, FLAGS);

test("no flag swallows the URL after it", () => {
  const args = parse("--include", "/a", "one.test", "--include=/b", "two.test", "--quiet", "three.test");
  expect(args.values("include")).toEqual(["/a", "/b"]);
  expect(args.words).toEqual(["one.test", "two.test", "three.test"]);
});

test("the last of a repeated flag holds", () => {
  expect(parse("-o", "a", "--output", "b", "-o", "a").value("output")).toBe("a");
  expect(parse("-o", "a", "--output=b").value("output")).toBe("b");
  expect(parse("--quiet", "--no-quiet").switch("quiet")).toBe(false);
  expect(parse("--no-quiet", "-vq").switch("quiet")).toBe(true);
  expect(parse().switch("quiet")).toBeUndefined();
});

test.each(["007", "1e3", "-5", "-", "true", "'quoted'", "a=b", "a b", ""])("the value %j stays as typed", (value) => {
  expect(parse("--output", value).value("output")).toBe(value);
  expect(parse(`--output=${value}`).value("output")).toBe(value);
});

test("what follows -- is words", () => {
  expect(parse("1.0", "--", "--odd").words).toEqual(["1.0", "--odd"]);
});
