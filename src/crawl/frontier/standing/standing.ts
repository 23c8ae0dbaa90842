import type { LiveTrouble, LiveTroubles } from "../../../model/run.js";
import type { HostLoad } from "../../../policy/forecast/time-left.js";
import { hostSettings } from "../../../policy/host-rules.js";
import type { Handouts } from "../handouts.js";
import type { Leases } from "../leases.js";
import type { OpenOrigin, OriginParts } from "../open-origin.js";
import { type LoadMoment, loadOf, loadsOf } from "./loads.js";
import { recoveryOf, symptomOf } from "./troubles.js";
import { waitingFor } from "./waiting.js";

/**
 * Limits the troubles that are stored each second. If a lost network silences more origins, the rest show once they are
 * released.
 */
const MOST_TROUBLES = 1000;

/** Describes the frontier for progress, `status` and the dashboard. No decision depends on it. */
export class Standing {
  /** For each origin in trouble, when that began by the wall clock. */
  #since = new Map<number, number>();
  #saturated = { ms: 0, since: null as number | null };

  constructor(
    private readonly leases: Pick<Leases, "open" | "isCrowded">,
    private readonly handouts: Pick<Handouts, "silences">,
    private readonly parts: Pick<OriginParts, "active" | "clock" | "stopwatch" | "budget" | "online" | "hosts">,
  ) {}

  get origins(): OpenOrigin[] {
    return [...this.leases.open.values()];
  }

  /** Origins that have work wait for others to make way. */
  get isCrowded(): boolean {
    return this.leases.isCrowded;
  }

  /** The run waits for work or for the network, and not for any host's pace. */
  get isIdle(): boolean {
    if (this.parts.online.isWaiting) return true;
    // In a full window, an origin that is done is about to be replaced.
    for (const origin of this.leases.open.values())
      if (!origin.health.isDown && (this.isCrowded || hasWork(origin))) return false;
    return true;
  }

  /** For how long in all the worker itself has held requests back: by its concurrency, its memory or its store. */
  get saturatedMs(): number {
    return this.#saturated.ms;
  }

  /** No more requests start just now. `hungry` if one could, were some origin ready. */
  stoodStill(hungry: boolean): void {
    const now = this.parts.stopwatch.read();
    const saturated = this.#saturated;
    saturated.ms += now - (saturated.since ?? now);
    saturated.since = this.isCrowded || (!hungry && this.leases.open.size > 0) ? now : null;
  }

  waitingFor(): string | null {
    return this.parts.online.waitingFor() ?? waitingFor(this.leases.open.values(), this.parts.clock.monotonic());
  }

  troubles(): LiveTroubles {
    const { active, clock, stopwatch, online } = this.parts;
    const [awake, now, silences] = [stopwatch.read(), clock.now(), this.handouts.silences()];
    const before = this.#since;
    this.#since = new Map();
    const origins = this.origins.flatMap((origin): LiveTrouble | [] => {
      const symptom = symptomOf(origin, silences.get(origin) ?? 0, awake);
      if (!symptom) return recoveryOf(origin) ?? [];
      const since = before.get(origin.id) ?? Math.round(now - (awake - symptom.since));
      this.#since.set(origin.id, since);
      return { originId: origin.id, state: origin.retirement ? "left" : "failing", failure: symptom.failure, since };
    });
    return { origins: origins.slice(0, MOST_TROUBLES), retriesAll: active.rules.settings.watch || online.isWaiting };
  }

  /**
   * The work left on the open origins. One that is being waited for counts as if it were back now, and a retired one
   * does not count.
   */
  loads(pagesOf: (origin: OpenOrigin) => number): HostLoad[] {
    const working = this.origins.filter(
      (origin) => hasWork(origin) && (!origin.health.isDown || origin.health.hasAnswered),
    );
    return loadsOf(working, pagesOf, this.#moment());
  }

  /** The work left on a host whose origins are not open. */
  loadOutside(name: string, priority: number, pages: number): HostLoad {
    const { active, hosts } = this.parts;
    const [host, limits] = [hosts.find(name), hostSettings(active.rules.settings, name)];
    const delayMs = Math.max(limits.delayMs, host?.crawlDelayMs ?? 0);
    return loadOf({ name, host, limits, delayMs, priority, pages }, this.#moment());
  }

  #moment(): LoadMoment {
    const { clock, stopwatch, online, budget } = this.parts;
    return { monotonic: clock.monotonic(), online: stopwatch.read() - online.offlineMs, budget };
  }
}

/** One that is making way will come back. */
function hasWork({ retirement, isLeaving, isSpent }: OpenOrigin): boolean {
  return retirement === null && (isLeaving || !isSpent);
}
