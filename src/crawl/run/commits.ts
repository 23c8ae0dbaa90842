import type { Clock } from "../../model/clock.js";
import type { Commit, Committer } from "../commit/committer.js";
import type { WriteBuffer } from "../commit/write-buffer.js";
import type { Origin } from "../origin.js";
import type { Frontier } from "../frontier/frontier.js";
import type { Sightings } from "../frontier/sightings.js";
import type { Result } from "../result.js";
import type { MemoryGate } from "./memory-gate.js";
import type { Stats } from "./stats.js";

export interface CommitsParts {
  clock: Pick<Clock, "monotonic">;
  writes: WriteBuffer;
  committer: Committer;
  frontier: Pick<Frontier, "takeChanges" | "committed">;
  stats: Pick<Stats, "committed">;
  sightings: Pick<Sightings, "committed">;
  gate: Pick<MemoryGate, "isBlocked" | "admitWaiting">;
}

/** Decides when the write buffer is committed, and tells the frontier and the stats what came of it. */
export class Commits {
  #scopeChanged = false;

  constructor(private readonly parts: CommitsParts) {}

  get isEmpty(): boolean {
    return this.parts.writes.isEmpty;
  }

  get dueAt(): number {
    return this.parts.writes.dueAt;
  }

  add(origin: Origin, results: readonly Result[]): void {
    this.parts.writes.add(origin, results);
  }

  /** Commits one batch if one is due or `isWanted`, and passes on fallen depths. Says whether it stored anything. */
  async commitIfDue(isWanted: boolean): Promise<boolean> {
    const { clock, committer, gate } = this.parts;
    const commits = !this.isEmpty && (isWanted || gate.isBlocked || clock.monotonic() >= this.dueAt);
    if (commits) await this.#commitBatch();
    const lowered = await committer.passOnLowered();
    if (lowered) await this.#announce(lowered);
    return commits || lowered !== null;
  }

  /** Commits all that waits now, and what the origins learn from that. Results that come meanwhile may have to wait. */
  async flush(): Promise<void> {
    const { writes } = this.parts;
    for (let left = writes.size; left > 0; ) left -= await this.#commitBatch();
    if (!writes.isEmpty) await this.#commitBatch();
  }

  expectLowered(): void {
    this.parts.committer.expectLowered();
  }

  /** Whether a commit since the last call has found the scope to be other than the rules say. */
  takeScopeChange(): boolean {
    const changed = this.#scopeChanged;
    this.#scopeChanged = false;
    return changed;
  }

  async #commitBatch(): Promise<number> {
    const { writes, committer, frontier, gate } = this.parts;
    const entries = await writes.take();
    const commit = await committer.commit(entries, () => frontier.takeChanges());
    writes.stored();
    gate.admitWaiting();
    await this.#announce(commit);
    return entries.length;
  }

  async #announce(commit: Commit): Promise<void> {
    this.#scopeChanged ||= commit.scopeChanged;
    await this.parts.frontier.committed(commit.entries, commit.woken);
    this.parts.sightings.committed(commit.entries);
    this.parts.stats.committed(commit);
  }
}
