import { expect, onTestFinished, test } from "vitest";
import { DAY, links, MINUTE, paths, startCrawler } from "../support/crawl.js";
import { article } from "../support/history.js";
import { type Reply, Site, startSite } from "../support/site.js";
import { outagesOf } from "./support.js";

test.each<[string, Reply, string[]]>([
  ["its pages ask for a pause", { status: 503, headers: { "retry-after": "600" } }, ["/", "*"]],
  ["robots.txt does too", { status: 503, headers: { "retry-after": "600" } }, ["/", "*", "/robots.txt"]],
  ["it names no time", { status: 503 }, ["/", "*", "/robots.txt"]],
])("a site in maintenance does not take another port of its host down with it: %s", async (_name, reply, routes) => {
  const pages = { "/": article("home", links(...paths(4))), "*": ({ url = "" }) => article(url) };
  const [blog, wiki] = [await startSite(pages), new Site()];
  wiki.hostname = blog.hostname;
  wiki.serve(pages);
  await wiki.start();
  onTestFinished(() => wiki.stop());
  const crawler = await startCrawler({ speed: 50, timeout: "1h", retries: 0, patience: "1s", delay: "500ms" });
  await crawler.crawl({ seeds: [blog.url(), wiki.url()] });

  blog.serve(Object.fromEntries(routes.map((path) => [path, reply])));
  for (let night = 0; night < 4; night++) {
    crawler.clock.skip(DAY + MINUTE);
    // The second run starts within the pause.
    const notes = [...(await crawler.crawl()).notes, ...(await crawler.crawl()).notes];
    expect(notes.join("\n")).not.toContain(`${wiki.origin} (busy: it asked`);
    const { hosts } = await crawler.status();
    expect(hosts.filter(({ error }) => error !== null).map(({ origin }) => origin)).toEqual([blog.origin]);
  }
  expect((await outagesOf(crawler)).map(({ kind, url }) => [kind, url])).toEqual([["down", blog.url()]]);
});
