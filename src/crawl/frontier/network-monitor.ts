import type { Failure } from "../../model/failure.js";
import { counted, formatDuration } from "../../parse/units.js";
import type { Origin } from "../origin.js";
import { EXAMPLES, Sample } from "../sample.js";
import type { Sightings } from "./sightings.js";

/** After so many origins in a row have failed to answer, one that did answer is asked whether it still does. */
const SUSPICIOUS_SILENCE = 4;

type Named = Pick<Origin, "id" | "url" | "domain" | "hostSeeds">;

/** Tells a dead network from dead hosts, by what all origins do together, and tells the user what the run waits for. */
export class NetworkMonitor {
  #anyAnswered = false;
  /** Of the origins that count. */
  readonly #counted = { anyAnswered: false, anyMissed: false };
  /** Origins that have gone down since any origin last answered. */
  #silence = 0;
  #witnessId: number | null = null;
  #recovered = false;
  /** The origins that are waited for, and whether the user was told of each. */
  readonly #awaited = new Map<number, boolean>();
  #retired = new Sample();
  #anyLost = false;
  readonly #blocked = new Sample();

  /** `counts` says whether an origin bears on `isOffline`. */
  constructor(
    private readonly warn: (message: string) => void,
    private readonly sightings?: Pick<Sightings, "answered" | "wentDown" | "released">,
    private readonly counts: (origin: Named) => boolean = () => true,
  ) {}

  get anyAnswered(): boolean {
    return this.#anyAnswered;
  }

  /** Requests were made, and none was answered. */
  get isOffline(): boolean {
    return this.#counted.anyMissed && !this.#counted.anyAnswered;
  }

  /** Patience ran out on some origin that had answered. */
  get anyLost(): boolean {
    return this.#anyLost;
  }

  /** The origin that answered last, which can be asked whether the network is up. */
  get witnessId(): number | null {
    return this.#witnessId;
  }

  answered(origin: Named, wasDown: boolean): void {
    const { id, url } = origin;
    this.sightings?.answered(origin);
    if (this.#awaited.get(id)) this.warn(`${url} answers again`);
    this.#awaited.delete(id);
    this.#recovered ||= wasDown;
    this.#anyAnswered = true;
    this.#counted.anyAnswered ||= this.counts(origin);
    this.#silence = 0;
    this.#witnessId = id;
  }

  /** `patienceMs` is null if the origin is not waited for. Only the first few are named, since a lost network silences hundreds. */
  wentDown(origin: Named, { message }: Failure, patienceMs: number | null): void {
    const { id, url } = origin;
    this.sightings?.wentDown(origin);
    this.#counted.anyMissed ||= this.counts(origin);
    this.#silence++;
    if (patienceMs === null) return;
    const others = this.#awaited.size;
    const waiting = `waiting up to ${formatDuration(patienceMs)}`;
    this.#awaited.set(id, others < EXAMPLES);
    if (others < EXAMPLES) this.warn(`${url} does not answer (${message}); ${waiting} for it`);
    if (others === EXAMPLES) this.warn(`more sites do not answer, so the network may be down; ${waiting} for each`);
  }

  /** `failure` is the error that it is left with, if any. */
  released(origin: Named, failure: Failure | null | undefined): void {
    const { id } = origin;
    this.sightings?.released(origin, failure);
    this.#awaited.delete(id);
    if (this.#witnessId === id) this.#witnessId = null;
  }

  /** An origin is left for the next run. `isLost` if it had answered. */
  retired({ url }: Named, failure: Failure | null | undefined, isLost: boolean): void {
    this.#retired.add(`${url} (${failure?.message})`);
    this.#anyLost ||= isLost;
  }

  /** An origin is left for the next run, since it turns bots away. */
  blocked({ url }: Named, { message }: Failure): void {
    this.#blocked.add(`${url} (${message.replace(/^blocked: /, "")})`);
  }

  /** The retired origins are about to be tried again. */
  forgetRetired(): void {
    this.#retired = new Sample();
    this.#anyLost = false;
  }

  /** Whether to ask the witness now. */
  takeSuspicion(): boolean {
    if (this.#silence < SUSPICIOUS_SILENCE) return false;
    this.#silence = 0;
    return true;
  }

  /** Whether an origin has come back, so that those that were retired in the meantime may have too. */
  takeRecovery(): boolean {
    const recovered = this.#recovered && this.#retired.count > 0;
    this.#recovered = false;
    return recovered;
  }

  /** For the summary. */
  notes(): string[] {
    const left = (sites: Sample, why: string): string[] =>
      sites.count > 0 ? [`${counted(sites.count, "site")} left for the next run, ${why}: ${String(sites)}`] : [];
    return [...left(this.#retired, "with nothing lost"), ...left(this.#blocked, "having blocked the crawl")];
  }
}
