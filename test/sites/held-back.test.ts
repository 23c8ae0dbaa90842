import { expect, test } from "vitest";
import { onEachStore } from "../admin/support.js";
import type { SettingOptions } from "../../src/index.js";
import { DAY, links, paths, startCrawler } from "../support/crawl.js";
import { pdf } from "../support/pdf.js";
import { startSite } from "../support/site.js";
import { Web } from "../support/web.js";
import { page, robots } from "./support.js";

onEachStore((start) => {
  test("nofollow is obeyed, named at every run of a tiny crawl, and lifted by a flag or a plain link", async () => {
    const site = await startSite({ "/": robots("nofollow") + links("/a", "/b"), "/other": links("/b"), "*": "leaf" });
    const crawler = await start({ seeds: [site.url()] });
    for (let night = 0; night < 2; night++) {
      crawler.clock.skip(DAY);
      expect(await crawler.crawl()).toMatchObject({
        visited: 1,
        notes: [expect.stringMatching(/^2 URLs .*--ignore-nofollow/)],
      });
    }
    expect(await crawler.why(site.url("/a"))).toMatchObject({ stage: "skipped", reason: "nofollow" });
    site.takePages();
    await crawler.crawl({ seeds: [site.url("/other")] });
    expect(site.takePages()).toEqual(["/b", "/other"]);
    expect(await crawler.crawl({ ignoreNofollow: true })).toMatchObject({ visited: 1, notes: [] });

    const warnings: string[] = [];
    await crawler.crawl({ onWarning: (warning) => warnings.push(warning) });
    expect([warnings.join(), await crawler.verify()]).toEqual([expect.stringContaining("nofollow is ignored"), []]);
  });
});

test.each<[string[], SettingOptions, RegExp | null]>([
  [["https://docs.a.example/1", "https://docs.a.example/2"], {}, /2 URLs out of scope.*--scope domain/],
  [["https://a.example/elsewhere"], { scope: "prefix" }, /--scope host/],
  [["https://b.example/"], {}, /--scope any/],
  [["/start/1", "/start/2"], { include: "/strat/" }, /--include/],
  [["https://b.example/"], { maxDepth: 0 }, null],
  [["https://b.example/", ...paths(3)], {}, null],
])("a seed that links to %j under %j gets the note %s", async (hrefs, options, note) => {
  const fetcher = new Web(({ pathname }) => (pathname === "/start/" ? links(...hrefs) : page(pathname)));
  const crawler = await startCrawler({ seeds: ["https://a.example/start/"], fetcher, ...options });
  expect((await crawler.crawl()).notes).toEqual(note ? [expect.stringMatching(note)] : []);
});

test.each<[SettingOptions, SettingOptions, string[]]>([
  [{}, { pdf: true }, ["/file.pdf"]],
  [{}, { checkAssets: true }, ["/", "/picture.png"]],
  [{ store: "none" }, { store: "text" }, ["/"]],
  [{ store: "text" }, { extract: "name=h1" }, ["/"]],
  [{}, { extract: "name=h1" }, []],
  [{ pdf: true, checkAssets: true }, { pdf: false, checkAssets: false, store: "text" }, []],
])("after %j, the setting %j makes due %j", async (first, later, due) => {
  const site = await startSite({
    "/": page("home", { main: `<img src=/picture.png>${links("/file.pdf")}` }),
    "/file.pdf": pdf("Tides", "High water"),
  });
  const crawler = await startCrawler({ seeds: [site.url()] });
  await crawler.crawl(first);
  site.takePages();
  expect(await crawler.crawl(later)).toMatchObject({ changed: 0 });
  await crawler.crawl();
  expect(site.takePages()).toEqual(due);
});
