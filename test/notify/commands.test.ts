import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { Cli, FAST } from "../support/cli.js";
import { article } from "../support/history.js";
import { startSite } from "../support/site.js";
import { OUTAGE, startWebhook, storeChanges } from "./support.js";

/** A site whose price falls by one at each crawl. */
async function shop(...flags: string[]) {
  const cli = new Cli();
  const site = await startSite({ "/": (_q, _r, nth) => article("shop", `<p>A lamp for <b>£${40 - nth}</b> today.`) });
  await cli.crawl(site.url(), "--recrawl-after", 0, "--extract", "price=b", flags);
  const store = (changes: Parameters<typeof storeChanges>[1]) =>
    storeChanges({ db: cli.path("data/crawl.db"), clock: Date }, changes);
  return { cli, site, store };
}

test("a hook gets the digest, is not run for a baseline or for what its filters drop, and never sees the webhook", async () => {
  const hook = ["--on-change", '{ cat; echo "[$CRAWLITE_WEBHOOK]"; } >> told', "--notify-format", "digest"];
  const { cli, site } = await shop(...hook);
  await cli.crawl(hook, "--notify-match", "chair");
  await cli.crawl(hook, "--notify-include", "/shop/", "--notify-format", "jsonl");
  expect(existsSync(cli.path("told"))).toBe(false);
  const webhook = await startWebhook();
  cli.env.CRAWLITE_WEBHOOK = webhook.url;
  await cli.crawl(hook, "--notify-match", "LAMP");
  const lines = [`  changed ${site.url()}`, "    price: £37 -> £36", "    ~ A lamp for £[37 -> 36] today."];
  expect(cli.read("told")).toBe(`${site.host} changed\n\n${site.host}\n${lines.join("\n")}\n[]\n`);
  expect(webhook.posts).toHaveLength(1);
});

test("a webhook that fails is exit 1, keeps no change from the hook, and is never printed", async () => {
  const { cli } = await shop();
  const { url } = await startWebhook({ status: 403 });
  const { code, stdout, stderr } = await cli.run(
    "crawl",
    FAST,
    "--json",
    "--webhook",
    url,
    "--on-change",
    "cat > told",
  );
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^crawlite: the webhook answered HTTP 403/)]);
  expect(JSON.parse(cli.read("told")).kind).toBe("changed");
  expect(stdout + stderr + (await cli.ok("config"))).not.toContain("s3cret");
});

test("every format shows what a site's change has, and a page's change keeps its shape", async () => {
  const { cli, site, store } = await shop();
  const lines = { removed: [], added: ["Closing down"] };
  store([
    ["sitewide", site.url(), { lines, pages: 12 }],
    ["down", site.url(), OUTAGE],
  ]);
  const all = ["changes", "--kind", "added,sitewide,down"];
  const own = ["id", "url", "kind", "at", "baseline"];
  const ofOutage = ["scope", "cause", "error", "failingSince"];
  expect((await cli.json<object[]>(all)).map(Object.keys)).toEqual([own, [...own, "pages"], [...own, ...ofOutage]]);
  expect(await cli.ok(all, "--format", "csv")).toMatch(
    /,pages,scope,cause,error,failingSince\n.*,,,,,\n.*,12,,,,\n.*,,site,http,HTTP 503,2025/,
  );
  expect(await cli.ok(all)).toMatch(
    /PAGES +SCOPE +CAUSE +ERROR +FAILING SINCE\n[^]* 12\n.* site +http +HTTP 503 +2025/,
  );
  for (const flags of [["--diff"], ["--format", "atom"]])
    expect(await cli.ok(all, flags)).toMatch(
      /on 12 pages[^]*\+Closing down[^]*site has failed since 2025\S+: HTTP 503/i,
    );
  expect(await cli.ok("changes", "--format", "digest")).toMatch(/^1 site down, .*\n\nDOWN[^]*on 12 pages/);
  expect(await cli.ok("changes", "--format", "digest", "--kind", "gone")).toBe("");
});

test.for(["jsonl", "digest"])("a cursor passes what a filter drops, as %s", async (format) => {
  const { cli } = await shop();
  await cli.crawl();
  await cli.crawl();
  const mine = ["changes", "--cursor", "mine", "--format", format];
  expect(await cli.ok(mine, "--rose", "price", "--peek")).toBe("");
  expect(await cli.ok(mine, "--fell", "price", "--limit", 1)).toMatch(
    format === "digest" ? /£39 -> £38\n/ : /^{"id":2,.*\n$/,
  );
  expect(await cli.json("changes", "--cursor", "mine", "--peek")).toMatchObject([{ id: 3 }]);
  expect(await cli.ok(mine, "--ignore-text", "nothing", "--match", "chair")).toBe("");
  expect(await cli.json("changes", "--cursor", "mine")).toEqual([]);
});

test("the command that a digest names shows what it left out", async () => {
  const { cli, site, store } = await shop();
  store(
    Array.from({ length: 42 }, (_, n) => [
      "sitewide",
      site.url(),
      { lines: { removed: [], added: [`Note ${n}`] }, pages: 5 },
    ]),
  );
  const [, command = ""] =
    /Not shown: 2 of 42 changes.*\n {2}crawlite (.*)/.exec(await cli.ok("changes", "--format", "digest")) ?? [];
  expect((await cli.ok(command.split(" "))).match(/^\+Note/gm)).toHaveLength(42);
});

test("a schedule takes no webhook's URL, and says where that belongs", async () => {
  const { code, stdout, stderr } = await new Cli().run(
    "schedule",
    "1d",
    "--",
    "--webhook",
    "https://hooks.example/s3cret",
  );
  expect([code, stdout, stderr]).toEqual([2, "", expect.stringContaining("Put it in the config file")]);
  expect(stderr).not.toContain("s3cret");
});

test("seed list shows names, but for CSV, which keeps its columns", async () => {
  const [cli, site] = [new Cli(), await startSite({ "*": ({ url = "" }) => article(url) })];
  cli.write("sites.csv", `name,url\nOld Mill,${site.url("/mill")}\n,${site.url("/inn")}`);
  await cli.crawl("--seeds", "sites.csv");
  expect(await cli.json("seed", "list")).toMatchObject([{ name: "Old Mill" }, { name: null }]);
  expect(await cli.ok("seed", "list")).toMatch(/ADDED AT +NAME\n.*Z {2}Old Mill\n.*Z\n$/);
  expect(await cli.ok("seed", "list", "--format", "csv")).toMatch(/^url,priority,every,source,addedAt\n/);
});
