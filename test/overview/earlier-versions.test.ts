import { expect, test } from "vitest";
import { Cli } from "../support/cli.js";
import { DAY, links } from "../support/crawl.js";
import { all, article, crawledSite } from "../support/history.js";

const columns = ["links"];
const typed = (type: string, body: string) => ({ headers: { "content-type": type }, body });

test.each([
  [
    "a page",
    "/page",
    (names: string[]) => ({
      headers: { link: `</${names[0]}-next>; rel=next` },
      body: article("page", `<base href="/docs/">${links(...names.map((name) => `${name}?ref=1#top`), "mailto:a@b")}`),
    }),
  ],
  [
    "a Markdown file",
    "/page.md",
    (names: string[]) =>
      typed(
        "text/markdown",
        `# Notes\n\nThe long story begins here.\n\n${names.map((name) => `[${name}](${name})`).join(" ")}`,
      ),
  ],
])("each version of %s has the links that the crawl recorded for it", async (_, path, route) => {
  const { site, crawler, changes, nextDay } = await crawledSite(
    [path],
    { [path]: route(["one", "two"]) },
    { dropParam: ["ref"] },
  );
  const [url, at] = [site.url(path), crawler.clock.now() + 1];
  const first = (await crawler.show(url, { columns })).links;
  site.serve({ [path]: route(["three", "two"]) });
  await nextDay();
  const second = await crawler.show(url, { columns });
  expect([first?.[0], second.links?.[0]]).toEqual([expect.stringMatching(/one$/), expect.stringMatching(/three$/)]);
  expect(second).toMatchObject({ version: 2, linksKept: true });

  expect(await crawler.show(url, { at, columns })).toMatchObject({ version: 1, links: first, linksKept: true });
  expect(await crawler.show(url, { at })).not.toHaveProperty("linksKept");
  for (const rows of [await all(crawler.pages({ history: true, columns })), await changes({ columns })])
    expect(rows.filter((row) => row.url === url).map((row) => row.links)).toEqual([first, second.links]);
});

test.each(["text", "none"] as const)("with --store %s an earlier version has no links, and says so", async (store) => {
  const { site, crawler, nextDay } = await crawledSite(
    ["/page"],
    { "/page": article("page", links("/one")) },
    { store },
  );
  const [url, at] = [site.url("/page"), crawler.clock.now() + 1];
  site.serve({ "/page": article("page", links("/two")) });
  await nextDay();
  expect(await crawler.show(url, { at, columns })).toMatchObject({ version: 1, links: [], linksKept: false });
  expect(await crawler.show(url, { columns })).toMatchObject({ links: [site.url("/two")], linksKept: true });
});

test("an earlier version has its own type, and nothing of today's failure", async () => {
  const { site, crawler, nextDay } = await crawledSite(["/data"], {
    "/data": typed("text/csv", "name,price\nlamp,3\n"),
  });
  const [url, at] = [site.url("/data"), crawler.clock.now() + 1];
  site.serve({ "/data": typed("application/json", '[{"name":"lamp","price":4}]') });
  await nextDay();
  await nextDay({}, 5);
  site.serve({ "/data": { status: 401 } });
  await nextDay({}, 30);
  expect(await crawler.show(url)).toMatchObject({ version: 2, contentType: "application/json", cause: "sign-in" });
  const then = { version: 1, state: "ok", contentType: "text/csv", error: null, cause: null, failingSince: null };
  expect(await crawler.show(url, { at })).toMatchObject(then);
  expect((await all(crawler.pages({ history: true }))).find((page) => page.url === url)).toMatchObject(then);
});

test("a page that went and came back is shown with the dates of the time that is asked for", async () => {
  const { site, crawler, nextDay } = await crawledSite(["/page"], { "/page": article("page") });
  const url = site.url("/page");
  for (const route of [{ status: 410 }, article("page")]) {
    site.serve({ "/page": route });
    await nextDay({}, 30);
  }
  const { history } = await crawler.show(url);
  expect(history.map(({ kind }) => kind)).toEqual(["added", "gone", "back"]);
  for (const { at } of history.slice(0, 2)) {
    const then = await crawler.show(url, { at: Date.parse(at) + DAY });
    expect(then).toMatchObject({ lastCrawledAt: at, lastChangedAt: at, responseMs: null });
  }
  expect(await new Cli().ok("show", url, "--db", crawler.db)).toMatch(/Z {2}gone\n/);
});
