import { describe, expect, test } from "vitest";
import { png } from "../files/support.js";
import { DAY, HOUR, links, redirect, type TestOptions } from "../support/crawl.js";
import { article } from "../support/history.js";
import { noPostgres, sharedServer } from "../support/postgres.js";
import { contentsOf, copiedSite } from "./support.js";

async function checkPast(options: TestOptions): Promise<void> {
  const stable = (menu: string) => `<nav><a href="/">${menu}</a></nav><main>${article("stable")}</main>`;
  const routes = {
    "/a": article("a", '<img src="/a.png">'),
    "/b": article("b"),
    "/c": article("c"),
    "/stable": stable("Start"),
    "/a.png": png("first"),
  };
  const pages = ["/a", "/b", "/c", "/stable"];
  const { site, crawler, output, write, anew, nextDay, names, read, warnings } = await copiedSite(
    pages,
    routes,
    options,
  );
  const moments = [{ at: crawler.clock.now() + HOUR, copy: contentsOf(output) }];
  for (const changes of [
    {
      "/a": article("a", `<img src="/a.png"><p>A new chapter.${links("/new")}`),
      "/new": article("new"),
      "/b": { status: 410 },
      "/c": redirect("/a", 301),
      "/a.png": png("second"),
    },
    { "/b": routes["/b"], "/c": routes["/c"], "/a": article("a", "<p>The last chapter.") },
  ]) {
    site.serve(changes);
    await nextDay();
    moments.push({ at: crawler.clock.now() + HOUR, copy: await anew() });
  }
  site.serve({ "/stable": stable("Home") });
  await nextDay();
  await write();
  expect(read("stable.html")).toContain(">Home<");

  for (const { at, copy } of moments) {
    await write({ at });
    // Only the start page tells the time.
    expect({ ...contentsOf(output), "index.html": "" }).toEqual({ ...copy, "index.html": "" });
  }
  expect(warnings).toEqual([]);

  const first = moments[0].at;
  await crawler.prune({ keepVersions: 1 });
  await write({ at: first });
  expect(names()).toEqual(["b.html", "c.html", "index.html", "stable.html"]);
  expect(await write({ at: first - DAY })).toBe(0);
  expect(warnings).toEqual([
    expect.stringContaining("1 page of which no version is kept"),
    expect.stringContaining("has no page"),
  ]);
}

test("--at gives the copy that an export gave then", () => checkPast({}));

describe.skipIf(noPostgres)("on PostgreSQL", () => {
  const server = sharedServer();
  test("--at gives the copy that an export gave then", () => checkPast({ db: server().newUrl() }));
});
