import pLimit from "p-limit";
import type { Browser as Chromium, BrowserContext, Route } from "playwright-core";
import { CrawliteError, messageOf } from "../../model/errors.js";
import type { FetchResponse } from "../../model/fetcher.js";
import { LIMITS } from "../../model/limits.js";
import type { Headers } from "../../model/page.js";
import { findBrowser } from "./find-browser.js";

/** A request that a page's markup or scripts make. */
export interface PageRequest {
  url: string;
  method: string;
  headers: Record<string, string>;
  body: Uint8Array | null;
}

export interface RenderJob {
  url: string;
  /** The page as it was fetched. */
  response: FetchResponse;
  userAgent: string;
  /** Answers a request, or gives null to refuse it. */
  serve(request: PageRequest): Promise<FetchResponse | null>;
  /** Called when the page's turn has come, and gives a function that says whether its time is up. */
  startClock(): () => boolean;
}

export type Rendering = { html: string; sentTo: string | null } | { failure: "timeout" | "reset"; message: string };

/** The browser can reach nothing by itself: every name fails to resolve, addresses too, and WebRTC has no UDP. */
const ARGUMENTS = [
  "--host-resolver-rules=MAP * ~NOTFOUND",
  "--no-proxy-server",
  "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--disable-quic",
  "--disable-gpu",
];
const WANTED = new Set(["script", "xhr", "fetch", "stylesheet"]);
const NOT_PASSED_ON =
  /^(?:content-(?:encoding|length)|transfer-encoding|connection|set-cookie|refresh|content-disposition)$/;
/** A page is done when it has asked for nothing and kept its size for so long, or has been loaded for the longer time. */
const QUIET_MS = 500;
const RESTLESS_MS = 5000;
const POLL_MS = 100;

const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** A headless Chromium that is started when it is needed, and again after it has crashed or hung. */
export class Browser {
  #running: Promise<Chromium> | null = null;
  #closed = false;
  readonly #inTab = pLimit(LIMITS.browserTabs);

  render(job: RenderJob): Promise<Rendering> {
    return this.#inTab(() => this.#renderNow(job));
  }

  async close(): Promise<void> {
    this.#closed = true;
    if (this.#running) await this.#stop(this.#running);
  }

  async #renderNow(job: RenderJob): Promise<Rendering> {
    if (this.#closed) return { failure: "reset", message: "the run has ended" };
    const running = (this.#running ??= launch());
    const browser = await running;
    const isLate = job.startClock();
    const opening = browser.newContext({ userAgent: job.userAgent, serviceWorkers: "block", acceptDownloads: false });
    let isOver = false;
    const watch = async (): Promise<Rendering> => {
      while (!isOver && !isLate() && !this.#closed) await pause(POLL_MS);
      return { failure: "timeout", message: "the browser did not finish the page within --timeout" };
    };
    try {
      return await Promise.race([opening.then((context) => load(context, job, () => isOver)), watch()]);
    } catch (error) {
      return { failure: "reset", message: `the browser broke off (${messageOf(error).split("\n")[0]})` };
    } finally {
      isOver = true;
      const closing = opening
        .then((context) => context.close())
        .then(
          () => browser.isConnected(),
          () => false,
        );
      let timer: NodeJS.Timeout | undefined;
      const isWell = await Promise.race([closing, new Promise((resolve) => (timer = setTimeout(resolve, 2000)))]);
      clearTimeout(timer);
      if (!isWell) await this.#stop(running);
    }
  }

  async #stop(running: Promise<Chromium>): Promise<void> {
    if (this.#running !== running) return;
    this.#running = null;
    const browser = await running.catch(() => null);
    const pid = browser && pids.get(browser);
    // It has nothing to save, and one that hangs would not heed a request to close.
    try {
      if (pid && browser.isConnected()) process.kill(pid, "SIGKILL");
    } catch {
      // It has just ended by itself.
    }
    await browser?.close().catch(() => undefined);
  }
}

const pids = new WeakMap<Chromium, number>();

/** It is spoken to through a pipe, and so ends by itself if this process is killed. */
async function launch(): Promise<Chromium> {
  const executablePath = findBrowser();
  const { chromium } = await import("playwright-core");
  const ownSignals = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };
  // Chromium has no sandbox for root. Anyone else gives it up only by saying so.
  const chromiumSandbox = process.getuid?.() !== 0 && process.env.CRAWLITE_BROWSER_SANDBOX !== "off";
  try {
    const browser = await chromium.launch({ executablePath, args: ARGUMENTS, chromiumSandbox, ...ownSignals });
    const session = await browser.newBrowserCDPSession();
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    const main = processInfo.find(({ type }) => type === "browser");
    if (main) pids.set(browser, main.id);
    return browser;
  } catch (error) {
    const advice = /sandboxing failed|no usable sandbox/i.test(messageOf(error))
      ? "Its sandbox does not work here. To run pages without one, set CRAWLITE_BROWSER_SANDBOX=off."
      : "Try another with CRAWLITE_BROWSER.";
    throw new CrawliteError(`cannot start ${executablePath} (${messageOf(error).split("\n")[0]}). ${advice}`, {
      cause: error,
    });
  }
}

async function load(context: BrowserContext, job: RenderJob, isOver: () => boolean): Promise<Rendering> {
  const state = { open: 0, asked: 0, busyAt: Date.now(), hasDocument: false, sentTo: null as string | null };
  await context.routeWebSocket(/./, (socket) => socket.close());
  const page = await context.newPage();
  const answer = async (route: Route): Promise<void> => {
    const request = route.request();
    if (request.isNavigationRequest() && request.frame() === page.mainFrame()) {
      if (state.hasDocument) state.sentTo = request.url();
      // A 204 leaves the page where it is. Where it wanted to go is a link like any other.
      await (state.hasDocument
        ? route.fulfill({ status: 204 })
        : ((state.hasDocument = true), fulfil(route, job.response)));
      return;
    }
    if (!WANTED.has(request.resourceType()) || ++state.asked > LIMITS.browserRequests) return route.abort();
    const response = await job.serve({
      url: request.url(),
      method: request.method(),
      headers: request.headers(),
      body: request.postDataBuffer(),
    });
    await (response ? fulfil(route, response) : route.abort());
  };
  await context.route(/./, async (route) => {
    state.open++;
    await answer(route).catch(() => undefined);
    state.open--;
    state.busyAt = Date.now();
  });
  await page.goto(job.url, { waitUntil: "commit", timeout: 0 });
  let size = "";
  for (let loadedAt = Number.POSITIVE_INFINITY; !isOver(); await pause(POLL_MS)) {
    const now = await page.evaluate<string>("document.readyState + document.documentElement?.innerHTML.length");
    if (now !== size) state.busyAt = Date.now();
    size = now;
    if (!now.startsWith("loading") || state.sentTo) loadedAt = Math.min(loadedAt, Date.now());
    const isQuiet = Date.now() - state.busyAt >= QUIET_MS;
    // A clock on the page, or a poll, would keep it busy for ever.
    if (state.open === 0 && loadedAt < Number.POSITIVE_INFINITY && (isQuiet || Date.now() - loadedAt >= RESTLESS_MS))
      break;
  }
  await page.evaluate('document.querySelectorAll("noscript").forEach((element) => element.remove())');
  return { html: await page.content(), sentTo: state.sentTo };
}

function fulfil(route: Route, { status, headers, body }: FetchResponse): Promise<void> {
  return route.fulfill({ status, headers: flattened(headers), body: Buffer.from(body ?? []) });
}

function flattened(headers: Headers): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers).flatMap(([name, value = []]) =>
      NOT_PASSED_ON.test(name) ? [] : [[name, [value].flat().join(", ")]],
    ),
  );
}
