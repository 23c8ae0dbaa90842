import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { links, startCrawler } from "../support/crawl.js";
import { neededBrowser } from "../support/needs.js";
import { type Handler, startSite } from "../support/site.js";
import { app } from "./support.js";

/** A page that waited for this would outlast its test. */
const FOR_EVER = "1h";
const hangs: Handler = () => undefined;
const streams =
  (type: string, start: string): Handler =>
  (_, response: ServerResponse) => {
    response.writeHead(200, { "content-type": type }).write(start);
  };
const fill = (path: string): string =>
  `fetch("${path}").then((r) => r.text()).then((text) => { app.textContent = text })`;

describe.skipIf(!neededBrowser())("scrolling", () => {
  const whenSeen = (id: string): string =>
    `new IntersectionObserver(([{ isIntersecting, target }]) => isIntersecting && target.textContent === "" &&
      fetch("/part/${id}").then((r) => r.text()).then((text) => { target.textContent = text })).observe(${id});`;
  const tall = "<div style='height: 3000px'></div>";

  test("loads what lies halfway down, at the end, and in a pane that scrolls by itself", async () => {
    const site = await startSite({
      "/": `Top${tall}<p id=middle></p>${tall}<p id=end></p><script>${whenSeen("middle")}${whenSeen("end")}</script>`,
      "/pane": `<main style="height: 90vh; overflow: auto">Top${tall}<p id=end></p></main><script>${whenSeen("end")}</script>`,
      "/window": `<p id=rows>Row 0</p>${tall}<script>onscroll = () => { rows.textContent = "Row " + scrollY }</script>`,
      "/still": { headers: { "content-security-policy": "sandbox" }, body: `No scripts${tall}` },
      "/part/middle": "Middle",
      "/part/end": "End",
    });
    const crawler = await startCrawler({
      seeds: ["/", "/pane", "/window", "/still"].map((path) => site.url(path)),
      render: "/",
    });
    await crawler.crawl();
    expect(await crawler.records(site)).toMatchObject({
      "/": { text: "Top\nMiddle\nEnd" },
      "/pane": { text: "Top\nEnd" },
      "/window": { text: "Row 0" },
      "/still": { text: "No scripts" },
    });
  });

  test("ends an endless feed at the same item, however fast the site is", async () => {
    const site = await startSite({
      "/": `<p style="height: 2000px">Feed</p><script>let [n, isBusy] = [0, false];
        onscroll = async () => {
          if (isBusy || innerHeight + scrollY < document.documentElement.scrollHeight - 900) return;
          isBusy = true;
          document.body.insertAdjacentHTML("beforeend", await (await fetch("/more?n=" + ++n)).text());
          isBusy = false;
        }</script>`,
      "/more": ({ url }) => `<p style="height: 1500px">Story ${"abcdefghijklmnop"[Number(url?.split("=")[1])]}</p>`,
    });
    const crawler = await startCrawler({ seeds: [site.url()], render: "/", recrawlAfter: 0 });
    await crawler.crawl();
    expect(site.takePages()).toHaveLength(1 + 10);
    site.latencyMs = 300;
    expect(await crawler.crawl()).toMatchObject({ unchanged: 1, changed: 0 });
    expect(site.takePages()).toHaveLength(1 + 10);
  });
});

describe.skipIf(!neededBrowser())("--wait-for", () => {
  const late = (text: string): string =>
    app(`app.textContent = "Soon"; setTimeout(() => {
      app.attachShadow({ mode: "open" }).innerHTML = '<p class="price">${text}</p>' }, 1500)`);

  test("waits for an element, and a page without it keeps its version and says why", async () => {
    const site = await startSite({ "/": late("Nine pounds"), "/next": late("Next") });
    const crawler = await startCrawler({ seeds: [site.url()], render: "/", recrawlAfter: 0 });
    await crawler.crawl();
    expect(await crawler.crawl({ waitFor: "#app .price" })).toMatchObject({ changed: 0, failed: 0 });
    expect((await crawler.records(site))["/"].text).toBe("Nine pounds");

    site.serve({ "/": `<p>Choose a shop</p>${links("/next")}` });
    expect(await crawler.crawl({ timeout: "5s" })).toMatchObject({ changed: 0, failed: 1 });
    expect(await crawler.records(site)).toMatchObject({
      "/": {
        state: "failed",
        cause: "selector",
        error: "wait-for: the page did not show #app .price within --timeout",
        text: "Nine pounds",
      },
      "/next": { state: "ok", text: "Next" },
    });
  });

  test("says so at once if the browser does not know the selector", async () => {
    const site = await startSite({ "/": "<p>Tides</p>" });
    const crawler = await startCrawler({ seeds: [site.url()], render: "/", timeout: FOR_EVER });
    await crawler.crawl({ waitFor: "p:contains(Tides)" });
    expect((await crawler.records(site))["/"].error).toContain("does not know the selector p:contains(Tides)");
  });
});

describe.skipIf(!neededBrowser())("a request that stays open", () => {
  test("neither fails nor holds up a finished page", async () => {
    const finished = (script: string): string => `<h1>High water at noon</h1>${app(script)}`;
    const broken = '() => { app.textContent = "Connection lost" }';
    const pages = {
      "/events": finished(`new EventSource("/sse").onerror = ${broken}`),
      "/endless": finished(`fetch("/bytes").then((r) => r.text()).catch(${broken})`),
      "/long-poll": finished(`fetch("/hang").catch(${broken})`),
      "/turns": finished('(async () => { for (let n = 0; ; n++) await fetch("/turn/" + n) })()'),
    };
    const site = await startSite({
      ...pages,
      "/sse": streams("text/event-stream", "data: tick\n\n"),
      "/bytes": streams("text/plain", "tick"),
      "/hang": hangs,
      "*": () => sleep(700, { status: 204 }),
    });
    const seeds = Object.keys(pages).map((path) => site.url(path));
    const crawler = await startCrawler({ seeds, render: "/", timeout: FOR_EVER, recrawlAfter: 0 });
    await crawler.crawl();
    expect(Object.values(await crawler.records(site)).map(({ text }) => text)).toEqual(
      Array(4).fill("High water at noon"),
    );
    expect(await crawler.crawl()).toMatchObject({ unchanged: 4 });
  });

  test("gives its start to a page that has nothing else to show", async () => {
    const site = await startSite({
      "/": app('new EventSource("/sse").onmessage = ({ data }) => { app.textContent = data }'),
      "/sse": streams("text/event-stream", "data: Ebbing\n\n"),
    });
    const crawler = await startCrawler({ seeds: [site.url()], render: "/", timeout: FOR_EVER });
    await crawler.crawl();
    expect((await crawler.records(site))["/"].text).toBe("Ebbing");
  });

  test("is waited for by a page that says that it is loading", async () => {
    const page = (path: string): string => `<h1>Tides</h1>${app(`app.textContent = "Loading…"; ${fill(path)}`)}`;
    const site = await startSite({ "/slow": page("/data"), "/never": page("/hang"), "/hang": hangs });
    site.serve({ "/data": () => sleep(6000, "Low at six") });
    const seeds = [site.url("/slow"), site.url("/never")];
    const crawler = await startCrawler({ seeds, render: "/", timeout: "10s", retries: 0 });
    await crawler.crawl();
    expect(await crawler.records(site)).toMatchObject({
      "/slow": { state: "ok", text: "Tides\nLow at six" },
      "/never": { state: "failed", error: expect.stringContaining("/hang gave no answer") },
    });
  });

  test("is an outage, and no change, if the page had its data from it last time", async () => {
    const site = await startSite({ "/": `<h1>Tides</h1>${app(fill("/data"))}`, "/data": "Low at six" });
    const crawler = await startCrawler({ seeds: [site.url()], render: "/", recrawlAfter: 0, retries: 0 });
    await crawler.crawl();
    site.serve({ "/data": hangs });
    for (let run = 0; run < 2; run++)
      expect(await crawler.crawl({ timeout: "4s" })).toMatchObject({ changed: 0, failed: 1 });
    expect((await crawler.records(site))["/"]).toMatchObject({
      text: "Tides\nLow at six",
      error: expect.stringContaining("/data gave no answer"),
    });
  });
});
