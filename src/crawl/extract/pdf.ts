import { type ChildProcess, fork } from "node:child_process";
import { builtFile } from "../../built.js";
import { LIMITS } from "../../model/limits.js";
import { formatDuration, formatSize, SECOND } from "../../parse/units.js";
import type { Stopwatch } from "../run/stopwatch.js";

export type PdfText = { title: string | null; lines: string[] } | { problem: string };

/**
 * Reads PDFs one at a time in a process of its own, which is started when it is needed. A thread would not do: its limit
 * leaves out buffers, and it can take the whole process down with it.
 */
export class PdfExtractor {
  #child: ChildProcess | null = null;
  #turn: Promise<unknown> = Promise.resolve();
  #closed = false;

  constructor(
    private readonly stopwatch: Pick<Stopwatch, "read">,
    private readonly limits: { ms: number; bytes: number } = {
      ms: LIMITS.pdfSeconds * SECOND,
      bytes: LIMITS.pdfMemoryBytes,
    },
  ) {}

  read(bytes: Uint8Array): Promise<PdfText> {
    const text = this.#turn.then(() => (this.#closed ? { problem: "the run has ended" } : this.#readNow(bytes)));
    this.#turn = text;
    return text;
  }

  close(): void {
    this.#closed = true;
    this.#child?.kill("SIGKILL");
  }

  #readNow(bytes: Uint8Array): Promise<PdfText> {
    const { limits, stopwatch } = this;
    const options = { execArgv: [], serialization: "advanced", stdio: "ignore" } satisfies Parameters<typeof fork>[2];
    const child = this.#child?.connected
      ? this.#child
      : fork(builtFile("pdf-worker.cjs"), [String(limits.bytes)], options);
    this.#child = child;
    const deadline = stopwatch.read() + limits.ms;
    return new Promise((resolve) => {
      const end = (text: PdfText): void => {
        clearInterval(timer);
        child.off("message", end).off("exit", died);
        resolve(text);
      };
      const giveUp = (problem: string): void => {
        child.kill("SIGKILL");
        this.#child = null;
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
}
