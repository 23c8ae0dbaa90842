import { join } from "node:path";
import { expect, test } from "vitest";
import { Project, refusal } from "./support.js";

const CLEAN = `# The café job
seeds = ["Example.com", "https://me:sesame@a.org/docs/#top"]
max-depth = 3
delay = 0
sitemaps = false
max-pages = 100
exclude = [
  "/café/",
  "/*.pdf$",
]

[hosts."*.a.org"]
priority = 5
recrawl-after = "1h"

[hosts."example.com"]
delay = "2s"
per-host = 1
timeout = "5s"
max-pages-per-host = 10
max-time-per-host = "1m"
`;

const SETTINGS = {
  configSeeds: ["https://example.com/", "https://a.org/docs/"],
  maxDepth: 3,
  delayMs: 0,
  sitemaps: false,
  maxPages: 100,
  exclude: ["/café/", "/*.pdf$"],
  priorities: [{ rule: "*.a.org", value: 5 }],
  recrawlRules: [{ rule: "*.a.org", value: 3_600_000 }],
  hosts: [
    {
      rule: "example.com",
      value: { delayMs: 2000, perHost: 1, timeoutMs: 5000, maxPagesPerHost: 10, maxTimePerHostMs: 60_000 },
    },
  ],
};

test.each<[string, string | Uint8Array]>([
  ["a clean file", CLEAN],
  ["a BOM", `\ufeff${CLEAN}`],
  ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
  ["CR", CLEAN.replaceAll("\n", "\r")],
  ["UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le")],
  ["big-endian UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le").swap16()],
  ["Windows-1252", Buffer.from(CLEAN, "latin1")],
  ["curly quotes", CLEAN.replace(/"(.*?)"/g, "“$1”")],
  ["curly single quotes", CLEAN.replace(/"(.*?)"/g, "‘$1’")],
  ["curly closing quotes", CLEAN.replace(/"(.*?)"/g, '"$1”')],
  ["snake case", CLEAN.replace(/(?<=[a-z])-/g, "_")],
  ["camel case", CLEAN.replace(/-([a-z])/g, (_, letter: string) => letter.toUpperCase())],
  ["a switch's opposite", CLEAN.replace("sitemaps = false", "no-sitemaps = true")],
  ["an unquoted host", CLEAN.replace('hosts."example.com"', "hosts.example.com")],
  ["a pasted URL for a host", CLEAN.replace('hosts."example.com"', 'hosts."https://Example.com/"')],
])("%s is read", (_, content) => {
  const project = new Project(content);
  expect(project.crawl().settings).toMatchObject(SETTINGS);
  expect(project.remembered).not.toContain("sesame");
});

test("tables of entries are read, with or without quotes", () => {
  const project = new Project(
    'max-depth = inf\npriority = { a.org = 1, "b.org" = 2 }\n[recrawl-after]\n"*" = "1s"\n"/a.b" = 0\n[header]\nX-A = "b"',
  );
  expect(project.crawl().settings).toMatchObject({
    maxDepth: Infinity,
    priorities: [
      { rule: "a.org", value: 1 },
      { rule: "b.org", value: 2 },
    ],
    recrawlMs: 1000,
    recrawlRules: [{ rule: "/a.b", value: 0 }],
    headers: { "x-a": "b" },
  });
});

test("unquoted hosts stay apart, whatever their labels", () => {
  const project = new Project(
    "[hosts.a.com]\nper-host = 1\n[hosts.a.com.au]\nper-host = 3\n[hosts.delay.org]\ndelay = 0",
  );
  expect(project.crawl().settings.hosts).toEqual([
    { rule: "a.com", value: { perHost: 1 } },
    { rule: "a.com.au", value: { perHost: 3 } },
    { rule: "delay.org", value: { delayMs: 0 } },
  ]);
});

test("paths start at the file's folder, with either slash", () => {
  const project = new Project();
  project.write("seeds = 'lists\\new.txt'\ncookies = \"../cookies.txt\"", "job/c.toml");
  expect(project.crawl({ config: "job/c.toml" }).settings).toMatchObject({
    seedFile: join(project.cwd, "job/lists/new.txt"),
    cookieFile: join(project.cwd, "cookies.txt"),
  });
});

test.each([
  ["delay = 500", 'line 2: delay "500" needs a unit, as in 500s, 500ms'],
  ["recrawl-after = 24", 'line 2: recrawl-after "24" needs a unit'],
  ["delay = 1s", "line 2: put text in quotes"],
  ["scope = domain", "line 2: put text in quotes"],
  ["exclude = [/a, /b]", "line 2: put text in quotes"],
  ['exclude = [\n"/a",\n/b,\n]', "line 4: put text in quotes"],
  ['exclude = [\n"/a"\n"/b"\n]', "line 4: this is not valid TOML"],
  ["feeds = False", "line 2: this is not valid TOML (invalid value)"],
  ["delay: 1s", "line 2: this is not valid TOML (illegal character in key)"],
  ["delay =", "line 2: this is not valid TOML (invalid value)"],
  ["delay =\u00a00", "line 2: there is an invisible character in column 8"],
  ["\x1a", "line 2: there is an invisible character in column 1"],
  ["```toml", "line 2: this is not valid TOML (illegal character in key)"],
  ["recrawl-after = 1h30m", "line 2: put text in quotes"],
  ["max-body = 10MB", "line 2: put text in quotes"],
  ["proxy = http://localhost:3128", "line 2: put text in quotes"],
  ["; note", "line 2: this is not valid TOML (illegal character in key)"],
  ['exclude = "/a"\nexclude = "/b"', "line 3: this is not valid TOML (trying to redefine"],
  ["max-depth = 1\nmaxDepth = 2", "line 3: max-depth is set twice"],
  ['retries = 1\ndealy = "1s"', 'line 3: there is no setting "dealy"; did you mean delay?'],
  ["[crawl]\nretries = 1", 'line 2: there is no setting "crawl"'],
  ['[host."a.org"]\nper-host = 1', "did you mean hosts?"],
  ["max-time = 2024-01-01", "line 2: max-time takes DURATION"],
  ['seeds = "C:\\Users\\me\\seed.txt"', "line 2: this is not valid TOML (invalid non-hex character in unicode escape)"],
  ['seeds = "lists\\new.txt"', "'single quotes'"],
  ['output = "\\report.csv"', "'single quotes'"],
  ['seeds = ["a.org", "not a url"]', 'line 2: seeds: "not a url" is not a URL'],
  ['seeds = ["a.org priority=1"]', "use a [hosts] table"],
  ['exclude = ["/a”, “/b"]', "curly quote"],
  ["[hosts.*.a.org]", "line 2: this is not valid TOML (illegal character in key)"],
  ['[hosts."a.org:8080"]\nper-host = 1', 'line 2: "a.org:8080" has a port'],
  ['[hosts."a.org"]\ndelay = "1s"\n[hosts."b.org"]\ndelay = 5', 'line 5: delay "5" needs a unit'],
  ['[hosts."a.org"]\nscope = "any"', "line 3: scope cannot be set per host; move it above"],
  ['[hosts."a.org".header]\ntimeout = "1s"', "line 2: a host's table cannot hold a table of header"],
  ['[hosts]\ndelay = "1s"', "line 3: a host's settings go under a heading"],
  ['[header]\nX-A = "b"\ndelay = "1s"', "line 4: delay has ended up under [header]"],
  ['[priority]\n"a.org" = 1\nmax_depth = 3', "line 4: max_depth has ended up under [priority]"],
  ["[priority]\n*.a.org = 1", "line 3: this is not valid TOML (illegal character in key)"],
])("%j is refused", (lines, message) => {
  expect(refusal(() => new Project(`# delay = "1s"\n${lines}\n`).crawl())).toContain(message);
});

test.skipIf(process.platform === "win32")("a drive letter is refused where there are no drives", () => {
  expect(refusal(() => new Project("seeds = 'C:\\seed.txt'").crawl())).toContain("is a Windows path");
});

test("a word processor's file is refused", () => {
  expect(refusal(() => new Project("{\\rtf1 delay = 0}").crawl())).toContain("save it as plain text");
});

test.each([
  'header = "A: sesame',
  "header = A: sesame",
  'header = "sesame"',
  "[header]\nA = sesame",
  'proxi = "sesame"',
])("the refusal of %j keeps the secret", (toml) => {
  expect(refusal(() => new Project(toml).crawl())).not.toContain("sesame");
});
