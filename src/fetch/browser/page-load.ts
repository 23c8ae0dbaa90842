import { setTimeout as pause } from "node:timers/promises";
import type { BrowserContext } from "playwright-core";
import { CookieBridge } from "./cookie-bridge.js";
import { type PageLook, type PageScript, scriptIn } from "./page-script.js";
import { type Deadline, nameOfRequest, type Rendering, type RenderJob } from "./render-job.js";
import { type Exchange, Traffic } from "./traffic.js";

export const POLL_MS = 100;
export const TOO_LATE = "the browser did not finish the page within --timeout";
/** A page is done when it has asked for nothing and kept its shape for so long. */
const QUIET_MS = 500;
/** A clock or a poll would keep it busy for ever, so they count only for so long after it has loaded or been scrolled. */
const RESTLESS_MS = { loaded: 5000, scrolled: 1500 };
/** How long a request may be open before it is taken for a stream or a long poll. */
const OPEN_MS = { data: 5000, events: 1000, onceFound: 1500 };
/** A count and not a time, so that an endless feed ends at the same item at every visit. */
const MOST_SCROLLS = 10;
/** A page that shows a sign of loading, and has less text than this, is taken to have no content yet. */
const BRIEF_CHARS = 200;

/** Takes one page from its response to what its scripts make of it. */
export async function loadPage(context: BrowserContext, job: RenderJob, deadline: Deadline): Promise<Rendering> {
  await context.routeWebSocket(/./, (socket) => socket.close());
  const page = await context.newPage();
  const cookies = new CookieBridge(context, job);
  const traffic = new Traffic(page, job, cookies);
  context.on("close", () => traffic.end());
  // It fails only if the page has gone, or has withdrawn the request.
  await context.route(/./, (route) => traffic.answer(route).catch(() => undefined));
  try {
    await cookies.sync();
    // The time that a busy machine takes to open a tab is not the page's.
    deadline.renew();
    await page.goto(job.url, { waitUntil: "commit", timeout: 0 });
    const script = await scriptIn(page);
    const load = new PageLoad(script, traffic, job, deadline);
    await load.finish();
    if (load.problem !== null) return { failure: "timeout", message: load.problem };
    const { needs, sentTo } = traffic;
    traffic.end();
    const html = await script.html();
    await cookies.sync();
    return {
      html,
      sentTo,
      hasSetCookies: cookies.hasSet,
      needs,
      unmet: load.unmet,
      unanswered: load.unanswered && nameOfRequest(load.unanswered),
    };
  } finally {
    traffic.end();
  }
}

function isBare({ chars, showsWaiting }: PageLook): boolean {
  return chars === 0 || (showsWaiting && chars < BRIEF_CHARS);
}

/** Decides when a page is done. */
class PageLoad {
  /** Why it was not done in time. */
  problem: string | null = null;
  unanswered: string | null = null;
  unmet: string | null;
  #cannotBeMet = false;

  constructor(
    private readonly script: PageScript,
    private readonly traffic: Traffic,
    private readonly job: RenderJob,
    private readonly deadline: Deadline,
  ) {
    this.unmet = job.waitFor && `the page did not show ${job.waitFor} within --timeout`;
  }

  async finish(): Promise<void> {
    let scrolls = 0;
    await this.#settle(RESTLESS_MS.loaded, 0);
    while (this.#mayGoOn) {
      const since = performance.now();
      if (scrolls < MOST_SCROLLS && (await this.#scroll())) scrolls++;
      else if (!(await this.#waitForSelector())) break;
      await this.#settle(RESTLESS_MS.scrolled, since);
    }
    if (scrolls === 0 || !this.#mayGoOn) return;
    // A list that holds only the rows in sight would otherwise be read at its end.
    const since = performance.now();
    this.deadline.renew();
    const { shape } = await this.script.look();
    await this.script.scrollBack();
    if ((await this.script.look()).shape !== shape) await this.#settle(RESTLESS_MS.scrolled, since);
  }

  get #mayGoOn(): boolean {
    return this.problem === null && this.traffic.sentTo === null && !this.job.isSpoiled();
  }

  /** Each scroll has the whole timeout, or a slow day would end a feed earlier. */
  async #scroll(): Promise<boolean> {
    const { traffic, script, deadline, job } = this;
    if (!(await script.hasGrown())) return false;
    deadline.renew(job.delayMs);
    await traffic.holdDuring(script.scrollDown(), job.delayMs);
    return true;
  }

  /** Gives true if it had to be waited for, and has come. */
  async #waitForSelector(): Promise<boolean> {
    while (this.unmet !== null && !this.#cannotBeMet && this.#mayGoOn && this.deadline.overdueMs < 0) {
      this.#cutStreams();
      await pause(POLL_MS);
      await this.#lookForSelector();
      if (this.unmet === null) return true;
    }
    return false;
  }

  async #lookForSelector(): Promise<void> {
    const { waitFor } = this.job;
    if (waitFor === null || this.unmet === null) return;
    const isThere = await this.script.has(waitFor);
    if (isThere) this.unmet = null;
    this.#cannotBeMet = isThere === null;
    if (this.#cannotBeMet) this.unmet = `the browser does not know the selector ${waitFor}`;
  }

  /** Waits until the page is still. `since` is when it was given cause to load something. */
  async #settle(restlessMs: number, since: number): Promise<void> {
    const { traffic, job } = this;
    let [shape, changedAt, restlessAt] = ["", 0, Number.POSITIVE_INFINITY];
    for (; !job.isSpoiled(); await pause(POLL_MS)) {
      const look = await this.script.look();
      await this.#lookForSelector();
      const now = performance.now();
      if (look.shape !== shape) [shape, changedAt] = [look.shape, now];
      const isLoaded = !look.isLoading || traffic.sentTo !== null;
      if (isLoaded) restlessAt = Math.min(restlessAt, now + restlessMs);
      const isWaiting = job.waitFor === null && (look.chars === 0 || look.showsWaiting);
      if (isWaiting) this.#cutStreams();

      // Repeated requests count as polling, and are no longer waited for, only once the page has something to show.
      const pollsFrom = isWaiting && isBare(look) ? Number.POSITIVE_INFINITY : restlessAt;
      const counted = traffic.exchanges.filter(({ isRepeat, askedAt }) => !isRepeat || askedAt < pollsFrom);
      const awaited = counted.filter(
        (each) =>
          each.endedAt === null &&
          (this.#isYoung(each) || this.#isNeeded(each) || (isWaiting && each.askedAt >= since)),
      );
      const busyAt = Math.max(now < restlessAt ? changedAt : 0, ...counted.map(({ endedAt }) => endedAt ?? 0));
      if (isLoaded && awaited.length === 0 && now - busyAt >= QUIET_MS) return;
      if (this.deadline.overdueMs >= 0) return this.#giveUp(awaited, look, isLoaded);
    }
  }

  /** The time is up. A page that lacks nothing that it is known to need is taken as it is. */
  #giveUp(awaited: readonly Exchange[], look: PageLook, isLoaded: boolean): void {
    const lacked = awaited.find((each) => (this.#isYoung(each) ? !each.isRepeat : isBare(look)));
    if (lacked) this.problem = `${TOO_LATE}, since ${nameOfRequest(lacked.url)} gave no answer`;
    else if (!isLoaded) this.problem = TOO_LATE;
    this.unanswered ??= awaited.find((each) => this.#isNeeded(each))?.url ?? null;
  }

  /** Whether a request is too recent to be taken for a stream or a long poll. A script or a style always is. */
  #isYoung({ type, sentAt }: Exchange): boolean {
    const { waitFor, timeoutMs } = this.job;
    if (type === "code" || sentAt === null) return true;
    const isFound = waitFor !== null && this.unmet === null;
    return performance.now() - sentAt < Math.min(OPEN_MS[type], isFound ? OPEN_MS.onceFound : timeoutMs / 2);
  }

  /**
   * Whether the last rendering needed this kind of request. With `--wait-for`, the selector alone says what is needed.
   */
  #isNeeded({ kind, url }: Exchange): boolean {
    return this.job.waitFor === null && url !== this.unanswered && this.job.needs.includes(kind);
  }

  /** Only a page that waits is given the start of a stream, since how much has arrived is a matter of timing. */
  #cutStreams(): void {
    for (const each of this.traffic.exchanges) if (each.endedAt === null && !this.#isYoung(each)) each.cut.abort();
  }
}
