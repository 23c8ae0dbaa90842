import { buffer } from "node:stream/consumers";
import { settleChanges } from "../crawl/run/settle.js";
import { LIMITS } from "../model/limits.js";
import type { Headers } from "../model/page.js";
import type { Summary } from "../model/run.js";
import type { Settings } from "../model/settings.js";
import { compileUrlPattern } from "../parse/pattern.js";
import { CSS_TYPE } from "../parse/references/css.js";
import { Routes } from "../parse/routes.js";
import { counted } from "../parse/units.js";
import { dropParameters } from "../parse/url.js";
import { PageView } from "../report/page-view.js";
import type { StoredPage } from "../store/pages.js";
import type { Store } from "../store/store.js";
import { answerOf, isAskedSince, NOT_ASKED, NOT_REACHED, sitemapAnswer } from "./answers.js";
import type { Crawls } from "./crawls.js";
import type { Exclusions } from "./exclusions.js";
import { isSitemap, Overheard, siteFetcher, SiteOrigins } from "./site-fetcher.js";
import { type Answer, type Document, type Site, unchecked } from "./site.js";

/** Crawls a site with its assets, and asks nothing of other hosts. `kept` is the database of `--db`. */
export async function crawlSite(start: string, kept: Store | null, crawls: Crawls, exclusions: Exclusions) {
  const { settings, clock, hooks } = crawls.parts;
  const sitemaps = new Map<string, string[]>();
  const overheard = new Overheard();
  let [store, lastPage] = [kept, ""];
  const crawled = await crawls.run({
    store: kept,
    seeds: [start],
    settings: {},
    fetcher: (network, made) => siteFetcher(network, (store = made), settings, exclusions, overheard),
    // The store does not say what a sitemap lists now, only where a URL was first found.
    async follow(url, from) {
      // The links of a page come one after another, so the store is asked about that page only once.
      if (from === lastPage) return true;
      // The seed is taken for a sitemap until the crawl has shown what it is.
      const mayBeSitemap = from === start || sitemaps.has(from) || (await store?.urls.url(from))?.role === "listing";
      if (!mayBeSitemap) lastPage = from;
      else if (!sitemaps.get(from)?.push(url)) sitemaps.set(from, [url]);
      return true;
    },
  });
  // This finds the pages that repeat another.
  if (crawled.summary.stoppedBy !== "disk")
    await settleChanges({ store: crawled.store, settings, now: clock.now() }, hooks.signal);
  if (!isSitemap(await crawled.store.urls.url(start))) sitemaps.delete(start);
  return new CrawledSite(start, sitemaps, { ...crawled, overheard }, settings);
}

/** A site as one crawl has found it. Of a database that is kept, only what that crawl reached counts. */
class CrawledSite implements Site {
  readonly routes: Routes;
  readonly #store: Store;
  readonly #origins: SiteOrigins;
  readonly #renders: ((url: string) => boolean)[];
  #tools = 0;

  constructor(
    private readonly start: string,
    readonly sitemaps: ReadonlyMap<string, readonly string[]>,
    private readonly crawled: { store: Store; summary: Summary; startedAt: number; overheard: Overheard },
    private readonly settings: Settings,
  ) {
    this.#store = crawled.store;
    this.#origins = new SiteOrigins(crawled.store, settings);
    this.routes = new Routes(settings.render);
    this.#renders = settings.render.map(compileUrlPattern);
  }

  /** Follows the links from the start, so that a page to which nothing leads any more is left out. */
  async *pages(): AsyncGenerator<Document> {
    const reached = new Set([this.start, ...[...this.sitemaps.values()].flat()]);
    // The set grows as it is walked.
    for (const url of reached) {
      const page = await this.#fresh(url);
      if (page?.redirectTo) reached.add(page.redirectTo);
      if (page?.state !== "ok") continue;
      for (const link of await this.#store.pages.links(page.id)) reached.add(link);
      if (page.ownRole === "tool" && page.depth > 0) this.#tools++;
      else yield* [this.#documentOf(page)].filter((document) => document !== null);
    }
  }

  async answer(link: string): Promise<Answer> {
    const url = dropParameters(link, this.settings.dropParams);
    const plain = await this.#store.urls.url(url);
    // A site may insist on a parameter that was to be dropped, and an asset keeps it.
    const record = (url !== link && (await this.#store.urls.url(link))) || plain;
    if (!(await this.#origins.has(url))) {
      const held = record?.skip === "action" || record?.skip === "nofollow" ? record.skip : null;
      return held ? unchecked(NOT_ASKED[held]) : { kind: "outside" };
    }
    if (!record)
      return unchecked(url.length > LIMITS.urlLength ? NOT_ASKED["too-long"] : "the crawl did not take it up");
    const { startedAt, overheard } = this.crawled;
    const isAsked = isAskedSince(record, startedAt);
    if (isAsked && record.status === null && isSitemap(record)) return sitemapAnswer(record.error);
    const answer = answerOf(record, startedAt);
    // That the site itself has gone down is no fault of a link.
    if (!isAsked && record.outage !== null && "reason" in answer && record.skip === null)
      return unchecked(`the site could not be reached (${record.outage})`, true);
    if (answer.kind === "redirect") return { ...answer, setsFragment: overheard.setsFragment.has(record.url) };
    if (answer.kind !== "ok") return answer;
    if (record.state === "failed" && record.error !== null)
      return unchecked(`it is there, but could not be read (${record.error})`);
    return { ...answer, isStandIn: overheard.standIns.has(record.url) };
  }

  async page(url: string): Promise<Document | null> {
    const page = await this.#fresh(url);
    return page?.state === "ok" && page.ownRole !== "tool" ? this.#documentOf(page) : null;
  }

  async styleSheet(url: string): Promise<Document | null> {
    const [file] = await this.#store.files.find([url]);
    if (!file?.bytes || file.contentType !== CSS_TYPE) return null;
    const bytes = await buffer(this.#store.files.read(file.bytes));
    return { url, bytes, headers: JSON.parse(file.headers) as Headers, isRendered: false, copyOf: null };
  }

  nameOf(url: string): string {
    return url;
  }

  async ending(): ReturnType<Site["ending"]> {
    const { summary } = this.crawled;
    const { notes } = summary;
    // A crawl is done though a site has asked it to come back later. A check has then not seen all of that site.
    const troubled = await this.#store.pages.origins(Number.MAX_SAFE_INTEGER, { troubled: true });
    const isLeft = troubled.some(({ error, crawled }) => error !== null && crawled > 0);
    const stoppedBy = summary.stoppedBy === "done" && isLeft ? "offline" : summary.stoppedBy;
    const tools = `the links on ${counted(this.#tools, "tool")}, such as edit forms and histories, are not checked; --treat-as-content PATTERN overrules that`;
    // A crawl's notes on what it left out say less than the findings do.
    const told = stoppedBy === "disk" || stoppedBy === "signed-out" ? notes : [];
    return { stoppedBy, notes: this.#tools > 0 ? [...told, tools] : told, whyEmpty: await this.#whyEmpty() };
  }

  async #whyEmpty(): Promise<string> {
    let [url, answer] = [this.start, await this.answer(this.start)];
    for (let hops = 0; answer.kind === "redirect" && hops < LIMITS.redirectHops; hops++)
      [url, answer] = [answer.to, await this.answer(answer.to)];
    const reason = "reason" in answer ? answer.reason : "it is no HTML page, and leads to none";
    // The URL's record names an outage only if another host answered in that run, so the origin's own error is read.
    const [origin] = reason === NOT_REACHED ? await this.#store.pages.origins(1, { troubled: true }) : [];
    return `${url}: ${origin?.error ?? reason}`;
  }

  async #fresh(url: string): Promise<StoredPage | null> {
    const page = await this.#store.pages.page(url);
    return page && page.lastCrawledAt >= this.crawled.startedAt ? page : null;
  }

  #documentOf(page: StoredPage): Document | null {
    const { response } = new PageView(page);
    const isRendered = this.#renders.some((matches) => matches(page.url));
    return response && { ...response, isRendered, copyOf: page.copyOf };
  }
}
