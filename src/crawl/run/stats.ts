import { isWall } from "../../model/failure.js";
import type { Hooks } from "../../model/hooks.js";
import { LOST } from "../../model/page.js";
import { emptyTally, type Tally } from "../../model/run.js";
import { counted, formatDuration, SECOND } from "../../parse/units.js";
import { countedAs } from "../../policy/visit.js";
import type { Commit } from "../commit/committer.js";
import { costsBudget } from "../fetch-item.js";
import type { Origin } from "../origin.js";
import type { FileResult, PageResult } from "../result.js";
import { EXAMPLES, Sample } from "../sample.js";
import { FieldMisses } from "./misses/field-misses.js";
import { FileNotes } from "./file-notes.js";
import { IGNORE_ROBOTS } from "./held-back.js";
import { SelectorMisses } from "./misses/selector-misses.js";

/** From here on, a site that is crawled at its own pace looks like a run that hangs. */
const NOTABLE_DELAY_MS = 10 * SECOND;
const OVERRULE = "; --treat-as-content PATTERN overrules that";

/** What has happened in a run, for its progress and its summary. */
export class Stats {
  readonly files = new FileNotes();
  readonly fields = new FieldMisses();
  readonly #tally = emptyTally();
  /** URLs queued or due, kept up between counts. */
  #left = 0;
  readonly #sitemapProblems = new Sample();
  readonly #blockedSeeds = new Sample();
  readonly #refetched = new Sample();
  readonly #forbidden = new Sample();
  readonly #walls = { placeholder: new Sample(), blocked: new Sample(), "sign-in": new Sample() };
  #tools = 0;
  readonly #templated = { pages: 0, example: "" };
  readonly #selectors = new SelectorMisses();
  readonly #looped = new Set<string>();
  readonly #texts = { read: 0, shells: 0 };
  #slowSites = 0;

  constructor(private readonly hooks: Pick<Hooks, "onVisit" | "onWarning">) {}

  get tally(): Readonly<Tally> {
    return this.#tally;
  }

  get left(): number {
    return Math.max(0, this.#left);
  }

  get hasSkippedForRobots(): boolean {
    return this.#forbidden.count + this.#blockedSeeds.count > 0;
  }

  counted(left: number): void {
    this.#left = left;
  }

  crawlDelay(origin: string, delayMs: number): void {
    if (delayMs < NOTABLE_DELAY_MS || this.#slowSites++ >= EXAMPLES) return;
    this.hooks.onWarning?.(
      `${origin} asks for ${formatDuration(delayMs)} between requests (Crawl-delay in its robots.txt)`,
    );
  }

  committed({ entries, queued, trapped, actions, looped }: Commit): void {
    this.#tally.actions += actions;
    this.#tally.trapped += trapped;
    this.#left += queued;
    // A page of a redirect loop is one failure, however many visits find that loop.
    for (const url of looped) {
      if (!this.#looped.has(url)) this.#tally.failed++;
      this.#looped.add(url);
    }
    for (const { origin, result } of entries) {
      if (result.claim && costsBudget(result.claim)) this.#left--;
      if (result.kind === "page") this.#page(origin, result);
      if (result.kind === "sitemap") for (const problem of result.problems) this.#sitemapProblems.add(problem);
      if (result.kind === "file") this.#file(result);
      if (result.kind === "check") this.files.addCheck(result);
      if (result.kind === "tool") this.#tools++;
      if (result.kind === "check" && result.failure?.kind === "action") this.#tally.actions++;
      if (result.kind !== "skip") continue;
      const { claim, reason, robotsRule } = result;
      if (reason === "action") this.#tally.actions++;
      if (robotsRule !== null)
        (claim.seedId === null ? this.#forbidden : this.#blockedSeeds).add(`${claim.url} (${robotsRule})`);
    }
  }

  /** `networkNotes` are what the network monitor has to say. */
  notes(networkNotes: readonly string[], hasCredentials: boolean): string[] {
    const { trapped, actions } = this.#tally;
    const { shells, read } = this.#texts;
    const { placeholder, blocked, "sign-in": signIn } = this.#walls;
    const [forbidden, blockedSeeds, sitemapProblems] = [this.#forbidden, this.#blockedSeeds, this.#sitemapProblems];
    const waysIn = hasCredentials ? "" : "; --login-url, --cookies or --header signs in";
    return [
      placeholder.count > 0 &&
        `${counted(placeholder.count, "page")} showed an error, a maintenance notice or no content (any stored copy is kept): ${String(placeholder)}${OVERRULE}`,
      blocked.count > 0 &&
        `${counted(blocked.count, "page")} behind a bot wall, which crawlite does not evade: ${String(blocked)}; the site's owner can let this --user-agent in`,
      signIn.count > 0 && `${counted(signIn.count, "page")} behind a sign-in: ${String(signIn)}${waysIn}`,
      this.#templated.pages > 0 &&
        `${counted(this.#templated.pages, "page")} differed only as the whole site did, such as by ${this.#templated.example}; \`crawlite changes --kind sitewide --diff\` shows how`,
      shells > 0 &&
        3 * shells >= read &&
        `${counted(shells, "page")} had scripts and next to no text; --render "/*" loads pages in a browser`,
      this.fields.note(),
      this.#refetched.count > 0 &&
        `${counted(this.#refetched.count, "page")} fetched again in place of a damaged copy, so an edit since the last visit would not show: ${String(this.#refetched)}; \`crawlite verify\` looks for more damage`,
      ...this.files.notes(),
      ...this.#selectors.notes(),
      ...networkNotes,
      blockedSeeds.count > 0 &&
        `robots.txt forbids ${counted(blockedSeeds.count, "seed")}: ${String(blockedSeeds)}${IGNORE_ROBOTS}`,
      forbidden.count > 0 &&
        `robots.txt forbids ${counted(forbidden.count, "URL")}: ${String(forbidden)}${IGNORE_ROBOTS}`,
      actions > 0 &&
        `${counted(actions, "link")} not followed, which could alter something or sign out; \`crawlite why URL\` names the rule${OVERRULE}`,
      this.#tools > 0 &&
        `${counted(this.#tools, "URL")} not visited, since others like them were tools such as edit forms and histories${OVERRULE}`,
      trapped > 0 &&
        `${counted(trapped, "URL")} cut off as a trap, since pages like them had stopped saying anything new; --no-trap-guard crawls them`,
      sitemapProblems.count > 0 && `trouble with sitemaps or feeds: ${String(sitemapProblems)}`,
    ].filter((note) => typeof note === "string");
  }

  #file(file: FileResult): void {
    if (file.wanted === "asset") return;
    this.#tally.files++;
    if (file.isNew && file.response?.bytes) this.#tally.filesStored++;
    this.files.addFile(file);
  }

  #page(origin: Origin, page: PageResult): void {
    const { claim, status, plan, found, actions, isShell, templateLine } = page;
    this.#selectors.add(page);
    const { state, redirectTo, error, errorKind } = plan.crawled;
    const outcome = countedAs(plan);
    if (costsBudget(claim)) this.#tally.visited++;
    const isOnLoop = errorKind === "redirect" && redirectTo !== null;
    if (outcome && !isOnLoop) this.#tally[outcome]++;
    this.#tally.otherLinks += found?.otherLinks ?? 0;
    this.#texts.read += Number(isShell !== null);
    this.#texts.shells += Number(isShell);
    this.#tally.actions += actions;
    if (claim.previous?.extraction === LOST && plan.content) this.#refetched.add(claim.url);
    if (isWall(errorKind)) this.#walls[errorKind].add(claim.url);
    if (templateLine !== null && this.#templated.pages++ === 0) {
      this.#templated.example = `"${templateLine.slice(0, 80)}" on ${origin.url}`;
    }
    this.fields.add(plan.content);
    this.hooks.onVisit?.({ url: claim.url, state, status, outcome, redirectTo, error });
  }
}
