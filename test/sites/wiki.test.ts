import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { changeLines } from "../admin/support.js";
import { DAY, paths, startCrawler } from "../support/crawl.js";
import { wordOf } from "../support/history.js";
import { noWiki, startWiki } from "./dokuwiki.js";
import { mirrorOf, prose } from "./support.js";

const PASSWORD = "halyard and sheet";
const IDS = [...paths(19, "light").map(wordOf), "deleting_old_logs"];
const textOf = (id: string): string => `====== ${id} ======\n${prose(id).join("\n\n")}\n`;
const PAGES = {
  start: IDS.map((id) => `  * [[${id}]]\n`).join(""),
  ...Object.fromEntries(IDS.map((id) => [id, textOf(id)])),
};
const ARTICLES = ["start", ...IDS].map((id) => `/doku.php?id=${id}`).sort();

describe.skipIf(noWiki)("on a real DokuWiki", () => {
  test("a guest gets the articles and few of the tools, and hears of one edit", async () => {
    const wiki = await startWiki(PAGES, PASSWORD);
    const crawler = await startCrawler({ seeds: [`${wiki.origin}/doku.php?id=start`] });
    const { visited } = await crawler.crawl();
    expect(await mirrorOf(crawler)).toEqual(ARTICLES);
    // Each of the 21 pages links to eight tools.
    expect(visited).toBeLessThan(21 + 21 * 4);
    expect((await crawler.search("chronicle of lightce")).map(({ url }) => url)).toEqual([
      `${wiki.origin}/doku.php?id=lightce`,
    ]);

    await changeLines(crawler, { cursor: "test" });
    wiki.write("lightce", `${textOf("lightce")}\nThe lamp has been replaced.`);
    crawler.clock.skip(DAY);
    expect((await crawler.crawl()).visited).toBeLessThan(21 + 21 * 2);
    expect(await changeLines(crawler, { cursor: "test" })).toEqual(["changed /doku.php?id=lightce"]);
    expect(await mirrorOf(crawler)).toEqual(ARTICLES);
  });

  test("its administrator stays signed in and locks no page, and a lost account replaces nothing", async () => {
    const wiki = await startWiki(PAGES, PASSWORD);
    wiki.letGuests("nothing");
    const crawler = await startCrawler({ seeds: [`${wiki.origin}/doku.php?id=start`] });
    const login = {
      loginUrl: `${wiki.origin}/doku.php?do=login`,
      loginUser: "ann",
      passwordFile: crawler.write("secret", PASSWORD),
    };
    expect(await crawler.crawl(login)).toMatchObject({ stoppedBy: "done", failed: 0 });
    expect(await mirrorOf(crawler)).toEqual(ARTICLES);
    expect(readFileSync(join(wiki.home, "requests"), "utf8")).not.toMatch(/logout|do=edit/);
    expect(readdirSync(join(wiki.home, "locks"))).toEqual([]);

    await changeLines(crawler, { cursor: "test" });
    wiki.removeUser();
    crawler.clock.skip(DAY);
    expect(await crawler.crawl()).toMatchObject({ stoppedBy: "signed-out", visited: 0 });
    expect([await changeLines(crawler, { cursor: "test" }), await mirrorOf(crawler)]).toEqual([[], ARTICLES]);
  });
});
