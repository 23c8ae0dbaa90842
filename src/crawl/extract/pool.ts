import { availableParallelism } from "node:os";
import { performance } from "node:perf_hooks";
import { Worker } from "node:worker_threads";
import { builtFile } from "../../built.js";
import { messageOf } from "../../model/errors.js";
import { type Extracted, extractHtml, type ExtractJob } from "./extract.js";
import { LinkTable } from "./link-table.js";
import type { WorkerAnswer } from "./worker.js";

/** A worker is started once extraction has taken this long on the main thread, and this share of its time. */
const STRAIN_MS = 60;
const STRAIN_SHARE = 0.2;
/** Each costs about 40 MB, and the main thread cannot feed more. */
const MOST_WORKERS = 3;
/** A worker with this much to do gets no more, and the main thread extracts the page itself. */
const BACKLOG_BYTES = 16 * 1024 * 1024;
const MESSAGE_BYTES = 256 * 1024;
/** What a job costs beside its HTML. */
const JOB_BYTES = 4096;
/** Little outlives a page, so a larger young generation would only hold more garbage. */
const WORKER_HEAP = { maxYoungGenerationSizeMb: 12 };

interface Waiting {
  job: ExtractJob;
  resolve(extracted: Extracted): void;
  reject(error: unknown): void;
}

/** One worker thread. Should it fail, what it held is extracted on the main thread. */
class ExtractWorker {
  backlogBytes = 0;
  readonly #thread = new Worker(builtFile("extract-worker.cjs"), { execArgv: [], resourceLimits: WORKER_HEAP });
  #unsent: Waiting[] = [];
  #unsentBytes = 0;
  readonly #sent: Waiting[][] = [];

  constructor(
    public state: "starting" | "ready" | "gone",
    onFailure: (error: unknown) => void,
  ) {
    const table = new LinkTable();
    this.#thread.on("message", (answer: WorkerAnswer | "ready") => {
      if (this.state === "gone") return;
      if (answer === "ready") return void (this.state = "ready");
      table.learn(answer.news);
      this.#sent.shift()?.forEach((waiting, index) => {
        const extracted = answer.results[index];
        if (!extracted) return waiting.reject(new Error("a worker thread has left out a page"));
        extracted.links = table.urlsOf(answer.links[index] ?? []);
        this.backlogBytes -= waiting.job.html.length + JOB_BYTES;
        waiting.resolve(extracted);
      });
    });
    const fail = (error: unknown): void => {
      if (this.state !== "gone") onFailure(error);
      this.#giveUp();
    };
    this.#thread
      .on("error", fail)
      .on("messageerror", fail)
      .on("exit", (code) => fail(`it ended with code ${code}`));
  }

  take(waiting: Waiting): void {
    this.backlogBytes += waiting.job.html.length + JOB_BYTES;
    this.#unsentBytes += waiting.job.html.length;
    if (this.#unsent.push(waiting) === 1) setImmediate(() => this.#send());
    if (this.#unsentBytes >= MESSAGE_BYTES) this.#send();
  }

  async close(): Promise<void> {
    this.#giveUp();
    await this.#thread.terminate();
  }

  /** A view would take its whole buffer along, so the pages are copied into one that is handed over. */
  #send(): void {
    if (this.#unsent.length === 0) return;
    const bytes = Buffer.allocUnsafeSlow(this.#unsentBytes);
    let end = 0;
    const jobs = this.#unsent.map(({ job }) => {
      bytes.set(job.html, end);
      return { ...job, html: bytes.subarray(end, (end += job.html.length)) };
    });
    this.#sent.push(this.#unsent);
    this.#unsent = [];
    this.#unsentBytes = 0;
    this.#thread.postMessage(jobs, [bytes.buffer]);
  }

  #giveUp(): void {
    this.state = "gone";
    for (const waiting of [...this.#sent.splice(0).flat(), ...this.#unsent.splice(0)]) {
      try {
        waiting.resolve(extractHtml(waiting.job));
      } catch (error) {
        waiting.reject(error);
      }
    }
  }
}

/** Extracts pages: on the main thread while that is light work, and beyond that with the help of worker threads. */
export class ExtractPool {
  readonly #workers: ExtractWorker[] = [];
  #hasFailed = false;
  #busyMs = 0;
  #since = performance.now();

  /** `warn` is told of the first worker that fails. No other is started after that. */
  constructor(
    private readonly most = Math.min(MOST_WORKERS, availableParallelism() - 1),
    private readonly warn: (message: string) => void = () => undefined,
  ) {}

  /** For a run that is sure to be busy. A parser that only one thread runs is also compiled only once. */
  startEarly(): void {
    if (this.#workers.length === 0) this.#addWorker("ready");
  }

  read(job: ExtractJob): Extracted | Promise<Extracted> {
    const worker = this.#workers.find(({ state, backlogBytes }) => state === "ready" && backlogBytes < BACKLOG_BYTES);
    if (worker) return new Promise((resolve, reject) => worker.take({ job, resolve, reject }));
    const startedAt = performance.now();
    const extracted = extractHtml(job);
    this.#noteStrain(startedAt, performance.now());
    return extracted;
  }

  async close(): Promise<void> {
    await Promise.all(this.#workers.map((worker) => worker.close()));
  }

  #addWorker(state: "starting" | "ready"): void {
    if (this.#hasFailed || this.#workers.length >= this.most) return;
    const onFailure = (error: unknown): void => {
      const why = messageOf(error).replace(/\n.*/s, "");
      if (!this.#hasFailed) this.warn(`a worker thread failed (${why}), so the main thread reads its pages`);
      this.#hasFailed = true;
    };
    try {
      this.#workers.push(new ExtractWorker(state, onFailure));
    } catch (error) {
      onFailure(error);
    }
  }

  /** This is about CPU, so it goes by the real time whatever clock the crawl has. */
  #noteStrain(startedAt: number, now: number): void {
    this.#busyMs += now - startedAt;
    if (this.#busyMs < STRAIN_MS) return;
    const isStrained = this.#busyMs > STRAIN_SHARE * (now - this.#since);
    if (isStrained && this.#workers.every(({ state }) => state === "ready")) this.#addWorker("starting");
    this.#busyMs = 0;
    this.#since = now;
  }
}
