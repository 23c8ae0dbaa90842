import { LIMITS } from "../../model/limits.js";
import {
  ACCEPTED_AGAIN,
  BY_ENQUEUE,
  BY_REDIRECT,
  CLEARS_NOTHING,
  ownMarks,
  UNASKED,
  UNMARKED,
  withVerdict,
} from "../../model/link-marks.js";
import type { FoundSitemap, PageClaim } from "../../model/work.js";
import { isLlmsTxt } from "../../parse/files/format.js";
import type { SitemapEntry } from "../../parse/sitemaps/builder.js";
import { HOUR } from "../../parse/units.js";
import { dropParameters } from "../../parse/url.js";
import { isPlausible } from "../../policy/hints.js";
import { failure } from "../../policy/outcome.js";
import { bucketOf, type Schedule, scheduleOf } from "../../policy/schedule.js";
import { failedAs, movesSeed, withoutMove } from "../../policy/visit.js";
import type { Rules } from "../../rules.js";
import { type Batch, emptyBatch } from "../../store/batch.js";
import type { FrontierStore } from "../../store/frontier.js";
import type { CurrentRules } from "../active-rules.js";
import type { Origin } from "../origin.js";
import type { Entry, FileResult, FoundLinks, PageResult, Result, Verdicts } from "../result.js";
import { Assets } from "./assets.js";
import { Outlinks, type Route } from "./outlinks.js";
import type { SeenCache } from "./seen-cache.js";

/** Turns results into one batch, under the rules as they are now. */
export class BatchBuilder {
  readonly #batch: Batch;
  readonly #rules: Rules;
  readonly #outlinks: Outlinks;
  readonly #assets: Assets;
  readonly #sitemaps = new Map<string, FoundSitemap>();
  readonly #runAt: number;
  readonly #downloads: boolean;

  constructor(active: CurrentRules, seen: SeenCache, now: number) {
    const { keepVersions, checkExternal, dropParams, assets, downloads } = active.rules.settings;
    const hints = { pages: [], rule: bucketOf({ kind: "hinted", leads: false }), now };
    this.#batch = {
      ...emptyBatch(active.runId, active.scopeVersion),
      keepVersions,
      checksExternal: checkExternal,
      fileKind: assets ? "file" : downloads.length > 0 ? "download" : null,
      hints,
    };
    this.#rules = active.rules;
    this.#outlinks = new Outlinks(seen, dropParams);
    this.#assets = new Assets(active.rules, this.#outlinks);
    this.#downloads = downloads.length > 0;
    this.#runAt = active.runAt(now);
  }

  /** `loop` is the redirect loop that a page is on, if any. The plan of such a page is amended. */
  add({ origin, result }: Entry, loop?: string[]): void {
    switch (result.kind) {
      case "page":
        if (loop) this.#addLoop(result, loop);
        return this.#addPage(origin, result);
      case "links":
        return void this.#addLinks(result.page, result.found, false, result);
      case "sitemap":
        if (result.read) this.#batch.sitemapReads.push(result.read);
        for (const sitemap of result.named) this.#sitemaps.set(sitemap.url, sitemap);
        return this.#addEntries(result.entries, result.read?.id ?? null, result);
      case "entries":
        return this.#addEntries(result.entries, result.sitemapId, result);
      case "check":
        return this.#addCheck(result);
      case "file":
        return this.#addFile(result);
      case "skip":
        return void this.#batch.placements.push({ id: result.claim.id, skip: result.reason, rule: null });
      case "tool":
        if (!origin.memory.tools.skips(result.family, result.claim.url)) return;
        this.#batch.urlFamilies.push({ id: result.claim.id, family: result.family });
        return void this.#batch.placements.push({ id: result.claim.id, skip: "tool", rule: null });
      case "cut":
        return void this.#batch.cuts.push(result.claim.id);
    }
  }

  /** A shorter route to this page has been found, so its links get a lower depth too. */
  addLowered({ id, depth, links, redirectTo }: Lowered): void {
    // Doubtful and with every mark, because a shorter route says nothing about traps or about what its links are.
    this.#addLinks({ id, depth }, { links, linkMarks: null, pageMarks: CLEARS_NOTHING }, true, {});
    if (redirectTo !== null)
      this.#outlinks.add(redirectTo, { depth, foundOn: id, hops: 0, doubtful: true, marks: BY_REDIRECT });
    this.#batch.relaxed.push({ id, depth });
  }

  async build(): Promise<Batch> {
    const rules = this.#rules;
    const named = [...this.#sitemaps.values()];
    const hostSeedsOf = await rules.hostSeedsFor(named.map(({ owner }) => owner));
    const sitemaps = named.filter((sitemap) => rules.scope.wantsSitemap(sitemap, hostSeedsOf(sitemap.owner)));
    return { ...this.#batch, found: await this.#outlinks.admit(rules), assets: this.#assets.all, sitemaps };
  }

  #addPage(origin: Origin, page: PageResult): void {
    const { claim, plan, found, dry, returned } = page;
    const { id, originId, url, depth, seedId } = claim;
    const { crawled, content, change, detail, isMinor } = plan;
    const { redirectTo } = crawled;
    if (redirectTo !== null && redirectTo !== url) {
      const marks = withVerdict(BY_REDIRECT, redirectTo, page.refused);
      const hop = { depth, foundOn: id, hops: claim.hops + 1, doubtful: claim.doubtful, marks };
      const target = this.#outlinks.targetOf(url, redirectTo);
      if (seedId !== null && movesSeed(claim, crawled)) {
        this.#outlinks.addRoot(target, hop);
        this.#batch.seedTargets.push({ seedId, url: target });
      } else {
        this.#outlinks.addTarget(target, hop);
        if (this.#downloads) this.#addDownload(target, hop);
      }
    }
    const links = found && this.#addLinks(claim, found, dry, page);
    const moreLinks = this.#addSteered(page);
    const assets = found ? this.#assets.addOfPage(claim, found, crawled.ownRole !== "tool") : [];
    if (page.family !== null) this.#batch.urlFamilies.push({ id, family: page.family });
    for (const feed of found?.feeds ?? []) this.#addAnnounced(feed, id);
    crawled.rule = bucketOf(this.#scheduleFor(origin, page));
    const formerVersion = claim.previous?.version ?? 0;
    this.#batch.visits.push({
      id,
      originId,
      depth,
      links,
      moreLinks,
      assets,
      crawled,
      content,
      change,
      detail,
      isMinor,
      formerVersion,
      returned,
    });
  }

  #addLinks(
    page: Pick<PageClaim, "id" | "depth">,
    found: FoundLinks,
    doubtful: boolean,
    { refused }: Verdicts,
  ): (number | string)[] {
    const route = { depth: page.depth + 1, foundOn: page.id, hops: 0, doubtful, marks: found.pageMarks | UNASKED };
    return found.links.map((link) => {
      const marks = withVerdict((found.linkMarks?.get(link) ?? UNMARKED) | found.pageMarks, link, refused);
      const own = marks === route.marks ? route : { ...route, marks };
      if (this.#downloads) this.#addDownload(link, own);
      return this.#outlinks.add(link, own);
    });
  }

  #addDownload(link: string, { depth, foundOn, hops, marks }: Route): void {
    const { scope, settings } = this.#rules;
    if (marks === CLEARS_NOTHING) return;
    const url = dropParameters(link, settings.dropParams);
    if (scope.downloadsLink(url, ownMarks(marks))) this.#assets.add(url, "download", { depth, foundOn, hops });
  }

  /** Adds the links that the program has asked for, and gives those that are to be stored as the page's. */
  #addSteered({ claim, accepted = [], enqueued = [] }: PageResult): (number | string)[] {
    const route = { depth: claim.depth + 1, foundOn: claim.id, hops: 0 };
    // Doubtful, because being accepted says nothing about traps.
    for (const url of accepted) this.#outlinks.add(url, { ...route, doubtful: true, marks: ACCEPTED_AGAIN });
    return enqueued.map((url) => this.#outlinks.add(url, { ...route, doubtful: false, marks: BY_ENQUEUE }));
  }

  /**
   * Adds a feed or an llms.txt that a page links to. An llms.txt counts as a guessed sitemap: it follows the setting
   * for sitemaps, and is not reported if it is missing.
   */
  #addAnnounced(url: string, foundOn: number): void {
    const { recrawl, scope } = this.#rules;
    const source = isLlmsTxt(url) ? "guess" : "feed";
    if (!recrawl.reads(source) || this.#sitemaps.has(url) || scope.actionRule(url) !== null) return;
    this.#sitemaps.set(url, { url, source, owner: url, nesting: 0, foundOn });
  }

  /** Records a file, and adds the target of its redirect or, if it is a style sheet, what it loads. */
  #addFile({ id, depth, hops, wanted, at, failure, response, loads }: FileResult): void {
    const route = { depth, foundOn: id, hops: hops + 1 };
    const target = hops < LIMITS.redirectHops ? response?.redirectTo : null;
    let taken = loads && this.#assets.addOfSheet(loads, wanted === "file", route);
    if (target && this.#assets.add(target, wanted, route)) taken = [target];
    this.#batch.files.push({ id, at, failure, loads: taken ?? (response && []) });
  }

  #addEntries(entries: readonly SitemapEntry[], sitemapId: number | null, { refused }: Verdicts): void {
    const { hints } = this.#batch;
    const { dropParams } = this.#rules.settings;
    const route = { depth: 1, foundOn: sitemapId, hops: 0, doubtful: false };
    for (const { url, modifiedAt } of entries) {
      this.#outlinks.add(url, { ...route, marks: withVerdict(UNMARKED, url, refused) });
      if (isPlausible(modifiedAt, hints.now)) hints.pages.push({ url: dropParameters(url, dropParams), modifiedAt });
    }
  }

  #addCheck({ claim, status, redirectTo, failure, refused }: Extract<Result, { kind: "check" }>): void {
    this.#batch.checks.push({ id: claim.id, at: this.#runAt, status, redirectTo, failure });
    if (redirectTo === null || claim.hops >= LIMITS.redirectHops) return;
    const hop = { depth: claim.depth, foundOn: claim.id, hops: claim.hops + 1 };
    if (claim.kind !== "external") this.#assets.add(redirectTo, "asset", hop);
    else
      this.#outlinks.add(redirectTo, { ...hop, doubtful: false, marks: withVerdict(BY_REDIRECT, redirectTo, refused) });
  }

  /** A loop may be a gate that sets a cookie and sends us back, so it is gone round once more before it is a failure. */
  #addLoop(page: PageResult, loop: string[]): void {
    const { url, previous } = page.claim;
    const laps = previous?.laps ?? 0;
    page.plan = withoutMove(page.plan, previous);
    const { crawled } = page.plan;
    const isKnown = previous?.errorKind === "redirect" && previous.redirectTo === crawled.redirectTo;
    if (laps <= loop.length && !isKnown) {
      this.#batch.laps.push({ url: loop[0] ?? url, laps: laps + 1, rule: bucketOf({ kind: "requeued", leads: true }) });
      return;
    }
    const why = failure("redirect", loop.length === 1 ? "it loops to itself" : `it loops through ${loop.length} URLs`);
    Object.assign(crawled, failedAs(why, previous, crawled.lastCrawledAt));
    this.#batch.loops.push(...loop.map((stop) => ({ url: stop, failure: why })));
  }

  /** Gives the schedule by which a page is due again, and lets its site learn from the visit. */
  #scheduleFor({ memory, hostSeeds }: Origin, { claim, plan, isInDoubt, isSignedOut }: PageResult): Schedule {
    const { settings, recrawl } = this.#rules;
    const { url, previous } = claim;
    const { state, changeHistory, lastCrawledAt } = plan.crawled;
    if (previous && scheduleOf(previous.rule).kind === "hinted" && state !== "failed") {
      memory.noteHint(plan.change !== null, lastCrawledAt);
    }
    const rateClass = settings.adaptive ? memory.learnRate(url, previous?.changeHistory ?? "", changeHistory) : null;
    const schedule = recrawl.scheduleFor(url, claim.seedId !== null, hostSeeds, rateClass);
    if (isSignedOut) return { kind: "every", ms: 0, leads: schedule.leads };
    // A night of maintenance must not cost a page its whole interval.
    return isInDoubt && recrawl.intervalMs(schedule) > HOUR ? { kind: "every", ms: HOUR, leads: false } : schedule;
  }
}

type Lowered = Awaited<ReturnType<FrontierStore["lowered"]>>[number];
