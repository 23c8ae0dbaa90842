import type { Clock } from "../../model/clock.js";
import { LARGE_BODY_BYTES } from "../../model/fetcher.js";
import { PassingMap } from "../../model/passing.js";
import type { Load } from "../../policy/concurrency.js";
import { troubleOf } from "../../policy/failure.js";
import type { Politeness } from "../../policy/politeness.js";
import type { Download, Turn } from "../fetch-item.js";

/** A request has stalled once it has been silent for this many times the usual latency, within `STALL_MS`. */
const STALL_FACTOR = 4;
const STALL_MS = { least: 500, most: 5000 };
/** Less than this is no break in a silence, or a server that drips bytes would never stall. */
const PROGRESS_BYTES = 1024;

/** One request, from the moment that it takes its turn on a host to its end. */
export class HostTurn implements Turn {
  readonly startedAt: number;
  #sentAt: number | null = null;
  #hasEnded = false;
  #silentMs = 0;
  #bytes = 0;
  #newBytes = 0;

  /** `onFree` is called if reaching the wire frees the host for the next request. */
  constructor(
    private readonly politeness: Politeness,
    delayMs: number,
    private readonly clock: Clock,
    private readonly onFree: () => void,
  ) {
    this.startedAt = clock.monotonic();
    politeness.start(this.startedAt, delayMs);
  }

  get silentMs(): number {
    return this.#silentMs;
  }

  sent(): void {
    if (this.#sentAt !== null || this.#hasEnded) return;
    this.#sentAt = this.clock.monotonic();
    this.politeness.sent(this.#sentAt);
    if (this.politeness.waitsForSending) this.onFree();
  }

  received(bytes: number): void {
    this.#bytes += bytes;
    this.#newBytes += bytes;
  }

  /**
   * Lets `ms` pass, and gives how long the request has been silent. A large download never counts as silent, because it
   * holds memory and we may have paused it ourselves.
   */
  listen(ms: number): number {
    if (this.#newBytes < PROGRESS_BYTES && this.#bytes < LARGE_BODY_BYTES) this.#silentMs += ms;
    else this.#silentMs = this.#newBytes = 0;
    return this.#silentMs;
  }

  /**
   * Lets the host's politeness learn from the answer. `kind` is `robots` for what is mostly a static file, whose speed
   * says nothing of a site's pages, and `retry` for a page that has growing pauses of its own.
   */
  end(download: Download | null, kind: "robots" | "retry" | "first"): void {
    const { politeness } = this;
    this.#hasEnded = true;
    politeness.end(this.#sentAt !== null);
    if (download?.result.kind !== "response") return;
    const [sentAt, now] = [this.#sentAt ?? this.startedAt, this.clock.monotonic()];
    if (download.retryAfterMs !== null) politeness.asked(now, download.retryAfterMs);
    if (kind === "robots") return;
    if (troubleOf(download.result) === "refused") {
      // A few pages that always give 503 must not bring their whole host to a standstill.
      if (download.result.status === 429 || kind === "first") politeness.refused(sentAt, now);
    } else if (!download.interrupted) {
      politeness.served(sentAt, download.headersAt ?? now);
    }
  }
}

/** The requests in flight on all hosts, and which of them have stalled. */
export class InFlight {
  readonly #requests = new PassingMap<HostTurn, { kind: keyof Load; onStall(): void }>();
  readonly #load: Load = { responsive: 0, unproven: 0, stalled: 0 };
  /**
   * The usual latency, over all hosts. On a congested line every answer is late, which does not mean that any has
   * stalled.
   */
  #usualMs = 0;

  get load(): Readonly<Load> {
    return this.#load;
  }

  add(turn: HostTurn, isResponsive: boolean, onStall: () => void): void {
    const kind = isResponsive ? "responsive" : "unproven";
    this.#requests.set(turn, { kind, onStall });
    this.#load[kind]++;
  }

  /** Says whether the request was answered without stalling. */
  remove(turn: HostTurn, download: Download | null): boolean {
    const kind = this.#requests.get(turn)?.kind;
    if (!kind) return false;
    this.#requests.delete(turn);
    this.#load[kind]--;
    if (download?.result.kind !== "response") return false;
    const tookMs = (download.headersAt ?? turn.startedAt) - turn.startedAt;
    if (!download.interrupted) this.#usualMs += (tookMs - this.#usualMs) / 10;
    return kind !== "stalled";
  }

  /** `ms` is the time for which the process has listened since the last call, which leaves out any that it was busy. */
  listen(ms: number): void {
    const stallMs = Math.min(STALL_MS.most, Math.max(STALL_MS.least, STALL_FACTOR * this.#usualMs));
    for (const [turn, request] of this.#requests.entries()) {
      const isStalled = turn.listen(ms) >= stallMs;
      if (isStalled === (request.kind === "stalled")) continue;
      this.#load[request.kind]--;
      request.kind = isStalled ? "stalled" : "unproven";
      this.#load[request.kind]++;
      if (isStalled) request.onStall();
    }
  }
}
