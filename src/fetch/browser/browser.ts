import { setTimeout as pause } from "node:timers/promises";
import pLimit from "p-limit";
import type { Browser as Chromium } from "playwright-core";
import { CrawliteError, messageOf } from "../../model/errors.js";
import { LIMITS } from "../../model/limits.js";
import { findBrowser } from "./find-browser.js";
import { loadPage, POLL_MS, TOO_LATE } from "./page-load.js";
import { Deadline, type Rendering, type RenderJob } from "./render-job.js";

/** The browser can reach nothing by itself: every name fails to resolve, addresses too, and WebRTC has no UDP. */
const ARGUMENTS = [
  "--host-resolver-rules=MAP * ~NOTFOUND",
  "--no-proxy-server",
  "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--disable-quic",
  "--disable-gpu",
];
/** How long after its deadline a page may take to be read, before it counts as hung. */
const READING_MS = 3000;
/** The browser was stopped because of another page. This page is then tried again, up to `MOST_DISPLACEMENTS` times. */
const DISPLACED: Rendering = { failure: "reset", message: "the browser broke off for another page" };
const MOST_DISPLACEMENTS = 3;

/** A headless Chromium that is started when it is needed, and again after it has crashed or hung. */
export class Browser {
  #running: Promise<Chromium> | null = null;
  #closed = false;
  readonly #inTab = pLimit(LIMITS.browserTabs);

  render(job: RenderJob): Promise<Rendering> {
    return this.#inTab(async () => {
      // A signal to the whole job may end the browser before this process hears of it, even as the browser starts. That
      // is no fault of the page's, and by the end of a second try the run knows whether it is to stop.
      const first = await this.#try(job, true).catch(() => null);
      return first && !("failure" in first && first.failure === "reset") ? first : this.#try(job, false);
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    if (this.#running) await this.#stop(this.#running);
  }

  async #try(job: RenderJob, isFirst: boolean): Promise<Rendering> {
    let rendering = await this.#renderNow(job, isFirst);
    for (let n = 0; n < MOST_DISPLACEMENTS && rendering === DISPLACED; n++)
      rendering = await this.#renderNow(job, isFirst);
    return rendering;
  }

  async #renderNow(job: RenderJob, isFirst: boolean): Promise<Rendering> {
    if (this.#closed) return { failure: "reset", message: "the run has ended" };
    const running = (this.#running ??= launch());
    const browser = await running.catch(async (error: unknown) => {
      await this.#stop(running);
      throw error;
    });
    const deadline = new Deadline(job);
    const opening = browser.newContext({ userAgent: job.userAgent, serviceWorkers: "block", acceptDownloads: false });
    let isOver = false;
    const watch = async (): Promise<Rendering> => {
      while (!isOver && deadline.overdueMs < READING_MS && this.#running === running) await pause(POLL_MS);
      return this.#running === running ? { failure: "timeout", message: TOO_LATE } : DISPLACED;
    };
    try {
      return await Promise.race([opening.then((context) => loadPage(context, job, deadline)), watch()]);
    } catch (error) {
      if (this.#running !== running) return DISPLACED;
      // One that has been told to stop still answers for a while, and the second try must not get it.
      if (isFirst) await this.#stop(running);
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
