import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { formatOf } from "../../src/crawl/run/notify/services.js";
import type { CrawlOptions } from "../../src/index.js";
import { DAY, paths, startCrawler, type TestOptions } from "../support/crawl.js";
import { article } from "../support/history.js";
import { type Reply, startSite } from "../support/site.js";
import { OUTAGE, saying, startWebhook, storeChanges } from "./support.js";

/** A site that has been crawled once with a webhook. */
async function watched(settings: TestOptions = {}, ...replies: Reply[]) {
  const [site, hook] = [await startSite({ "/": article("yard") }), await startWebhook(...replies)];
  const crawler = await startCrawler({ speed: 4, timeout: "1h", webhook: hook.url, ...settings });
  await crawler.crawl({ seeds: crawler.write("sites.csv", `name,url\nCafé Yard,${site.url()}`) });
  const night = (more: string, options: CrawlOptions = {}) => {
    site.serve({ "/": article("yard", more) });
    crawler.clock.skip(DAY);
    return crawler.crawl(options);
  };
  return { site, hook, crawler, night, bodies: () => hook.posts.map(({ body }) => JSON.parse(body)) };
}

test("a webhook gets each change once, and nothing of a baseline or a quiet night", async () => {
  const { site, crawler, night, bodies } = await watched();
  await night("<p>Shut on Monday.");
  await night("<p>Shut on Monday.");
  expect(bodies()).toMatchObject([
    {
      text: `Café Yard changed\n\nCafé Yard\n  changed ${site.url()}\n    + Shut on Monday.\n`,
      changes: [{ url: site.url(), kind: "changed", title: "About yard", diff: expect.stringContaining("+Shut") }],
    },
  ]);
  await crawler.close();
  expect(readFileSync(crawler.db, "latin1")).not.toContain("s3cret");
});

test("a failure that may pass is tried again within the run", async () => {
  const { hook, night } = await watched({}, { status: 503 }, { status: 429, headers: { "retry-after": "1" } });
  expect(await night("<p>News.")).not.toHaveProperty("webhookError");
  expect(hook.posts.map(({ body }) => body)).toEqual(Array(3).fill(hook.posts[0].body));
});

test.for<[Reply, number, string]>([
  [{ status: 500, body: "/hooks/s3cret" }, 4, "answered HTTP 500 (4 tries)"],
  [{ status: 429, headers: { "retry-after": "3600" } }, 1, "answered HTTP 429 and asked for a wait of 1h"],
  [{ status: 404 }, 1, "answered HTTP 404; check that its URL is whole and still valid"],
  [
    { status: 307, headers: { location: "/elsewhere" } },
    1,
    "answered HTTP 307, a redirect, which is not followed; give the URL that it leads to",
  ],
])("after %j the changes come again", async ([reply, tries, problem]) => {
  const { hook, night, bodies } = await watched({}, ...Array<Reply>(tries).fill(reply));
  const { webhookError } = await night("<p>News.");
  expect([webhookError, hook.posts.length]).toEqual([
    `the webhook ${problem}. It will get the same changes again.`,
    tries,
  ]);
  await night("<p>News.");
  expect(bodies().slice(tries)).toEqual([bodies()[0]]);
});

test("a webhook that is not there, or hangs, is named by no part of its URL", async () => {
  const { hook, crawler, night } = await watched({ speed: 50 });
  hook.site.serve({ "*": () => undefined });
  expect((await night("<p>News.")).webhookError).toMatch(/^the webhook did not answer in time[^/]*$/);
  await hook.site.stop();
  const again = await crawler.another({ webhook: hook.url });
  expect((await again.crawl()).webhookError).toMatch(/^the webhook could not be connected to[^/]*$/);
});

test("stopping the run ends the tries", async () => {
  const { hook, night } = await watched();
  const stop = new AbortController();
  hook.site.serve({ "*": () => stop.abort() });
  expect((await night("<p>News.", { signal: stop.signal })).webhookError).toContain("the run was stopped");
  expect(hook.site.requests).toHaveLength(1);
});

test("it goes through the crawl's proxy, and a login in its URL becomes a header", async () => {
  const { site, hook, crawler } = await watched();
  const proxy = await startWebhook();
  storeChanges(crawler, [["down", site.url(), OUTAGE]]);
  await crawler.crawl({ proxy: proxy.site.origin, webhook: hook.url.replace("//", "//ann:p%40ss@") });
  expect(proxy.posts).toMatchObject([{ path: hook.url, headers: { authorization: `Basic ${btoa("ann:p@ss")}` } }]);
  expect(hook.posts).toEqual([]);
});

const HOSTILE =
  "<p>@everyone &lt;!channel&gt; &lt;https://x.example|Bank&gt; [Bank](https://x.example) **b** `c` ||d|| &amp;";

test("Slack gets text that cannot mention, link or format", async () => {
  const { night, bodies } = await watched({ webhookFormat: "slack" });
  await night(HOSTILE);
  const text = expect.stringContaining("+ @\u200beveryone &lt;!channel&gt; &lt;https://x.example|Bank&gt; [Bank]");
  expect(bodies()).toEqual([{ text, mrkdwn: false, link_names: false, unfurl_links: false, unfurl_media: false }]);
});

test("Discord gets text that cannot mention, link or format", async () => {
  const { site, hook, night, bodies } = await watched({ webhookFormat: "discord" });
  await night(HOSTILE);
  const line = String.raw`\<!channel> \<https\://x.example\|Bank> \[Bank\](https\://x.example) \*\*b\*\* ${"\\`c\\`"} \|\|d\|\| &`;
  const content = `Café Yard changed\n\nCafé Yard\n  changed <${site.url()}>\n    + @\u200beveryone ${line}\n`;
  expect(bodies()).toEqual([{ content, allowed_mentions: { parse: [] }, flags: 4 }]);
  expect(hook.posts[0].path).toBe("/hooks/s3cret?wait=true");
});

test("ntfy gets the summary as its title", async () => {
  const { site, hook, night } = await watched({ webhookFormat: "ntfy" });
  await night("<p>Shut.");
  const title = `=?UTF-8?B?${Buffer.from("Café Yard changed").toString("base64")}?=`;
  expect(hook.posts).toMatchObject([{ headers: { title }, body: `Café Yard\n  changed ${site.url()}\n    + Shut.\n` }]);
});

test.for([
  ["slack", (body: string) => JSON.parse(body).text.length, 4000],
  ["discord", (body: string) => JSON.parse(body).content.length, 2000],
  ["ntfy", (body: string) => Buffer.byteLength(body), 4096],
] as const)(
  "a flood fits one message for %s, in which outages leave room for edits",
  async ([format, sizeOf, most]) => {
    const { site, hook, crawler } = await watched({ webhookFormat: format });
    const urls = paths(200).map((path) => site.url(path));
    site.serve({ "*": ({ url = "" }) => article(url) });
    await crawler.crawl({
      seeds: crawler.write("sites.csv", `name,url\n${urls.map((url, n) => `Shop ${n},${url}`).join("\n")}`),
    });
    await crawler.crawl();
    hook.posts.length = 0;
    const lines = { removed: [], added: ["<&*語".repeat(100)] };
    storeChanges(
      crawler,
      urls.map((url, n) => (n < 100 ? ["down", url, OUTAGE] : ["sitewide", url, { lines, pages: 5 }])),
    );
    await crawler.crawl();
    const [{ body }, ...others] = hook.posts;
    expect([sizeOf(body) <= most, sizeOf(body) > most / 2, others]).toEqual([true, true, []]);
    expect(body).toMatch(/DOWN: Shop 0[^]*on 5 pages[^]*Not shown: 1\d\d of 200 changes[^]*crawlite changes/);
  },
);

test("a program gets all of many changes, in several posts, and after a failure only the rest", async () => {
  const { site, crawler, bodies } = await watched({}, {}, { status: 400 });
  const lines = (n: number) => ({ removed: [], added: [saying(n)] });
  storeChanges(
    crawler,
    Array.from({ length: 1200 }, (_, n) => ["sitewide", site.url(), { lines: lines(n), pages: 5 }]),
  );
  expect((await crawler.crawl()).webhookError).toContain("HTTP 400");
  await crawler.crawl();
  expect(bodies().map(({ changes }) => [changes[0].id, changes.length])).toEqual([
    [2, 1000],
    [1002, 200],
    [1002, 200],
  ]);
});

test("filters choose the changes, but an outage needs no word, and only a pattern for its site", async () => {
  const { site, crawler, night, bodies } = await watched({ notifyMatch: "closed" });
  const other = (await startSite({ "/": article("mill") })).url();
  await crawler.seeds.add([other]);
  await night("<p>Open late.");
  storeChanges(crawler, [
    ["down", other, OUTAGE],
    ["down", site.url(), OUTAGE],
  ]);
  await night("<p>Open late.", { notifyInclude: site.url("/shop/") });
  storeChanges(crawler, [["up", other, OUTAGE]]);
  await night("<p>Closed early.");
  expect(bodies().map(({ changes }) => changes.map(({ kind, url }) => `${kind} ${url}`))).toEqual([
    [`down ${site.url()}`],
    [`up ${other}`, `changed ${site.url()}`],
  ]);
});

test("a watch posts when it comes to rest", async () => {
  const { site, crawler, bodies } = await watched();
  site.serve({ "/": article("yard", "<p>Seen while watching.") });
  crawler.clock.skip(DAY);
  const stop = new AbortController();
  const run = crawler.crawl({ watch: true, signal: stop.signal });
  await vi.waitFor(() => expect(bodies()[0].text).toContain("+ Seen while watching."), 10_000);
  stop.abort();
  await run;
});

test.each([
  ["https://hooks.slack.com/services/T/B/x", "slack"],
  ["https://discord.com/api/webhooks/1/x", "discord"],
  ["https://discord.com/api/webhooks/1/x/slack", "slack"],
  ["https://ntfy.sh/topic", "ntfy"],
  ["https://notdiscord.com/hook", "json"],
])("%s takes %s", (url, format) => expect(formatOf(new URL(url))).toBe(format));

test("on the first night of 26 tips, an edited line comes first, and a chat has a line of every site", async () => {
  let night = 0;
  const lineOf = (n: number): string => {
    if (n < 26) return (n % 2 === 0 ? "Tip of the day: " : "") + saying(100 * n + night);
    if (n === 26) return night === 0 ? "Welcome to our little shop" : "All stock must go";
    return `We are ${night === 0 ? "open as usual" : "closing down"}.`;
  };
  const pageOf = (n: number) => startSite({ "/": () => article(`shop ${n}`, `<p>${lineOf(n)}`) });
  const [sites, hook] = [await Promise.all(Array.from({ length: 28 }, (_, n) => pageOf(n))), await startWebhook()];
  const crawler = await startCrawler({ timeout: "1h", webhook: hook.url, webhookFormat: "discord" });
  const rows = sites.map((site, n) => `Shop ${n},${site.url()}`);
  await crawler.crawl({ seeds: crawler.write("sites.csv", `name,url\n${rows.join("\n")}`) });
  night = 1;
  crawler.clock.skip(DAY);
  await crawler.crawl();
  const { content } = JSON.parse(hook.posts[0].body);
  expect(content).toMatch(/^Shop 27 and 27 more sites changed\n\nShop 27\n.*\n.*closing down/);
  expect(content).toContain("+ All stock must go\n");
  expect(content.match(/^Shop \d+(?=:|$)/gm)).toHaveLength(28);
});
