import Database from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { shortHash } from "../../src/parse/hash.js";
import { DAY, redirect, startCrawler } from "../support/crawl.js";
import { article } from "../support/history.js";
import { noPostgres, sharedServer } from "../support/postgres.js";
import { startSite } from "../support/site.js";
import { saying, startWebhook } from "./support.js";

test("seeds that an earlier release took in get their names from a file that has not changed", async () => {
  const site = await startSite({ "/": (_q, _r, nth) => article("mill", `<p>${saying(nth)}`) });
  const crawler = await startCrawler();
  const text = `name,url\nOld Mill,${site.url()}`;
  await crawler.crawl({ seeds: crawler.write("sites.csv", text) });
  const db = new Database(crawler.db);
  db.exec("UPDATE seed SET name = NULL");
  const edition = shortHash(shortHash(Buffer.from(text)));
  const edit = db.prepare("UPDATE meta SET value = json_set(value, '$.edition', ?) WHERE key = 'seed-file'");
  expect(edit.run(edition).changes).toBe(1);
  db.close();
  crawler.clock.skip(DAY);
  await crawler.crawl();
  expect((await crawler.digest()).summary).toBe("Old Mill changed");
});

describe.skipIf(noPostgres)("on PostgreSQL", () => {
  const server = sharedServer();

  test("a webhook gets the digest, with names and with what is routine", async () => {
    const site = await startSite({ "/": (_q, _r, nth) => article("mill", `<p>${saying(nth)}`) });
    const [old, hook] = [await startSite({ "/": redirect(site.url(), 301) }), await startWebhook()];
    const crawler = await startCrawler({ db: server().newUrl(), allowPrivate: true, webhook: hook.url });
    await crawler.crawl({ seeds: crawler.write("sites.csv", `name,url\nOld Mill,${old.url()}`) });
    for (let night = 0; night < 4; night++) {
      crawler.clock.skip(DAY);
      await crawler.crawl();
    }
    const summaries = hook.posts.map(({ body }) => JSON.parse(body).text.split("\n")[0]);
    expect(summaries).toEqual([...Array(3).fill("Old Mill changed"), "1 routine change"]);
  });
});
