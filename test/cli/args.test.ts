import { expect, test } from "vitest";
import { parse } from "../../src/cli/args/parser.js";
import { ROUTES } from "../../src/cli/routes.js";

const argsOf = async (...argv: string[]) => (await parse(argv, ROUTES)).args;

test.each([
  [
    "crawl --include /a one.test --include=/b two.test -q x.test",
    { include: ["/a", "/b"], url: ["one.test", "two.test", "x.test"] },
  ],
  ["crawl -o a --output b -o a", { output: "a" }],
  ["crawl -o a --output=b", { output: "b" }],
  ["crawl --quiet --no-quiet", { quiet: false }],
  ["crawl --no-quiet -vq", { quiet: true, verbose: true }],
  ["crawl --feeds=false --pdf=true --sitemaps false", { feeds: false, pdf: true, sitemaps: false, url: [] }],
  ["--json --db status -q crawl one.test", { json: true, db: "status", quiet: true, url: ["one.test"] }],
  ["search 1.0 - -5 -q -- true --odd -- -", { query: ["1.0", "-", "-5", "true", "--odd", "--", "-"], quiet: true }],
  ["search help", { query: ["help"] }],
  ["config -- set user-agent -x", { action: "set", key: "user-agent", value: "-x" }],
  ["seed --format xml --format CSV", { format: "csv" }],
  ["schedule 1d --for launchd -- --max-time 10m", { every: "1d", for: "launchd", flag: ["--max-time", "10m"] }],
])("%s is read", async (line, args) => {
  expect(await argsOf(...line.split(" "))).toMatchObject(args);
});

test("a switch that is not given is neither on nor off", async () => {
  expect((await argsOf("crawl")).quiet).toBeUndefined();
});

test.each(["007", "1e3", "-5", "-", "true", "'quoted'", "a=b", "a b", ""])("%j stays as typed", async (text) => {
  expect(await argsOf("crawl", "--output", text)).toMatchObject({ output: text });
  expect(await argsOf("crawl", `--output=${text}`)).toMatchObject({ output: text });
  expect(await argsOf("crawl", text)).toMatchObject({ url: [text] });
  expect(await argsOf("show", text)).toMatchObject({ url: text });
});

test.each([
  ["run", 'there is no command "run". To start, resume or recrawl, run: crawlite crawl'],
  ["show", "name a page: crawlite show URL"],
  ["show a b", 'show has no use for "b"'],
  ["status -- -x", 'status has no use for "-x"'],
  ["show --jsno a.test", "show has no flag --jsno; did you mean --json?"],
  ["crawl --no-sitemap", "crawl has no flag --no-sitemap; did you mean --no-sitemaps?"],
  ["crawl --maxDepth 1", "crawl has no flag --maxDepth; did you mean --max-depth?"],
  ["crawl --url a.test", "crawl has no flag --url"],
  ["crawl -qx", "crawl has no flag -qx"],
  ["crawl -q=yes", "-q takes no value. Use --quiet or --no-quiet."],
  ["crawl --no-feeds=true", "--no-feeds takes no value"],
  ["crawl -o -- a.test", "--output needs a value: --output PATH"],
  ["changes --format xml", '--format takes table, jsonl, json, csv, atom or digest, not "xml"'],
  ["report brokn", 'not "brokn"; did you mean broken?'],
])("%s is refused", async (line, message) => {
  await expect(argsOf(...line.split(" "))).rejects.toMatchObject({
    exitCode: 2,
    message: expect.stringContaining(message),
  });
});
