import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { builtFile } from "../../built.js";
import { groupBy } from "../../model/group-by.js";
import type { PageJob, Task } from "./task.js";

export const WORKER_FILE = builtFile("report-worker.cjs");

/** Less HTML than this is done before a thread would have warmed up. */
const WORTH_THREADS_BYTES = 4 * 1024 * 1024;
const MOST_WORKERS = 3;
/** Enough to keep a worker busy while the main thread has a long page. */
const BATCHES_PER_WORKER = 8;
/** Little outlives a page, so a larger young generation would only hold more garbage. */
const WORKER_HEAP = { maxYoungGenerationSizeMb: 12 };

/** A worker thread. Should it fail, its batches end with null. */
class Helper<Job, Result> {
  isGone = false;
  readonly #thread: Worker;
  readonly #batches: ((results: Result[] | null) => void)[] = [];

  constructor(workerData: { name: string; context: unknown }) {
    const giveUp = (): void => {
      this.isGone = true;
      for (const settle of this.#batches.splice(0)) settle(null);
    };
    this.#thread = new Worker(WORKER_FILE, { execArgv: [], resourceLimits: WORKER_HEAP, workerData })
      .on("message", (results: Result[]) => this.#batches.shift()?.(results))
      .on("error", giveUp)
      .on("messageerror", giveUp)
      .on("exit", giveUp);
  }

  get load(): number {
    return this.#batches.length;
  }

  run(jobs: Job[]): Promise<Result[] | null> {
    this.#thread.postMessage(jobs);
    return new Promise((settle) => this.#batches.push(settle));
  }

  async close(): Promise<void> {
    await this.#thread.terminate();
  }
}

/** Does a task for many pages: on this thread, and once they prove to be many, on one for each other core too. */
export class PagePool<Job extends PageJob, Result, Context> {
  #helpers: Helper<Job, Result>[] = [];
  #bytes = 0;
  #run: ((job: Job) => Result) | undefined;

  /** `context` is called only if there is work. */
  constructor(
    private readonly task: Task<Job, Result, Context>,
    private readonly context: () => Context,
  ) {}

  /** The results in batches, in no certain order. The jobs are read no faster than they are done. */
  async *results(reads: AsyncIterable<Job[]>): AsyncGenerator<Result[]> {
    const sent = new Set<Promise<unknown>>();
    const back: { jobs: Job[]; results: Result[] | null }[] = [];
    for await (const read of reads) {
      this.#expect(read);
      // Pages that share a pack stay together, so that it is unpacked once.
      for (const jobs of groupBy(read, ({ page }) => page.content?.body?.pack).values()) {
        const helper = this.#helpers.find(({ isGone, load }) => !isGone && load < BATCHES_PER_WORKER);
        if (helper) {
          const ended: Promise<unknown> = helper.run(jobs).then((results) => {
            sent.delete(ended);
            back.push({ jobs, results });
          });
          sent.add(ended);
        } else yield await this.#runHere(jobs);
        for (const batch of back.splice(0)) yield batch.results ?? (await this.#runHere(batch.jobs));
      }
    }
    while (sent.size + back.length > 0) {
      if (back.length === 0) await Promise.race(sent);
      for (const batch of back.splice(0)) yield batch.results ?? (await this.#runHere(batch.jobs));
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.#helpers.map((helper) => helper.close()));
  }

  #expect(jobs: readonly Job[]): void {
    for (const { page } of jobs) this.#bytes += page.content?.body?.size ?? 0;
    if (this.#helpers.length > 0 || this.#bytes < WORTH_THREADS_BYTES) return;
    const length = Math.min(MOST_WORKERS, availableParallelism() - 1);
    this.#helpers = Array.from({ length }, () => new Helper({ name: this.task.name, context: this.context() }));
  }

  /** Afterwards it lets in what the workers have sent, and whatever else the program has to do. */
  async #runHere(jobs: readonly Job[]): Promise<Result[]> {
    const results = jobs.map((this.#run ??= this.task.start(this.context())));
    await setImmediate();
    return results;
  }
}
