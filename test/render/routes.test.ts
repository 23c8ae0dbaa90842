import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Routes } from "../../src/parse/routes.js";
import { dropParameters } from "../../src/parse/url.js";
import { Cli } from "../support/cli.js";
import { links, redirect, startCrawler } from "../support/crawl.js";
import { neededBrowser } from "../support/needs.js";
import { startSite } from "../support/site.js";
import { typed } from "./support.js";

const HOME = "https://example.com/";

test.each([
  ["/app#/knots", "/app#/knots"],
  ["/app#!/knots", "/app#!/knots"],
  ["/app#/a b/é", "/app#/a%20b/%C3%A9"],
  ["/app#/knots#bowline", "/app#/knots"],
  ["/app?utm_source=x#/knots?page=2&gclid=1", "/app#/knots?page=2"],
  ["/app#/", "/app"],
  ["/app#!/", "/app"],
  ["/app#section", "/app"],
  ["/app#!section", "/app"],
  ["/app#section#/knots", "/app"],
  ["/plain#/knots", "/plain"],
  ["/only#/this", "/only#/this"],
  ["/only#/that", "/only"],
])("the link %s leads to the page %s", (href, page) => {
  expect(new Routes(["/app$", "/only#/this"]).normalize(href, HOME)).toBe(HOME + page.slice(1));
});

test("a parameter is dropped from a URL's query and from its route's", () => {
  expect(dropParameters(`${HOME}?id=1#/a`, ["id"])).toBe(`${HOME}#/a`);
  expect(dropParameters(`${HOME}?b=1#/a?id=2&c=3`, ["id"])).toBe(`${HOME}?b=1#/a?c=3`);
});

function manual(texts: Record<string, string>, ...more: string[]): string {
  return `<title>Manual</title><nav>${links(...Object.keys(texts), ...more)}</nav><main></main>
    <script>document.querySelector("main").textContent = ${JSON.stringify(texts)}[location.hash] ?? "Welcome aboard."</script>`;
}

const TEXTS = { "#/knots": "A bowline never slips.", "#!/lights": "Red is shown to port." };

test("a site that is not rendered has no routes, not even as seeds", async () => {
  const site = await startSite({ "/": manual(TEXTS) });
  const crawler = await startCrawler({ seeds: [site.url("/#/knots")] });
  await crawler.crawl();
  expect(Object.keys(await crawler.records(site))).toEqual(["/"]);
  expect(await crawler.why(site.url("/#/knots"))).toMatchObject({ url: site.url(), stage: "crawled" });
});

describe.skipIf(!neededBrowser())("hash routes of a rendered site", () => {
  test("are pages of their own, which are resumed and recrawled", async () => {
    const more = ["#top", "#/", "#/logout", "#/admin", "/plain#/x", "/shut#/x"];
    const site = await startSite({
      "/": manual(TEXTS, ...more),
      "/plain": "Plain",
      "/robots.txt": typed("text/plain", "User-agent: *\nDisallow: /shut$"),
    });
    const crawler = await startCrawler({ seeds: [site.url()], render: ["/$", "/shut"], exclude: "/#/admin" });
    await crawler.crawl({ maxPages: 2 });
    await (await crawler.another({ delay: 0, minFree: 0 })).crawl();
    const records = await crawler.records(site);
    expect(Object.keys(records).sort()).toEqual(["/", "/#!/lights", "/#/knots", "/plain"]);
    expect(records["/#/knots"]).toMatchObject({ role: "content", text: expect.stringContaining(TEXTS["#/knots"]) });
    expect(site.takePages()).toEqual(["/", "/", "/", "/plain"]);
    const reasons = ["/#/logout", "/#/admin", "/shut#/x"].map(
      async (path) => (await crawler.why(site.url(path))).reason,
    );
    expect(await Promise.all(reasons)).toEqual(["action", "excluded", "robots"]);

    site.serve({ "/": manual({ ...TEXTS, "#/knots": "A reef knot may slip." }, ...more) });
    expect(await crawler.crawl({ recrawlAfter: 0 })).toMatchObject({ changed: 1, unchanged: 3 });
    expect((await crawler.records(site))["/#/knots"].text).toContain("A reef knot may slip.");
  });

  test("are seeds, keep through a redirect, and are found by show, why and the mirror", async () => {
    const cli = new Cli();
    const site = await startSite({ "/app": redirect("/app/", 301), "/app/": manual(TEXTS) });
    await cli.crawl(site.url("/app#/knots"), "--render", "/app", "--scope", "prefix");
    expect(await cli.records()).toMatchObject([
      { url: site.url("/app#/knots"), redirectTo: site.url("/app/#/knots") },
      { url: site.url("/app/#/knots") },
      { url: site.url("/app/#!/lights") },
    ]);
    const lights = site.url("/app/#!/lights");
    expect(await cli.json("show", lights)).toMatchObject({ url: lights });
    expect(await cli.json("why", lights)).toMatchObject({ url: lights, foundOn: site.url("/app/#/knots") });
    await cli.ok("export", "--format", "markdown", "--output", "mirror");
    const files = readdirSync(cli.path("mirror"), { recursive: true, encoding: "utf8" }).filter((name) =>
      name.endsWith(".md"),
    );
    const texts = files.map((name) => readFileSync(join(cli.path("mirror"), name), "utf8"));
    for (const text of Object.values(TEXTS)) expect(texts.filter((each) => each.includes(text))).toHaveLength(1);

    await cli.ok("config", "unset", "render");
    await cli.crawl("--recrawl-after", 0);
    expect(await cli.json("why", lights)).toMatchObject({ stage: "skipped", rule: "--render" });
  });
});
