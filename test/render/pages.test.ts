import { describe, expect, test, vi } from "vitest";
import { Cli, FAST } from "../support/cli.js";
import { links, paths, redirect, startCrawler } from "../support/crawl.js";
import { neededBrowser } from "../support/needs.js";
import { startSite } from "../support/site.js";
import { app, descendantsOf, processes, typed } from "./support.js";

describe.skipIf(!neededBrowser())("in a real browser", () => {
  test("a page built by JavaScript gives its text, fields and links, and loads no image or media", async () => {
    const site = await startSite({
      "/": '<title>Loading</title><div id=app></div><img src=/a.png><video src=/a.mp4></video><script src="/app.js"></script>',
      "/app.js": typed(
        "text/javascript",
        `fetch("/api", { method: "POST", body: "q" }).then((r) => r.json()).then(({ name }) => {
          document.title = name; app.innerHTML = '<h1>' + name + '</h1><p><a href="/next">Next</a>' })`,
      ),
      "/api": ({ method }) => typed("application/json", JSON.stringify({ name: `Café by ${method}` })),
      "/next": app("app.textContent = 'not matched, so not run'"),
    });
    const crawler = await startCrawler({ seeds: [site.url()], render: "/$", extract: "name=h1" });
    await crawler.crawl();
    expect(await crawler.records(site)).toMatchObject({
      "/": { title: "Café by POST", text: "Café by POST\nNext", fields: { name: "Café by POST" } },
      "/next": { state: "ok", text: "" },
    });
    expect(site.takePages()).toEqual(["/", "/api", "/app.js", "/next"]);
  });

  test("its requests reach no private address but a seed's, and carry secrets to seed hosts only", async () => {
    const other = await startSite({ "*": typed("text/javascript", "app.textContent = 'reached'") });
    const site = await startSite({
      "/": app(`fetch("/own"); fetch("${other.url("/fetch")}"); fetch("/hop"); fetch("/forbidden");
        navigator.sendBeacon("${other.url("/beacon")}"); new WebSocket("ws://${other.host}/socket");
        window.open("${other.url("/popup")}"); new Worker("/worker.js")`).concat(
        `<script src="${other.url("/lib.js")}"></script><iframe src="${other.url("/frame")}"></iframe>`,
        `<link rel=preconnect href="${other.origin}">`,
      ),
      "/robots.txt": typed("text/plain", "User-agent: *\nDisallow: /forbidden"),
      "/worker.js": typed("text/javascript", `fetch("${other.url("/from-worker")}")`),
      "/own": "fine",
      "/hop": redirect(other.url("/hopped")),
    });
    const settings = { seeds: [site.url()], render: "/", header: "X-Key: secret", recrawlAfter: 0 };
    const crawler = await startCrawler(settings);
    await crawler.crawl();
    expect(other.connections).toBe(0);
    expect(site.requests.find(({ path }) => path === "/own")?.headers["x-key"]).toBe("secret");
    expect(site.pageRequests).not.toContain("/forbidden");

    await crawler.crawl({ allowPrivate: true });
    expect((await crawler.records(site))["/"].text).toBe("reached");
    expect(other.pageRequests).toEqual(expect.arrayContaining(["/lib.js", "/fetch", "/hopped"]));
    expect(other.requests.filter(({ headers }) => headers["x-key"])).toEqual([]);
  });

  test("a page whose own data is out of reach has failed, and has not changed", async () => {
    const site = await startSite({
      "/": app('fetch("/data").then((r) => r.text()).then((text) => { app.textContent = text })'),
      "/data": "Open daily",
    });
    const crawler = await startCrawler({ seeds: [site.url()], render: "/", recrawlAfter: 0, retries: 0 });
    await crawler.crawl();
    site.serve({ "/data": { status: 500, body: "Oops" } });
    expect(await crawler.crawl()).toMatchObject({ changed: 0, failed: 1 });
    expect((await crawler.records(site))["/"].text).toBe("Open daily");
  });

  test("open shadow roots are read as they are shown, with slotted nodes in their places", async () => {
    const site = await startSite({
      "/": `<title>Guide</title><tide-card><p slot=foot>Fourth</p><p>Second</p><p slot=absent>Unslotted</p></tide-card>
        <div><template shadowrootmode=open><p>Declared</p></template></div><div id=shut></div>
        <script>
          const define = (name, html) => customElements.define(name, class extends HTMLElement {
            constructor() { super(); this.attachShadow({ mode: "open" }).innerHTML = html }
          });
          define("tide-box", "<style>p { color: red }</style><h2>First</h2><slot></slot><slot name=tail><p>Third</p></slot>");
          define("tide-card", '<tide-box><slot></slot></tide-box><slot name=foot></slot><a href="/neaps">Neaps</a>');
          shut.attachShadow({ mode: "closed" }).innerHTML = "Closed";
          JSON.stringify = Array.prototype.push = null;
        </script>`,
      "/neaps": "<title>Neaps</title>Small tides",
    });
    const crawler = await startCrawler({ seeds: [site.url()], render: "/$", extract: "head=tide-card h2" });
    await crawler.crawl();
    expect(await crawler.records(site)).toMatchObject({
      "/": { text: "First\nSecond\nThird\nFourth\nNeaps\nDeclared", fields: { head: "First" } },
      "/neaps": { title: "Neaps" },
    });
  });

  test("a page that replaces its own document with no request is read as it ends up", async () => {
    const site = await startSite({
      "/": app(`onload = () => setTimeout(() => { location.href = "javascript:'<p>Replaced</p>'" }, 200)`),
      "/blank": app('onload = () => setTimeout(() => { location.href = "about:blank" }, 200)'),
    });
    const crawler = await startCrawler({ seeds: [site.url(), site.url("/blank")], render: "/", retries: 0 });
    await crawler.crawl();
    expect(await crawler.records(site)).toMatchObject({
      "/": { state: "ok", text: "Replaced" },
      "/blank": { state: "ok", text: "" },
    });
  });

  test("a hung page costs a retry", async () => {
    const site = await startSite({ "/": (_, __, nth) => app(nth === 1 ? "for (;;);" : "app.textContent = 'Awake'") });
    const crawler = await startCrawler({ seeds: [site.url()], render: "/", timeout: "6s" });
    await crawler.crawl();
    expect((await crawler.records(site))["/"]).toMatchObject({ state: "ok", text: "Awake" });
  });

  test("a crashed browser is started again, and none outlives a crawl that ends or is killed", async () => {
    const cli = new Cli();
    let browser: number[] = [];
    const site = await startSite({
      "/": app('fetch("/data").then((r) => r.text()).then((text) => { app.textContent = text })'),
      "/data": (_, __, nth) => {
        const { pid = 0 } = run.child;
        browser = descendantsOf(pid);
        if (nth === 1) process.kill(browser[0], "SIGKILL");
        if (nth === 3) process.kill(pid, "SIGKILL");
        return "Built";
      },
    });
    const noneIsLeft = async (): Promise<void> => {
      expect(browser.length).toBeGreaterThan(1);
      await vi.waitFor(() => expect(processes().filter(({ pid }) => browser.includes(pid))).toEqual([]), 15_000);
    };
    let run = cli.start("crawl", FAST, site.url(), "--render", "/", "--recrawl-after", "0");
    expect((await run.ended).code).toBe(0);
    await noneIsLeft();
    expect(await cli.records()).toMatchObject([{ state: "ok", text: "Built" }]);

    run = cli.start("crawl");
    expect((await run.ended).signal).toBe("SIGKILL");
    await noneIsLeft();
  });
});

test("a missing browser gets a message that says what to install, before any request", async () => {
  const cli = new Cli();
  const site = await startSite();
  cli.env.CRAWLITE_BROWSER = cli.path("absent");
  const { code, stderr } = await cli.run("crawl", site.url(), "--render", "/");
  expect([code, site.requests]).toEqual([2, []]);
  expect(stderr).toContain("Install Chromium or Chrome");
});

test("--wait-for with nothing to render gets a warning", async () => {
  const site = await startSite({ "/": "Plain" });
  const warnings: string[] = [];
  const crawler = await startCrawler({ seeds: [site.url()], waitFor: ".item" });
  await crawler.crawl({ onWarning: (warning) => warnings.push(warning) });
  expect(warnings).toEqual([expect.stringContaining("without --render")]);
});

test("many empty shells of script get a hint", async () => {
  const site = await startSite({ "/": links(...paths(12)), "*": '<div id=app></div><script src="/app.js"></script>' });
  const { notes } = await (await startCrawler()).crawl({ seeds: [site.url()] });
  expect(notes).toEqual([expect.stringContaining("--render")]);
});
