import { SECOND } from "../../parse/units.js";
import { PLACEHOLDER_WAIT, Placeholders } from "../../policy/change/crowd.js";
import type { Lane } from "../frontier/origin-queue.js";
import type { Difference } from "./compare.js";

export type Verdict = "changed" | "template" | "stand-in";

export interface Case {
  lane: Lane;
  difference: Difference;
  /** When the version that it differs from was last seen. */
  comparedAt: number;
  bytes: number;
  conclude(verdict: Verdict): Promise<void>;
}

interface Held extends Case {
  /** How many revisits its lane had had, and the time awake. */
  revisits: number;
  since: number;
}

const MOST_BYTES = 32 * 1024 * 1024;
/** How long a site's last page waits for other sites to show that a portal answers for all of them. */
const OTHER_SITES_MS = 2 * SECOND;

/** Holds back a page that differs until the next few show whether it is alone in that. After a kill it is fetched again. */
export class Vetting {
  readonly placeholders = new Placeholders();
  #held: Held[] = [];
  #bytes = 0;

  get isEmpty(): boolean {
    return this.#held.length === 0;
  }

  /** Takes note of a revisit. */
  note(lane: Lane, difference: Difference | null, now: number): void {
    if (difference?.likeness) this.placeholders.note(difference.likeness.is, difference.likeness.was);
    if (lane.edits.note(difference?.edits ?? [], now)) lane.hasLearned = true;
  }

  /** Gives the verdict if it can be had at once. Otherwise the case is held, and `release` concludes it. */
  open(opened: Case, awakeMs: number): Verdict | null {
    const held: Held = { ...opened, revisits: opened.lane.edits.revisits, since: awakeMs };
    const verdict = this.#verdictOn(held, this.#bytes >= MOST_BYTES);
    if (verdict) return verdict;
    this.#held.push(held);
    this.#bytes += held.bytes;
    return null;
  }

  /** Concludes the cases that can be decided, and those for which no more evidence will come. */
  release(lanes: Iterable<Lane>, awakeMs: number, isEnding: boolean): Promise<void>[] {
    if (this.isEmpty) return [];
    const allAreSpent = isEnding || [...lanes].every((lane) => lane.isSpent);
    const concluding: Promise<void>[] = [];
    const verdicts = this.#held.map((held) => {
      const waitsForOthers = held.difference.drastic && awakeMs - held.since < OTHER_SITES_MS;
      return this.#verdictOn(held, allAreSpent || (held.lane.isSpent && !waitsForOthers));
    });
    this.#held = this.#held.filter((held, index) => {
      const verdict = verdicts[index];
      if (!verdict) return true;
      this.#bytes -= held.bytes;
      concluding.push(held.conclude(verdict));
      return false;
    });
    return concluding;
  }

  #verdictOn({ lane, difference, comparedAt, revisits }: Held, isFinal: boolean): Verdict | null {
    const { likeness, drastic, edits } = difference;
    const seen = lane.edits.revisits;
    if (likeness && this.placeholders.has(likeness.is, isFinal ? seen : undefined)) return "stand-in";
    const shared = edits ? lane.edits.verdict(edits, comparedAt) : "own";
    if (shared === "shared") return "template";
    const mayStandIn = drastic && seen - revisits < PLACEHOLDER_WAIT;
    return isFinal || (shared === "own" && !mayStandIn) ? "changed" : null;
  }
}
