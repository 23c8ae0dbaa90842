import { type ChildProcess, fork } from "node:child_process";
import pLimit from "p-limit";
import { builtFile } from "../../built.js";
import { CrawliteError, messageOf } from "../../model/errors.js";
import { LIMITS } from "../../model/limits.js";
import { isStopSignal } from "../../model/signals.js";
import { formatDuration, formatSize, SECOND } from "../../parse/units.js";

export type PdfText = { title: string | null; lines: string[]; usesCMaps: boolean } | { problem: string };

const START_MS = 30 * SECOND;
const RUN_ENDED = { problem: "the run has ended" };

/**
 * Extracts PDFs one at a time in a process of its own, which is started when it is needed. A thread would not do: its limit
 * leaves out buffers, and it can take the whole process down with it.
 */
export class PdfExtractor {
  #child: ChildProcess | null = null;
  readonly #inTurn = pLimit(1);
  #closed = false;

  constructor(
    private readonly stopwatch: { read(): number },
    private readonly limits: { ms: number; bytes: number } = {
      ms: LIMITS.pdfSeconds * SECOND,
      bytes: LIMITS.pdfMemoryBytes,
    },
  ) {}

  /** Rejects if the process cannot be started, since that says nothing of the PDF. */
  read(bytes: Uint8Array): Promise<PdfText> {
    return this.#inTurn(() => (this.#closed ? RUN_ENDED : this.#extract(bytes)));
  }

  close(): void {
    this.#closed = true;
    this.#child?.kill("SIGKILL");
  }

  async #extract(bytes: Uint8Array): Promise<PdfText> {
    const { limits, stopwatch } = this;
    const deadline = stopwatch.read() + limits.ms;
    let child = this.#child;
    try {
      if (!child?.connected) child = await this.#start();
    } catch (error) {
      if (this.#closed) return RUN_ENDED;
      const advice = "Check this machine's limits on processes, memory and open files, or crawl with --no-pdf.";
      throw new CrawliteError(`cannot start the process that reads PDFs (${messageOf(error)}). ${advice}`, {
        cause: error,
      });
    }
    return new Promise((resolve) => {
      const end = (text: PdfText): void => {
        clearInterval(timer);
        child.off("message", end).off("exit", died);
        resolve(text);
      };
      const giveUp = (problem: string): void => {
        child.kill("SIGKILL");
        if (this.#child === child) this.#child = null;
        end({ problem });
      };
      const died = (): void => giveUp(`its reader crashed, or needed more than ${formatSize(limits.bytes)}`);
      const timer = setInterval(
        () => stopwatch.read() >= deadline && giveUp(`it was not read within ${formatDuration(limits.ms)}`),
        50,
      );
      child
        .on("message", end)
        .on("exit", died)
        .send(bytes, (error) => error && died());
    });
  }

  /** The process's first message says that it is ready. */
  #start(triesLeft = 2): Promise<ChildProcess> {
    return new Promise((resolve, reject) => {
      const child = fork(builtFile("pdf-worker.cjs"), [String(this.limits.bytes)], {
        execArgv: [],
        serialization: "advanced",
        stdio: "ignore",
      });
      this.#child = child.pid === undefined ? null : child;
      // One that has ended may still say that it is connected, and the next PDF would get the blame.
      child.once("exit", () => {
        if (this.#child === child) this.#child = null;
      });
      const timer = setTimeout(() => this.#child?.kill("SIGKILL"), START_MS);
      const fail = (error: Error): void => {
        clearTimeout(timer);
        reject(error);
      };
      const ended = (code: number | null, signal: string | null): void => {
        clearTimeout(timer);
        // Until it is ready, it cannot yet ignore a signal to the whole job.
        if (isStopSignal(signal) && triesLeft > 0 && !this.#closed) resolve(this.#start(triesLeft - 1));
        else fail(new Error(`it ended with ${signal ?? `code ${code}`}`));
      };
      // The listener for errors stays, since one that nobody hears would end this process.
      child
        .on("error", fail)
        .once("exit", ended)
        .once("message", () => {
          clearTimeout(timer);
          child.off("exit", ended);
          resolve(child);
        });
    });
  }
}
