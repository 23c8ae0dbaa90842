import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { builtFile } from "../../built.js";
import { groupBy } from "../../model/group-by.js";
import { type FromWorker, type PageJob, runAll, type Task, type ToWorker } from "./task.js";

export const WORKER_FILE = builtFile("report-worker.cjs");

/** Less HTML than this is done before threads would have warmed up. */
const WORTH_THREADS_BYTES = 4 * 1024 * 1024;
const MOST_THREADS = 4;
/** A thread that waits for a look-up goes on with another batch. */
const BATCHES_PER_THREAD = 3;

type Answer = (keys: string[]) => (string | null)[];

class Thread<Job, Result> {
  isGone = false;
  readonly #worker = new Worker(WORKER_FILE, { execArgv: [] });
  readonly #batches = new Map<number, (results: Result[] | null) => void>();
  #lastId = 0;

  constructor(answer: Answer) {
    const giveUp = (): void => {
      this.isGone = true;
      for (const resolve of this.#batches.values()) resolve(null);
      this.#batches.clear();
    };
    this.#worker.on("error", giveUp).on("messageerror", giveUp).on("exit", giveUp);
    this.#worker.on("message", (message: FromWorker<Result>) => {
      const { id } = message;
      if ("results" in message) {
        this.#batches.get(id)?.(message.results);
        return void this.#batches.delete(id);
      }
      try {
        this.#send({ id, values: answer(message.keys) });
      } catch {
        giveUp();
      }
    });
  }

  get load(): number {
    return this.#batches.size;
  }

  /** Null if the thread has failed. */
  run(task: string, jobs: Job[]): Promise<Result[] | null> {
    const id = ++this.#lastId;
    this.#send({ id, task, jobs });
    return new Promise((resolve) => this.#batches.set(id, resolve));
  }

  async close(): Promise<void> {
    await this.#worker.terminate();
  }

  #send(message: ToWorker<Job>): void {
    this.#worker.postMessage(message);
  }
}

/** Does a task for many pages: on this thread while they are few, and then on a thread for each core. */
export class PagePool<Job extends PageJob, Result> {
  #threads: Thread<Job, Result>[] = [];
  #bytes = 0;

  /** `answer` serves the task's look-ups. */
  constructor(
    private readonly task: Task<Job, Result>,
    private readonly answer: Answer = () => [],
  ) {}

  /** The results in batches, in no certain order. The jobs are read no faster than they are done. */
  async *results(reads: AsyncIterable<Job[]>): AsyncGenerator<Result[]> {
    const running = new Set<Promise<() => Result[] | Promise<Result[]>>>();
    const take = async (): Promise<Result[]> => (await Promise.race(running))();
    for await (const jobs of reads) {
      this.#expect(jobs);
      // Pages that share a pack stay together, so that it is unpacked once.
      for (const batch of groupBy(jobs, ({ page }) => page.content?.body?.pack).values()) {
        const [thread] = this.#threads.filter(({ isGone }) => !isGone).sort((a, b) => a.load - b.load);
        if (!thread) {
          yield await this.#runHere(batch);
          continue;
        }
        const ended = thread.run(this.task.name, batch).then((results) => () => {
          running.delete(ended);
          return results ?? this.#runHere(batch);
        });
        running.add(ended);
        if (running.size >= BATCHES_PER_THREAD * this.#threads.length) yield await take();
      }
    }
    while (running.size > 0) yield await take();
  }

  async close(): Promise<void> {
    await Promise.all(this.#threads.map((thread) => thread.close()));
  }

  #expect(jobs: readonly Job[]): void {
    for (const { page } of jobs) this.#bytes += page.content?.body?.size ?? 0;
    if (this.#threads.length > 0 || this.#bytes < WORTH_THREADS_BYTES) return;
    const length = Math.min(MOST_THREADS, availableParallelism());
    if (length > 1) this.#threads = Array.from({ length }, () => new Thread(this.answer));
  }

  async #runHere(jobs: readonly Job[]): Promise<Result[]> {
    await setImmediate();
    return runAll(this.task, jobs, async (keys) => this.answer(keys));
  }
}
