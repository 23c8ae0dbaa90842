import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import * as api from "crawlite";
import { serveDashboard } from "crawlite/dashboard";
import { all, list, number, object, present, rows, some, text } from "./check.js";
import * as options from "./options.js";
import { eachOrNone } from "./options.js";
import * as results from "./results.js";
import * as unions from "./unions.js";

export async function useCrawl(crawler: api.Crawler, edit: () => void): Promise<void> {
  const seen = { pages: [] as api.CrawledPage[], visits: [] as api.VisitEvent[], warnings: [] as string[] };
  const progress: api.Progress[] = [];
  let reported = (): void => {};
  const firstProgress = new Promise<void>((resolve) => (reported = resolve));
  const summary = await crawler.crawl({
    async onPage(page) {
      object(results.CrawledPage)(page);
      seen.pages.push(page);
      await firstProgress;
    },
    onVisit: (visit) => seen.visits.push(visit),
    onProgress(now) {
      progress.push(now);
      reported();
    },
    onWarning: (message) => seen.warnings.push(message),
  });
  object(results.Summary)(summary);
  rows(results.VisitEvent)(seen.visits);
  rows(results.Progress)(progress);
  some(text)(seen.warnings);
  assert.deepEqual([summary.stoppedBy, summary.visited], ["done", seen.pages.length]);
  assert.equal(seen.pages[0]?.document.querySelector("h1")?.text, "Welcome");
  assert.deepEqual(new Set(seen.pages.map(({ state }) => state)), new Set(unions.PageState));

  edit();
  assert.equal((await crawler.requeue({ pattern: "/news", failed: undefined })) satisfies number, 1);
  assert.equal((await crawler.crawl({ signal: AbortSignal.abort() })).stoppedBy, "signal");
  assert.equal((await crawler.crawl()).changed, 1);
  for (const given of eachOrNone(options.CrawlOptions)) await crawler.crawl(given);
}

export async function useContent(crawler: api.Crawler, origin: string): Promise<void> {
  rows(results.PageRecord)(await all(crawler.pages()));
  const full = await all(crawler.pages({ columns: unions.Column }));
  rows(results.FullRecord)(full);
  for (const column of Object.keys(results.FullRecord)) present(full[0]?.[column as keyof api.FullRecord]);
  for (const given of eachOrNone(options.PageFilter)) assert.notEqual((await all(crawler.pages(given))).length, 0);

  for (const given of eachOrNone(options.ExportOptions))
    number(await crawler.export({ ...given, output: given.output ?? "forms.jsonl" }));
  for (const format of unions.ExportFormat) {
    assert.notEqual(await crawler.export({ format, output: `out/${format}` }), 0);
    assert(existsSync(`out/${format}`));
  }
  (() => crawler.export()) satisfies () => Promise<number>;

  rows(results.SearchHit)(await crawler.search("lighthouse"));
  for (const given of eachOrNone(options.SearchOptions)) rows(results.SearchHit)(await crawler.search("wick", given));
  object(results.Why)(await crawler.why(`${origin}/private`));
  const { ReportRows } = results;
  rows(ReportRows.broken)(await all(crawler.report("broken")));
  rows(ReportRows.redirects)(await all(crawler.report("redirects")));
  rows(ReportRows.errors)(await all(crawler.report("errors")));
  rows(ReportRows.skipped)(await all(crawler.report("skipped")));
  rows(ReportRows.traps)(await all(crawler.report("traps")));
  rows(ReportRows.duplicates)(await all(crawler.report("duplicates")));
  for (const given of eachOrNone(options.ReportOptions))
    rows(ReportRows.broken)(await all(crawler.report("broken", given)));
}

export async function useHistory(crawler: api.Crawler, origin: string): Promise<void> {
  rows(results.Change)(await all(crawler.changes()));
  for (const given of eachOrNone(options.ChangeOptions)) rows(results.Change)(await all(crawler.changes(given)));
  const [change] = await all(crawler.changes({ kind: "changed", diff: true, columns: unions.Column }));
  assert(change);
  object(results.Change)(change);
  for (const field of Object.keys(results.Change)) present(change[field as keyof api.Change]);
  assert.deepEqual(change.fieldsAfter, { heading: "Today: sunshine" });
  assert.match((await all<string>(crawler.atom(crawler.changes()))).join(""), /<feed/);

  await crawler.ack("mine", String(change.id - 1));
  assert.equal((await all(crawler.changes({ cursor: "mine", peek: true }))).length, 1);
  await crawler.ack("mine", change.id);
  assert.deepEqual(await all(crawler.changes({ cursor: "mine" })), []);

  object(results.ShownPage)(await crawler.show(`${origin}/news`));
  for (const given of eachOrNone(options.ShowOptions)) text((await crawler.show(`${origin}/news`, given)).url);
  object(results.Pruned)(await crawler.prune());
  for (const given of eachOrNone(options.PruneOptions)) object(results.Pruned)(await crawler.prune(given));
  assert.equal((await crawler.prune({ keepVersions: 1 })).versions, 1);
}

export async function useOverview(crawler: api.Crawler, origin: string): Promise<void> {
  text(crawler.name);
  object(results.Status)(await crawler.status());
  object(results.Activity)(await crawler.activity());
  for (const given of eachOrNone({ runs: [1] })) object(results.Activity)(await crawler.activity(given));
  rows(results.HostRow)(await crawler.hosts());
  for (const given of eachOrNone(options.HostOptions)) list(object(results.HostRow))(await crawler.hosts(given));
  object(results.Survey)(await crawler.survey());
  object(results.Sections)(await crawler.sections());
  object(results.Sections)(await crawler.sections(`${origin}/`));
  rows(results.UrlRow)(await crawler.urls());
  for (const given of eachOrNone(options.UrlOptions)) list(object(results.UrlRow))(await crawler.urls(given));
  some(text)(await all(crawler.linksTo(`${origin}/news`)));
  for (const given of eachOrNone({ signal: options.CrawlOptions.signal }))
    some(text)(await all(crawler.linksTo(`${origin}/news`, given)));

  for (const dashboard of [await serveDashboard(crawler), await serveDashboard(crawler, { port: 0 })]) {
    object(results.Dashboard)(dashboard);
    assert.equal((await fetch(dashboard.url)).status, 200);
    await dashboard.close();
  }
}

export async function useSettings(crawler: api.Crawler): Promise<void> {
  writeFileSync("cookies.txt", "# Netscape HTTP Cookie File\nexample.com\tFALSE\t/\tFALSE\t0\tname\tvalue\n");
  writeFileSync(
    "other.toml",
    'db = "a.db"\nformat = "csv"\noutput = "a.csv"\njson = true\nverbose = true\nquiet = false',
  );
  object(results.Plan)(await crawler.plan());
  for (const given of eachOrNone({ every: options.Duration })) object(results.Plan)(await crawler.plan(given));
  for (const given of eachOrNone(options.SettingOptions)) {
    number((await crawler.plan(given satisfies api.CrawlOptions & api.CrawlerOptions)).visits);
  }
  for (const given of eachOrNone(options.CrawlerOptions)) await (await api.openCrawler(given)).close();
  await assert.rejects(async () => (await api.openCrawler({ db: "none.db", create: false })).status(), api.UsageError);
  await (await api.openCrawler()).close();

  const { db, format, output, json, verbose, quiet } = await api.commandDefaults({
    db: "none.db",
    config: "other.toml",
    cwd: ".",
  });
  assert.deepEqual(
    [db?.endsWith("a.db"), output?.endsWith("a.csv"), format satisfies string | undefined],
    [true, true, "csv"],
  );
  assert.deepEqual([json, verbose, quiet] satisfies (boolean | undefined)[], [true, true, false]);

  const excluded = async () => (await crawler.config.list()).filter(({ key, value }) => key === "exclude" && value);
  await crawler.config.set("exclude", "/a/");
  await crawler.config.set("exclude", "/b/");
  await crawler.config.unset("exclude", "/a/");
  rows(results.SettingRow)(await crawler.config.list());
  assert.deepEqual(
    (await excluded()).map(({ value, source }) => [value, source]),
    [["/b/", "remembered"]],
  );
  await crawler.config.unset("exclude");
  assert.deepEqual(await excluded(), []);
}

export async function useUpkeep(crawler: api.Crawler, origin: string): Promise<void> {
  assert.equal((await crawler.seeds.add([`${origin}/extra priority=2 every=1h`] as const)) satisfies number, 1);
  rows(results.SeedRow)(await all(crawler.seeds.list()));
  assert.deepEqual((await crawler.seeds.remove([`${origin}/extra`] as const)) satisfies string[], [`${origin}/extra`]);
  assert.equal(await crawler.requeue({ pattern: "/error", failed: true }), 1);
  number(await crawler.requeue());
  assert.deepEqual((await crawler.verify()) satisfies string[], []);
  await crawler.backup("backup.db");
  assert(existsSync("backup.db"));
  object(results.Copied)(await crawler.copy("copy.db"));
  for (const [n, given] of eachOrNone(options.CopyOptions).entries())
    object(results.Copied)(await crawler.copy(`copy-${n}.db`, given));
}
