import { once } from "node:events";
import { get } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { Jobs } from "../../src/dashboard/jobs.js";
import { Looks } from "../../src/dashboard/looks.js";
import { serveDashboard } from "../../src/dashboard/server.js";
import { Cli } from "../support/cli.js";
import { links, MINUTE, startCrawler } from "../support/crawl.js";
import { crawledSite } from "../support/history.js";

async function served() {
  const crawler = await startCrawler();
  await crawler.seeds.add(["https://example.com"]);
  const dashboard = await serveDashboard(crawler);
  onTestFinished(() => dashboard.close());
  const { origin, search } = new URL(dashboard.url);
  return { crawler, origin, search };
}

test("every request needs the token", async () => {
  const { origin, search } = await served();
  for (const path of ["/", "/app.js", "/app.css", "/icon.svg", "/api/activity", "/broken.csv"]) {
    const statuses = [];
    for (const query of [search, "", "?token=", `${search}x`, search.slice(0, -1) + "é"])
      statuses.push((await fetch(origin + path + query)).status);
    expect(statuses, path).toEqual([200, 403, 403, 403, 403]);
  }
});

test("another Host or Origin is turned away, and nothing is changed by a GET", async () => {
  const { crawler, origin, search } = await served();
  const [response] = await once(get(`${origin}/${search}`, { headers: { host: "rebound.example" } }), "response");
  expect(response.resume().statusCode).toBe(403);
  const action = `${origin}/api/priority${search}&origin=https://example.com&priority=7`;
  for (const other of ["https://other.example", "http://127.0.0.1:1", "null"]) {
    expect((await fetch(action, { method: "POST", headers: { origin: other } })).status).toBe(403);
  }
  expect((await fetch(action)).status).toBe(404);
  expect(await crawler.hosts()).toMatchObject([{ priority: 0 }]);
  expect((await fetch(action, { method: "POST", headers: { origin } })).status).toBe(200);
  expect(await crawler.hosts()).toMatchObject([{ priority: 7 }]);
});

test("a download has a row for each link and page only if it asks for that", async () => {
  const { crawler, site } = await crawledSite(["/a", "/lost"], { "/a": links("/lost") });
  const dashboard = await serveDashboard(crawler);
  onTestFinished(() => dashboard.close());
  const csv = async (query: string) => {
    const response = await fetch(dashboard.url.replace("/?", `/broken.csv?${query}`));
    return (await response.text()).replaceAll(site.origin, "").split("\n").slice(1, -1);
  };
  expect(await csv("")).toEqual(['/lost,404,,"[""/"",""/a""]"']);
  expect(await csv("flat=1&")).toEqual(["/lost,404,,/", "/lost,404,,/a"]);
});

test("the policy allows nothing inline or from elsewhere", async () => {
  const { origin, search } = await served();
  const policy = (await fetch(`${origin}/${search}`)).headers.get("content-security-policy");
  expect(policy).toMatch(/^default-src 'none'; script-src 'self';/);
  expect(policy).not.toMatch(/unsafe|https?:|\*/);
});

test.each([
  ["GET", "/api/urls", "stage=odd", "stages"],
  ["GET", "/api/urls", "after=-1", "whole number"],
  ["GET", "/api/page", "url=javascript:alert(1)", "not an http"],
  ["GET", "/api/changes", "since=then", "takes a time"],
  ["GET", "/api/problems", "report=constructor", "the reports are"],
  ["GET", "/api/diff", "id=7", "no change 7"],
  ["GET", "/api/trial", "id=7&value=x", "no change 7"],
  ["POST", "/api/setRule", "value=x", "no change 0"],
  ["POST", "/api/look", "changeId=soon", "whole number"],
  ["POST", "/api/priority", "origin=https://example.com&priority=high", "high"],
])("%s %s?%s gets a message", async (method, path, query, words) => {
  const { origin, search } = await served();
  const response = await fetch(`${origin}${path}${search}&${query}`, { method });
  expect([response.status, await response.json()]).toEqual([400, { error: expect.stringContaining(words) }]);
});

test("the command prints its address, makes no database, and explains a port that is taken", async () => {
  const cli = new Cli();
  expect(await cli.run("ui")).toMatchObject({ code: 2, stderr: expect.stringContaining("there is no crawl") });
  await cli.ok("seed", "add", "example.com");
  const { child, output, ended } = cli.start("ui");
  await vi.waitFor(() => expect(output.stdout).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{24}\n$/), 20_000);
  const url = new URL(output.stdout);
  expect(await (await fetch(new URL(`/api/activity${url.search}`, url))).json()).toMatchObject({
    seeds: 1,
    running: false,
  });
  expect(await cli.run("ui", "--port", url.port)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("is in use"),
  });
  child.kill("SIGINT");
  expect((await ended).code).toBe(130);
});

test("a slow read answers with what it has so far, and is not started twice", async () => {
  const jobs = new Jobs();
  let finish = (_value: string): void => {};
  const work = vi.fn((show) => {
    show("some");
    return new Promise((resolve) => (finish = resolve));
  });
  expect(await jobs.get("key", work, "")).toEqual({ done: false, value: "some" });
  finish("all");
  expect([await jobs.get("key", work, ""), await jobs.get("key", work, "")]).toEqual(
    Array(2).fill({ done: true, value: "all" }),
  );
  expect(work).toHaveBeenCalledOnce();
});

test("a slow read that an edit cuts short is no error to whoever waits for it", async () => {
  const jobs = new Jobs();
  const work = async (_show: unknown, signal: AbortSignal) => {
    await once(signal, "abort");
    throw signal.reason;
  };
  const waiting = jobs.get("key", work, "");
  await Promise.resolve();
  jobs.clear();
  expect(await waiting).toEqual({ done: false, value: "" });
});

test("a look lasts until nobody has been there for half an hour, or until it is dismissed", async () => {
  const { crawler } = await crawledSite(["/a", "/b"], { "*": links("/") });
  let now = 0;
  const looks = new Looks(crawler, () => now);
  const previousAfter = async (ms: number) => {
    now += ms;
    return (await looks.previous())?.changeId;
  };
  await looks.see(1, false);
  expect([await previousAfter(29 * MINUTE), await previousAfter(29 * MINUTE)]).toEqual([undefined, undefined]);
  expect(await previousAfter(31 * MINUTE)).toBe(1);
  await looks.see(2, true);
  expect(await previousAfter(0)).toBe(2);
  await looks.see(1, true);
  expect(await previousAfter(0)).toBe(2);
});
