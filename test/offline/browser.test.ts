import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { css, file } from "../files/support.js";
import { app } from "../render/support.js";
import { noWiki, startWiki } from "../sites/dokuwiki.js";
import { prose } from "../sites/support.js";
import { startCrawler } from "../support/crawl.js";
import { article } from "../support/history.js";
import { neededBrowser } from "../support/needs.js";
import { copiedSite, filesIn } from "./support.js";

const executablePath = neededBrowser();
const SVG = 'xmlns="http://www.w3.org/2000/svg"';
const svg = (content: string, prolog = "") =>
  file("image/svg+xml", `${prolog}<svg ${SVG} width="7" height="7">${content}</svg>`);
/** The usual router gives only the wiki's pages. This one gives its styles, scripts and pictures too. */
const WHOLE_WIKI = `<?php define('DOKU_CONF', __DIR__ . '/');
  if (!is_file($_SERVER['DOCUMENT_ROOT'] . strtok($_SERVER['REQUEST_URI'], '?'))) exit(http_response_code(404));
  if (!str_ends_with($_SERVER['SCRIPT_NAME'], '.php')) return false;
  chdir(dirname($_SERVER['SCRIPT_FILENAME']));
  require $_SERVER['SCRIPT_FILENAME'];`;
let browser: Browser;

/** `faults` are the requests that failed or were not for a file, and the browser's complaints. */
async function newTab() {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  const faults: string[] = [];
  page.on("request", (request) => request.url().startsWith("file:") || faults.push(request.url()));
  page.on("requestfailed", (request) => faults.push(`failed: ${request.url()}`));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  const open = (path: string) => page.goto(pathToFileURL(path).href, { waitUntil: "networkidle" });
  return { page, faults, open };
}

describe.skipIf(!executablePath)("in Chromium", () => {
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath });
  });
  afterAll(() => browser?.close());

  test.skipIf(noWiki)("the copy of a real DokuWiki opens with no failed request and none to the network", async () => {
    const text = (id: string) => `====== ${id} ======\n${prose(id).join("\n\n")}\n`;
    const wiki = await startWiki(
      { start: `${text("start")}[[lamp]] [[oil]]`, lamp: text("lamp"), oil: text("oil") },
      "secret",
    );
    writeFileSync(join(wiki.home, "router.php"), WHOLE_WIKI);
    const crawler = await startCrawler({ seeds: [`${wiki.origin}/doku.php?id=start`], assets: true });
    await crawler.crawl();
    const { page, faults, open } = await newTab();
    for (const scripts of [false, true]) {
      const output = join(crawler.cwd, `copy-${scripts}`);
      expect(await crawler.export({ format: "site", output, scripts })).toBe(3);
      await open(join(output, "index.html"));
      for (const link of ["#start a", "a.wikilink1:text-is('lamp')"]) {
        await page.click(link);
        await page.waitForLoadState("networkidle");
      }
      expect(await page.innerText(".page h1")).toBe("lamp");
      expect(await page.evaluate("getComputedStyle(document.body).fontFamily")).toContain("Arial");
      expect(await page.evaluate("document.querySelector('.logo img').naturalWidth")).toBeGreaterThan(0);
      expect(await page.evaluate("typeof jQuery")).toBe(scripts ? "function" : "undefined");
    }
    expect(faults).toEqual([]);
  });

  test("what a browser would refuse to load from a disk is shown all the same", async () => {
    const markup = `<link rel=stylesheet href="/load.php?x" integrity="sha256-AAAA" crossorigin><link rel=preload as=font href=/f.woff2>
      <svg><use href="/sprite.svg#dot"/></svg><i class=masked>x</i><img data-src="/a.svg" class=lazyload>
      <video src=/film.mp4><track default src=/a.vtt></video><iframe src="/lost"></iframe><script type=module src=/m.js></script>
      <img src="/count.gif" width=1 height=1><noscript><p id=plain>No scripts</p></noscript>`;
    const { file: place, write } = await copiedSite(
      ["/a", "/x"],
      {
        "/a": article("a", markup),
        "/load.php": css(
          ".masked{color:rgb(1,2,3);mask-image:url(/a.svg);background:url(/lost.png)}@font-face{src:url(/f.woff2)}",
        ),
        "/sprite.svg": svg('<g id="dot"><use href="#box"/></g><rect id="box" width="5" height="5"/><g id="unused"/>'),
        "/a.svg": svg('<rect width="7" height="7"/>'),
        "/a.vtt": file("text/vtt", "WEBVTT\n\n00:00.000 --> 00:01.000\nHello\n"),
        "/x": file(
          "application/xhtml+xml",
          `<?xml version="1.0" encoding="iso-8859-1"?><html xmlns="http://www.w3.org/1999/xhtml"><head><title>X</title>
          <script src="/m.js"/></head><body><div id="empty"/><p>Grüße <![CDATA[<b>]]></p></body></html>`,
        ),
      },
      { download: "/*.vtt$" },
    );
    await write({ scripts: false });
    const { page, faults, open } = await newTab();
    await open(place("a.html"));
    const seen =
      await page.evaluate(`[getComputedStyle(document.querySelector("i")).color, document.querySelector("use").getBBox().width,
      document.images[0].naturalWidth, plain.offsetHeight > 0, document.querySelector("track").readyState, !!window.unused]`);
    expect(seen).toEqual(["rgb(1, 2, 3)", 5, 7, true, 2, false]);
    await open(place("x.html"));
    expect(await page.innerText("#empty + p")).toBe("Grüße <b>");
    expect(faults).toEqual([]);
  });

  test("without scripts none runs, in a page or in any file that it links to", async () => {
    const run = "document.documentElement.setAttribute('ran', 1)";
    const script = `<script ${SVG}>${run}</script>`;
    const routes = {
      "/a": article("a", `<script>${run}</script><body onload="${run}"><svg>${script}</svg>`),
      "/get/plain.svg": svg(script),
      "/get/prefixed.svg": svg(`<h:script xmlns:h="http://www.w3.org/1999/xhtml">${run}</h:script>`),
      "/get/entity.svg": svg("&it;", `<!DOCTYPE svg [<!ENTITY it "&#60;script>${run}&#60;/script>">]>`),
      "/get/hidden.svg": svg(`<?x > <!-- ?>${script}<!-- -->`, "<!--><svg>-->"),
      "/get/feed.xml": file("application/xml", `<feed>${script}</feed>`),
      "/get/picture.html": file("image/x-unknown", `<script>${run}</script>`),
    };
    const { file: place, write } = await copiedSite(Object.keys(routes), routes, { download: "/get/" });
    await write({ scripts: false });
    const { page } = await newTab();
    const names = filesIn(place("")).filter((name) => !name.endsWith(".bin"));
    expect(names).toHaveLength(Object.keys(routes).length);
    for (const name of names) {
      await page.goto(pathToFileURL(place(name)).href);
      expect(await page.evaluate("document.documentElement.hasAttribute('ran')"), name).toBe(false);
    }
  });

  test("scripts run, and what they ask of the network does not reach it", async () => {
    const { site, write, nextDay, file: place } = await copiedSite(["/a"], { "/a": article("a") });
    const home = site.url("/home");
    const script = `document.title = "Ran"; fetch("${home}").catch(() => {}); new Image().src = "${home}"; navigator.sendBeacon("${home}");
      document.write('<img src="${home}"><iframe src="${home}"></iframe>'); new WebSocket("${home.replace("http", "ws")}");
      onload = () => { document.forms[0].submit(); setTimeout(() => { location.href = "${home}"; }); };`;
    site.serve({ "/a": article("a", `<p>More.<form action="${home}"></form><script>${script}</script>`) });
    await nextDay();
    await write();
    site.takePages();
    const { page, open } = await newTab();
    await open(place("a.html"));
    expect([await page.evaluate("document.title"), site.takePages()]).toEqual(["Ran", []]);
  });

  test("each hash route of a rendered page is a file, whose scripts do not run again", async () => {
    const show = `app.innerHTML += location.hash === "#/knots" ? '<h1>Knots</h1><p>All about the bowline.<a href="#/">Back</a>' : '<h1>Start</h1><p>Welcome aboard.<a href="#/knots">Knots</a>'`;
    const { file: place } = await copiedSite([], { "/": app(show) }, { render: "/", speed: 1 });
    const { page, open } = await newTab();
    await open(place("index.html"));
    for (const heading of ["Knots", "Start"]) {
      await page.click("a");
      await expect.poll(() => page.locator("h1").allInnerTexts()).toEqual([heading]);
    }
  });
});
