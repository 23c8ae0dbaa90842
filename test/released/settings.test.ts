import { expect, test } from "vitest";
import { Cli, FAST } from "../support/cli.js";
import { startSite } from "../support/site.js";
import released from "./command-line.json" with { type: "json" };
import { RecordingCli } from "./support.js";

/** Each differs from the default, and is written as `config` lists it. */
const REMEMBERED: Record<string, string | number | boolean> = {
  scope: "prefix",
  include: "/docs/",
  exclude: "/tag/",
  "max-depth": 3,
  sitemaps: false,
  feeds: false,
  "trap-guard": false,
  "check-external": true,
  "check-assets": true,
  pdf: true,
  priority: "example.com=5",
  order: "dfs",
  "recrawl-after": "2d",
  adaptive: true,
  "min-interval": "2h",
  "max-interval": "3d",
  store: "text",
  "keep-versions": 3,
  extract: "heading=h1",
  "change-selector": "main",
  "ignore-selector": ".ad",
  "require-selector": "main",
  delay: "1ms",
  "per-host": 3,
  concurrency: 5,
  "user-agent": "tester/1.0",
  "ignore-robots": true,
  timeout: "50s",
  retries: 1,
  patience: "2m",
  "max-body": "1MB",
  "min-free": "1KB",
  "allow-private": true,
};
const BUDGETS = { "max-pages": 9, "max-time": "1h", "max-pages-per-host": 9, "max-time-per-host": "1h" };
const COOKIES = "# Netscape HTTP Cookie File\nsite.test\tFALSE\t/\tFALSE\t0\tname\tvalue\n";

function asFlags(settings: typeof REMEMBERED): string[] {
  return Object.entries(settings).flatMap(([name, value]) =>
    typeof value === "boolean" ? [value ? `--${name}` : `--no-${name}`] : [`--${name}`, String(value)],
  );
}

function asToml(settings: typeof REMEMBERED, spell = (key: string) => key): string {
  return Object.entries(settings)
    .map(([key, value]) => `${spell(key)} = ${JSON.stringify(value)}\n`)
    .join("");
}

async function expectListed(cli: Cli, settings: typeof REMEMBERED, source: string): Promise<void> {
  const listed = await cli.json<object[]>("config");
  for (const [key, value] of Object.entries(settings)) {
    expect(listed).toContainEqual(expect.objectContaining({ key, value: String(value), source }));
  }
}

test("crawl and plan take every setting as a flag", async () => {
  const proxy = await startSite({ "*": "<main>Through the proxy</main>" });
  const opposites = Object.fromEntries(
    Object.entries(REMEMBERED).flatMap(([name, value]) => (typeof value === "boolean" ? [[name, !value]] : [])),
  );
  const unstored = ["--proxy", proxy.origin, "-H", "X-One: 1", "--header", "X-Two: 2"];
  const files = ["--seeds", "list.txt", "--cookies", "cookies.txt"];
  const flags = [...asFlags({ ...REMEMBERED, ...BUDGETS }), ...unstored, ...files, "--on-change", "cat > hook.jsonl"];
  const cli = new RecordingCli();
  cli.write("list.txt", "http://site.test/docs/\n");
  cli.write("cookies.txt", COOKIES);

  expect(await cli.json("crawl", flags, "--watch", "--no-watch")).toMatchObject({ added: 1 });
  expect(proxy.requests.at(-1)).toMatchObject({
    path: "http://site.test/docs/",
    headers: { "user-agent": "tester/1.0", "x-one": "1", "x-two": "2", cookie: "name=value" },
  });
  expect(JSON.parse(cli.read("hook.jsonl"))).toMatchObject({
    url: "http://site.test/docs/",
    kind: "added",
    title: null,
    id: 1,
  });
  await expectListed(cli, REMEMBERED, "remembered");

  await cli.ok("plan", flags, asFlags(opposites), "--render", "/app/", "--watch", "--no-watch");
  await cli.ok("crawl", unstored, asFlags(opposites), "--render", "/app/");
  await expectListed(cli, { ...opposites, render: "/app/" }, "remembered");
  cli.expectGiven(released.settingFlags);
});

test.each([
  ["kebab", (key: string) => key],
  ["camel", (key: string) => key.replace(/-(.)/g, (_dash, letter: string) => letter.toUpperCase())],
  ["snake", (key: string) => key.replaceAll("-", "_")],
])("the config file takes every key in %s case", async (_name, spell) => {
  const site = await startSite({ "*": "<main>Hello</main>" });
  const cli = new Cli();
  const listed = { ...REMEMBERED, ...BUDGETS, render: "/app/", watch: false, "on-change": "exit 0" };
  const settings = {
    ...listed,
    seeds: "list.txt",
    cookies: "cookies.txt",
    header: "X-One: 1",
    proxy: site.origin,
    db: "own.db",
    format: "urls",
    output: "pages.out",
    json: true,
    verbose: false,
    quiet: true,
  };
  const byHost = {
    priority: 1,
    "recrawl-after": "1d",
    delay: "2ms",
    "per-host": 1,
    timeout: "40s",
    "max-pages-per-host": 5,
    "max-time-per-host": "2h",
  };
  // A config file cannot name another.
  expect(["config", ...Object.keys(settings)].sort()).toEqual(released.configKeys.toSorted());
  expect(Object.keys(byHost)).toEqual(released.hostKeys);
  cli.write("list.txt", "http://site.test/docs/\n");
  cli.write("cookies.txt", COOKIES);
  cli.write("crawlite.toml", `${asToml(settings, spell)}[hosts."site.test"]\n${asToml(byHost, spell)}`);

  expect(JSON.parse(await cli.ok("crawl"))).toMatchObject({ added: 1 });
  expect(cli.read("pages.out")).toBe("http://site.test/docs/\n");
  expect(cli.read("own.db")).toMatch(/^SQLite/);
  await expectListed(cli, listed, "file");
});

test("the config file takes arrays and tables", async () => {
  const site = await startSite({ "/": "<h1>Hello</h1>" });
  const cli = new Cli();
  cli.write(
    "crawlite.toml",
    `seeds = ["${site.url()}"]
exclude = ["/a/", "/b/"]
[priority]
"example.com" = 5
[recrawl-after]
"*" = "3d"
"/news/" = "2d"
[header]
X-One = "1"
[extract."/"]
heading = "h1"`,
  );
  expect(JSON.parse(await cli.ok("crawl", FAST, "--format", "jsonl"))).toMatchObject({ fields: { heading: "Hello" } });
  expect(site.requests.at(-1)?.headers["x-one"]).toBe("1");
  await expectListed(cli, { exclude: "/b/", priority: "example.com=5", "recrawl-after": "/news/=2d" }, "file");
});
