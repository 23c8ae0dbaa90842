import { expect, test } from "vitest";
import released from "./command-line.json" with { type: "json" };
import { boolean, type Check, nullable, number, object, rows, some, text } from "./program/check.js";
import * as results from "./program/results.js";
import * as unions from "./program/unions.js";
import { dashboardUrl, expectColumns, withSampleCrawl } from "./support.js";

const pageOf = <Row>(row: Check<Row>) => object({ rows: some(row), more: boolean });

test("every route of the dashboard answers with its fields", async () => {
  const { cli, origin } = await withSampleCrawl();
  const home = await dashboardUrl(cli.start("ui"));
  const token = home.searchParams.get("token") ?? "";
  const asked = new Set<string>();

  async function request(route: string, query: Record<string, string> = {}, status = 200): Promise<Response> {
    const [method = "", path = ""] = route.split(" ");
    const response = await fetch(new URL(`${path}?${new URLSearchParams({ token, ...query }).toString()}`, home), {
      method,
    });
    expect(response.status, route).toBe(status);
    asked.add(route);
    return response;
  }
  const read = async (name: string, query = {}) => JSON.parse(await (await request(`GET /api/${name}`, query)).text());
  /** A slow read gives what it has so far, and is asked for again. */
  async function finished(name: string, query = {}) {
    for (;;) {
      const { done, value } = await read(name, query);
      boolean(done);
      if (done) return value;
    }
  }

  for (const [path, type] of Object.entries({
    "/": "html",
    "/icon.svg": "svg",
    "/app.js": "javascript",
    "/app.css": "css",
  })) {
    expect((await request(`GET ${path}`)).headers.get("content-type")).toContain(type);
  }
  object({ ...results.Activity, name: text })(await read("activity"));
  object(results.Survey)(await finished("survey"));
  object(results.Sections)(await finished("sections", { prefix: `${origin}/` }));
  pageOf(object(results.HostRow))(await finished("hosts", { part: "127", troubled: "", offset: "0" }));
  expect((await finished("hosts", { offset: "1" })).rows).toEqual([]);

  const changes = await read("changes", { kind: "changed", part: "news", since: "1d", baseline: "1", before: "999" });
  pageOf(object({ ...results.Change, title: text, redirectTo: nullable(text) }))(changes);
  expect(changes.rows).toHaveLength(1);
  const diff = await read("diff", { id: changes.rows[0].id });
  some(some(rows(results.DiffPart)))(diff.hunks);
  expect(diff).toMatchObject({ fieldsBefore: { heading: "Today: rain" }, fieldsAfter: { heading: "Today: sunshine" } });

  const urls = await read("urls", { stage: "crawled", part: "docs", after: "0" });
  pageOf(object(results.UrlRow))(urls);
  expect(urls.rows).toHaveLength(2);
  object({ hits: rows(results.SearchHit), indexed: number })(await finished("search", { words: "lighthouse" }));
  const page = object({ ...results.ShownPage, isCut: boolean, links: pageOf(text) });
  object({ why: object(results.Why), page })(await read("page", { url: `${origin}/`, at: "2200-01-01" }));
  pageOf(text)(await finished("linksTo", { url: `${origin}/news` }));
  for (const report of unions.ReportName) {
    pageOf(object(results.ReportRows[report]))(await finished("problems", { report }));
    expectColumns(await (await request(`GET /${report}.csv`)).text(), Object.keys(results.ReportRows[report]));
  }

  await request("POST /api/priority", { origin, priority: "7" });
  expect((await finished("hosts")).rows).toMatchObject([{ priority: 7 }]);
  expect(await (await request("POST /api/requeue", { origin })).json()).toMatchObject({ requeued: 1 });
  expect(released.routes.filter((route) => !asked.has(route))).toEqual([]);

  await request("GET /api/activity", { token: "wrong" }, 403);
  expect(await (await request("GET /api/problems", { report: "none" }, 400)).json()).toHaveProperty("error");
  expect(await (await request("GET /api/none", {}, 404)).json()).toHaveProperty("error");
});
