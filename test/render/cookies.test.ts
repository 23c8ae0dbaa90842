import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { links, startCrawler } from "../support/crawl.js";
import { neededBrowser } from "../support/needs.js";
import { type Site, startSite } from "../support/site.js";
import { app } from "./support.js";

const sentTo = (site: Site, path: string) =>
  site.requests
    .findLast((request) => request.path === path)
    ?.headers.cookie?.split("; ")
    .sort();
const SHOW = 'app.append(document.cookie.split("; ").sort().join(" "), document.createElement("br"))';

describe.skipIf(!neededBrowser())("cookies of a rendered page", () => {
  test("go from the site to scripts and back, but for those that are HttpOnly", async () => {
    const other = await startSite({ "*": "Elsewhere" });
    const site = await startSite({
      "/": {
        headers: { "set-cookie": ["token=abc", "old=1", "session=real; HttpOnly", "far=1; Path=/far"] },
        body:
          app(`${SHOW};
            document.cookie = "region=quay"; document.cookie = "old=; max-age=0"; document.cookie = "session=forged";
            document.cookie = "stray=1; domain=${other.hostname}";
            fetch("/api").then(() => {
              ${SHOW};
              fetch("${other.url("/pixel")}").catch(() => {}).then(() => { document.cookie = "last=caf\\xe9; max-age=999" });
            })`) + links("/next"),
      },
      "/api": { headers: { "set-cookie": ["fresh=2", "token=; Max-Age=0"] } },
      "/next": "Plain",
    });
    const crawler = await startCrawler({ seeds: [site.url()], render: "/$", allowPrivate: true });
    await crawler.crawl();
    expect((await crawler.records(site))["/"].text).toBe("old=1 token=abc\nfresh=2 region=quay\n/next");
    expect(sentTo(site, "/api")).toEqual(["region=quay", "session=real", "token=abc"]);
    const kept = ["fresh=2", "last=caf\xc3\xa9", "region=quay", "session=real"];
    expect(sentTo(site, "/next")).toEqual(kept);
    if (other.hostname !== site.hostname)
      expect(other.requests.map(({ headers }) => headers.cookie)).toEqual([undefined]);

    site.serve({ "/": app(SHOW) });
    await crawler.crawl({ recrawlAfter: 0 });
    expect((await crawler.records(site))["/"].text).toBe("fresh=2 last=café region=quay");
  });

  test("from --cookies reach scripts, and what scripts make of them is not stored", async () => {
    const site = await startSite({
      "/":
        app(`app.textContent = document.cookie.split("=")[0] + " of " + document.cookie.split(";").length;
          document.cookie = "copy=" + [...document.cookie.split("=")[1]].reverse().join("")`) + links("/next"),
      "/next": "Plain",
    });
    const crawler = await startCrawler({ seeds: [site.url()], render: "/$" });
    const line = (name: string, value: string) => [site.hostname, "FALSE", "/", "FALSE", 0, name, value].join("\t");
    const file = crawler.write(
      "cookies.txt",
      `${line("csrf", "opensesame")}\n#HttpOnly_${line("login", "swordfish")}\n`,
    );
    await crawler.crawl({ cookies: file });
    expect((await crawler.records(site))["/"].text).toBe("csrf of 1\n/next");
    expect(sentTo(site, "/next")).toEqual(["copy=emasesnepo", "csrf=opensesame", "login=swordfish"]);
    const stored = readdirSync(crawler.cwd).filter((name) => name.startsWith("crawl.db"));
    for (const name of stored)
      expect(readFileSync(join(crawler.cwd, name), "latin1")).not.toMatch(/opensesame|emasesnepo|swordfish/);
  });

  test("from --cookies are not in the error of a request that a script has put one in", async () => {
    const asking = (path: string): string => app(`fetch("${path}?" + document.cookie)`);
    const site = await startSite({ "/a": asking("/down"), "/b": asking("/hang"), "/down": { status: 500 } });
    site.serve({ "/hang": () => undefined });
    const seeds = [site.url("/a"), site.url("/b")];
    const crawler = await startCrawler({ seeds, render: "/", retries: 0, timeout: "4s" });
    const cookies = crawler.write("cookies.txt", `${site.hostname}\tFALSE\t/\tFALSE\t0\tmember\topensesame\n`);
    const summary = await crawler.crawl({ cookies });
    const records = await crawler.records(site);
    expect(site.pageRequests).toContain("/down?member=opensesame");
    expect([records["/a"].error, records["/b"].state]).toEqual([expect.stringContaining("/down gave"), "failed"]);
    expect(JSON.stringify([summary, records])).not.toContain("opensesame");
  });

  test("a page that sets one and reloads is asked for once more, and no more than that", async () => {
    const gate = app('app.textContent = "Asking"; document.cookie = "zone=" + Math.random(); location.reload()');
    const site = await startSite({ "/": ({ headers }) => (headers.cookie ? "Tide tables" : gate), "/loop": gate });
    const crawler = await startCrawler({ seeds: [site.url()], render: "/", retries: 0 });
    await crawler.crawl();
    await crawler.crawl({ seeds: [site.url("/loop")] });
    expect((await crawler.records(site))["/"]).toMatchObject({ state: "ok", text: "Tide tables" });
    expect(site.takePages()).toEqual(["/", "/", "/loop", "/loop"]);
  });
});
