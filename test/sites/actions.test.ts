import { describe, expect, test } from "vitest";
import { onEachStore } from "../admin/support.js";
import { DAY, links, redirect, startCrawler } from "../support/crawl.js";
import { neededBrowser } from "../support/needs.js";
import { startSite } from "../support/site.js";
import { a, page } from "./support.js";

const SIGNED_IN = { header: "Cookie: session=1" };

const HARMFUL: [path: string, link: string, rule: string][] = [
  ["/c?id=1&_wpnonce=4f2a", a("/c?id=1&_wpnonce=4f2a"), "the token _wpnonce"],
  ["/c?action=trashcomment&c=2", a("/c?action=trashcomment&c=2"), "the command action=trashcomment"],
  ["/posts/3/delete", a("/posts/3/delete"), "the word delete"],
  ["/posts/4/close", a("/posts/4/close", "x", "data-method=post"), "data-method"],
  ["/x/5", a("/x/5", "x", 'data-confirm="Sure?"'), "data-confirm"],
  ["/x/6", a("/x/6", "x", `onclick="return confirm('Sure?')"`), "data-confirm"],
  ["/x?n=7", a("/x?n=7", "<b>Löschen</b>"), "the label of its links"],
  ["/x?n=8", a("/x?n=8", '<img src=/bin.png alt="Delete">') + a("/x?n=8", "<i></i>"), "the label of its links"],
  ["/blog/first/remove", a("/blog/first/remove", "Remove"), "the label of its links"],
  ["/logout", a("/logout"), "the word logout"],
];
const RISKY: [path: string, link: string][] = [
  ["/goodbye", a("/goodbye", "Se déconnecter")],
  ["/x?n=9", a("/x?n=9", "Approve")],
  ["/w?id=a&do=edit", a("/w?id=a&do=edit", "Edit this page")],
  ["/t?token=8f3a9b2c1d", a("/t?token=8f3a9b2c1d")],
];
const ARTICLES: [path: string, link: string][] = [
  ["/sql-delete.html", a("/sql-delete.html", "DELETE")],
  ["/docs/api/delete", a("/docs/api/delete", "Delete")],
  ["/blog/how-to-log-out", a("/blog/how-to-log-out", "How to log out")],
  ["/2024/05/remove/", a("/2024/05/remove/", "Remove")],
  ["/index.php?title=Delete", a("/index.php?title=Delete", "Delete")],
  ["/posts/11", a("/posts/11", "Destroy", "data-method=delete") + a("/posts/11", "<img src=/11.png>")],
  ["/posts/10", a("/posts/10", "Destroy", "data-method=delete") + a("/posts/10", "The tenth post")],
];
const pathsOf = (rows: readonly (readonly string[])[]): string[] => rows.map(([path]) => path ?? "");
const HOME = [...HARMFUL, ...RISKY, ...ARTICLES].map(([, link]) => link).join("\n");

onEachStore((start) => {
  test("what would alter something is skipped, counted and explained, and articles about that are not", async () => {
    const site = await startSite({ "/": HOME, "*": ({ url }) => page(url ?? "") });
    const crawler = await start({ seeds: [site.url()] });
    const summary = await crawler.crawl();
    expect(site.takePages()).toEqual(["/", ...pathsOf([...RISKY, ...ARTICLES])].sort());
    expect(summary).toMatchObject({
      actions: HARMFUL.length,
      notes: [expect.stringMatching(/^10 links .*--treat-as-content/)],
    });
    for (const [path, , rule] of HARMFUL)
      expect(await crawler.why(site.url(path))).toMatchObject({ reason: "action", rule });

    // What was harmless for a guest is not asked for again with credentials.
    await crawler.crawl(SIGNED_IN);
    expect(site.takePages()).toEqual(["/", ...pathsOf(ARTICLES)].sort());
    expect((await (await crawler.another()).why(site.url("/goodbye"))).explanation).toMatch(/credentials/);

    await crawler.crawl({ ...SIGNED_IN, treatAsContent: ["/x/5", "/logout"] });
    expect([site.takePages(), await crawler.verify()]).toEqual([["/logout", "/x/5"], []]);
  });

  test("a plain link on a later page lets in what only a button led to", async () => {
    const site = await startSite({
      "/": a("/posts/1", "Cancel", "data-method=put") + a("/list"),
      "/list": a("/posts/1", "One"),
      "/posts/1": page("one"),
    });
    await (await start()).crawl({ seeds: [site.url()] });
    expect(site.takePages()).toEqual(["/", "/list", "/posts/1"]);
  });
});

test("no redirect, sitemap, feed, check or asset leads to an action", async () => {
  const other = await startSite({ "*": "fine" });
  const site = await startSite({ "/hop": redirect("/posts/1/delete") });
  site.serve({
    "/": `<link rel=alternate type=application/rss+xml href="/feed?nonce=1a"><img src="/pixel?action=unsubscribe"><img src=/icons/5/delete.png>
      ${links("/hop", other.url("/plain"), other.url("/list?unsubscribe=7"))}${a(other.url("/b"), "x", "data-method=delete")}`,
    "/sitemap.xml": `<urlset><url><loc>${site.url("/posts/2/delete")}</loc></url></urlset>`,
  });
  const crawler = await startCrawler({
    seeds: [site.url()],
    checkExternal: true,
    checkAssets: true,
    allowPrivate: true,
  });
  expect(await crawler.crawl()).toMatchObject({ actions: 5 });
  expect([site.takePages(), other.takePages()]).toEqual([["/", "/hop", "/icons/5/delete.png"], ["/plain"]]);
  expect(await crawler.why(site.url("/pixel?action=unsubscribe"))).toMatchObject({ reason: "action" });
});

test("a redirect does not let in what only a button leads to, and a sitemap is not followed to an action", async () => {
  const site = await startSite({
    "/": a("/sortir.html", "Déconnexion") + a("/old"),
    "/old": redirect("/sortir.html"),
    "/sitemap.xml": redirect("/logout"),
  });
  await (await startCrawler({ seeds: [site.url()], ...SIGNED_IN })).crawl();
  expect(site.takePages()).toEqual(["/", "/old"]);
});

test("a shorter route to a page does not let its buttons in", async () => {
  const site = await startSite({ "/": links("/a"), "/a": links("/b"), "/b": a("/x?n=1", "Delete") });
  const crawler = await startCrawler({ seeds: [site.url()] });
  await crawler.crawl();
  site.serve({ "/": links("/a", "/b") });
  crawler.clock.skip(DAY);
  await crawler.crawl();
  expect(site.pageRequests).not.toContain("/x?n=1");
});

describe.skipIf(!neededBrowser())("in a real browser", () => {
  const SCRIPT = `const post = (url, body) => fetch(url, { method: "POST", body });
    Promise.allSettled([
      fetch("/data"), fetch("/logout"), fetch("/items/1", { method: "DELETE" }), post("/ajax", "action=delete&id=1"),
      post("/graphql?read", '{"query":"{ a }"}'), post("/graphql?write", '{"query":"mutation { a }"}'), post("/seen", "1"),
    ]).then(() => (document.body.textContent = "All asked"))`;

  test.each([
    [{}, ["/data", "/graphql?read", "/seen"]],
    [SIGNED_IN, ["/data", "/graphql?read"]],
  ])("with %j, the scripts of a page may ask for %j", async (options, allowed) => {
    const site = await startSite({ "/": `<body><script>${SCRIPT}</script>`, "*": "fine" });
    const crawler = await startCrawler({ seeds: [site.url()], render: "/$", ...options });
    expect(await crawler.crawl()).toMatchObject({ actions: 7 - allowed.length });
    expect([site.takePages(), (await crawler.records(site))["/"]?.text]).toEqual([["/", ...allowed], "All asked"]);
  });

  test("the scripts of a challenge are not run", async () => {
    const site = await startSite({ "/": '<title>Just a moment...</title><script>fetch("/solved")</script>' });
    const crawler = await startCrawler({ seeds: [site.url()], render: "/$" });
    await crawler.crawl();
    expect([site.takePages(), (await crawler.records(site))["/"]?.cause]).toEqual([["/"], "blocked"]);
  });
});
