import { availableParallelism } from "node:os";
import { performance } from "node:perf_hooks";
import { Worker } from "node:worker_threads";
import { builtFile } from "../../built.js";
import { type Extracted, extractHtml, type ExtractJob } from "./extract.js";
import { LinkTable } from "./link-table.js";
import type { ReadAnswer } from "./worker.js";

/** A worker is started once reading has taken this long on the main thread, and this share of its time. */
const STRAIN_MS = 60;
const STRAIN_SHARE = 0.2;
/** Each costs about 40 MB, and the main thread cannot feed more. */
const MOST_WORKERS = 3;
/** A worker with this much to read gets no more, and the main thread reads the page itself. */
const BACKLOG_BYTES = 16 * 1024 * 1024;
const MESSAGE_BYTES = 256 * 1024;
/** What a job costs beside its HTML. */
const JOB_BYTES = 4096;

interface Waiting {
  job: ExtractJob;
  resolve(extracted: Extracted | null): void;
  reject(error: unknown): void;
}

/** One worker thread. Should it fail, what it held is read on the main thread. */
class Reader {
  backlogBytes = 0;
  readonly #worker = new Worker(builtFile("read-worker.cjs"), { execArgv: [] });
  #unsent: Waiting[] = [];
  #unsentBytes = 0;
  readonly #sent: Waiting[][] = [];

  constructor(public state: "starting" | "ready" | "gone") {
    const table = new LinkTable();
    this.#worker.on("message", (answer: ReadAnswer | "ready") => {
      if (answer === "ready") return void (this.state = "ready");
      table.learn(answer.news);
      this.#sent.shift()?.forEach((waiting, index) => {
        const extracted = answer.readings[index] ?? null;
        if (extracted) extracted.links = table.urlsOf(answer.links[index] ?? []);
        this.backlogBytes -= waiting.job.html.length + JOB_BYTES;
        waiting.resolve(extracted);
      });
    });
    this.#worker.on("error", () => this.#giveUp()).on("exit", () => this.#giveUp());
  }

  take(waiting: Waiting): void {
    this.backlogBytes += waiting.job.html.length + JOB_BYTES;
    this.#unsentBytes += waiting.job.html.length;
    if (this.#unsent.push(waiting) === 1) setImmediate(() => this.#send());
    if (this.#unsentBytes >= MESSAGE_BYTES) this.#send();
  }

  async close(): Promise<void> {
    await this.#worker.terminate();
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
    this.#worker.postMessage(jobs, [bytes.buffer]);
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

/** Reads pages: on the main thread while that is light work, and beyond that with the help of worker threads. */
export class ExtractPool {
  readonly #readers: Reader[] = [];
  #busyMs = 0;
  #since = performance.now();

  constructor(private readonly most = Math.min(MOST_WORKERS, availableParallelism() - 1)) {}

  /** For a run that is sure to be busy. A parser that only one thread runs is also compiled only once. */
  startEarly(): void {
    if (this.most > 0 && this.#readers.length === 0) this.#readers.push(new Reader("ready"));
  }

  read(job: ExtractJob): Extracted | null | Promise<Extracted | null> {
    const reader = this.#readers.find(({ state, backlogBytes }) => state === "ready" && backlogBytes < BACKLOG_BYTES);
    if (reader) return new Promise((resolve, reject) => reader.take({ job, resolve, reject }));
    const startedAt = performance.now();
    const extracted = extractHtml(job);
    this.#noteStrain(startedAt, performance.now());
    return extracted;
  }

  async close(): Promise<void> {
    await Promise.all(this.#readers.map((reader) => reader.close()));
  }

  /** This is about CPU, so it goes by the real time whatever clock the crawl has. */
  #noteStrain(startedAt: number, now: number): void {
    this.#busyMs += now - startedAt;
    if (this.#busyMs < STRAIN_MS) return;
    const isStrained = this.#busyMs > STRAIN_SHARE * (now - this.#since);
    const mayAdd = this.#readers.length < this.most && this.#readers.every(({ state }) => state === "ready");
    if (isStrained && mayAdd) this.#readers.push(new Reader("starting"));
    this.#busyMs = 0;
    this.#since = now;
  }
}
