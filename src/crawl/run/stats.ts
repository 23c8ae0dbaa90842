import type { Fields } from "../../model/page.js";
import { emptyTally, type StopReason } from "../../model/run.js";
import { counted, formatDuration, SECOND, withCommas } from "../../parse/units.js";
import type { Lane } from "../frontier/origin-queue.js";

const EXAMPLES = 3;
/** From here on, a site that is crawled at its own pace looks like a run that hangs. */
const NOTABLE_DELAY_MS = 10 * SECOND;

/** A count of things of one kind, and the first few of them. */
class Sample {
  count = 0;
  readonly #examples: string[] = [];

  add(example: string): void {
    if (this.count++ < EXAMPLES) this.#examples.push(example);
  }

  toString(): string {
    const more = this.count - this.#examples.length;
    return this.#examples.join("; ") + (more > 0 ? `; and ${withCommas(more)} more` : "");
  }
}

/** What has happened in a run, for its summary. */
export class Log {
  readonly tally = emptyTally();
  /** URLs queued or due, kept up between counts. */
  left = 0;
  anyAnswered = false;
  anyMissed = false;
  /** Origins that have failed to answer since any origin last did. */
  silence = 0;
  /** The origin that answered last, which can tell a dead network from dead hosts. */
  witness: Lane | null = null;
  /** An origin has come back, so those that were left in the meantime may have too. */
  recovered = false;
  readonly sitemapProblems = new Sample();
  readonly blockedSeeds = new Sample();
  readonly placeholders = new Sample();
  #templated = { pages: 0, example: "" };
  /** Whether each field has matched on any page that it was looked for on. */
  readonly #fields = new Map<string, boolean>();
  #left = new Sample();
  #anyLost = false;
  /** The origins that are waited for, and whether the user was told of each. */
  readonly #awaited = new Map<Lane, boolean>();
  readonly #looped = new Set<string>();
  readonly #texts = { read: 0, shells: 0 };
  #slowSites = 0;
  #hostBudget: StopReason | null = null;

  constructor(
    private readonly onWarning: ((message: string) => void) | undefined,
    /** A watch leaves no origin for good. */
    private readonly isWatch: boolean,
  ) {}

  warn(message: string): void {
    this.onWarning?.(message);
  }

  /** Names the first few origins only, since a lost network silences hundreds at once. */
  waitsFor(lane: Lane, error: string, patienceMs: number): void {
    const others = this.#awaited.size;
    const waiting = `waiting up to ${formatDuration(patienceMs)}`;
    this.#awaited.set(lane, others < EXAMPLES);
    if (others < EXAMPLES) this.warn(`${lane.origin} does not answer (${error}); ${waiting} for it`);
    else if (others === EXAMPLES)
      this.warn(`more sites do not answer, so the network may be down; ${waiting} for each`);
  }

  /** A page of a redirect loop is one failure, however many visits find that loop. */
  looped(url: string): void {
    if (!this.#looped.has(url)) this.tally.failed++;
    this.#looped.add(url);
  }

  template({ origin }: Lane, line: string): void {
    if (this.#templated.pages++ === 0) this.#templated.example = `"${line.slice(0, 80)}" on ${origin}`;
  }

  /** Takes note of a page whose text was read. */
  read(isShell: boolean): void {
    this.#texts.read++;
    this.#texts.shells += Number(isShell);
  }

  fields(json: string | null): void {
    if (json === null) return;
    for (const [name, value] of Object.entries(JSON.parse(json) as Fields)) {
      this.#fields.set(
        name,
        this.#fields.get(name) === true || (Array.isArray(value) ? value.length > 0 : value !== null),
      );
    }
  }

  crawlDelay({ origin, delayMs }: Lane): void {
    if (delayMs < NOTABLE_DELAY_MS || this.#slowSites++ >= EXAMPLES) return;
    this.warn(`${origin} asks for ${formatDuration(delayMs)} between requests (Crawl-delay in its robots.txt)`);
  }

  answered(lane: Lane): void {
    if (this.#awaited.get(lane)) this.warn(`${lane.origin} answers again`);
    this.#awaited.delete(lane);
    if (lane.health.isDown) this.recovered = true;
    lane.health.answered();
    this.anyAnswered = true;
    this.silence = 0;
    this.witness = lane;
  }

  released(lane: Lane): void {
    const { leaving, origin, health } = lane;
    this.#awaited.delete(lane);
    if (leaving === "max-pages" || leaving === "max-time") this.#hostBudget = leaving;
    if (this.isWatch) return;
    if (leaving === "lost" || leaving === "unreachable") this.#left.add(`${origin} (${health.failure?.message})`);
    if (leaving === "lost") this.#anyLost = true;
  }

  /** The origins that were left are about to be tried again. */
  forgetLeft(): void {
    this.#left = new Sample();
    this.#anyLost = false;
  }

  get anyLeft(): boolean {
    return this.#left.count > 0;
  }

  /** `stop` is what ended the run; null if it ran out of work that it could do. */
  stoppedBy(stop: StopReason | null): StopReason {
    if (stop === "signal" || stop === "disk") return stop;
    if (this.anyMissed && !this.anyAnswered) return "offline";
    return stop ?? (this.#anyLost ? "offline" : (this.#hostBudget ?? "done"));
  }

  notes(): string[] {
    const { trapped } = this.tally;
    const { shells, read } = this.#texts;
    const unmatched = [...this.#fields].flatMap(([name, matched]) => (matched ? [] : name));
    return [
      this.placeholders.count > 0 &&
        `${counted(this.placeholders.count, "page")} gave one and the same answer, as in maintenance, and replaced nothing: ${String(this.placeholders)}`,
      this.#templated.pages > 0 &&
        `${counted(this.#templated.pages, "page")} differed only as the whole site did, which is no change: ${this.#templated.example}`,
      shells > 0 &&
        3 * shells >= read &&
        `${counted(shells, "page")} had scripts and next to no text; --render '/*' loads pages in a browser`,
      unmatched.length > 0 && `--extract matched nothing on the pages that were read, for: ${unmatched.join(", ")}`,
      this.#left.count > 0 &&
        `${counted(this.#left.count, "site")} left for the next run, with nothing lost: ${String(this.#left)}`,
      this.blockedSeeds.count > 0 &&
        `robots.txt forbids ${counted(this.blockedSeeds.count, "seed")}: ${String(this.blockedSeeds)}`,
      trapped > 0 &&
        `${counted(trapped, "URL")} cut off as a trap, since pages like them had stopped saying anything new; --no-trap-guard crawls them`,
      this.sitemapProblems.count > 0 && `trouble with sitemaps or feeds: ${String(this.sitemapProblems)}`,
    ].filter((note) => note !== false);
  }
}
