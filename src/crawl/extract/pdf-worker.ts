import { readFile } from "node:fs/promises";
import { parentPort, Worker } from "node:worker_threads";
import { builtFile } from "../../built.js";
import { messageOf } from "../../model/errors.js";
import { LIMITS } from "../../model/limits.js";
import { STOP_SIGNALS } from "../../model/signals.js";
import type { PdfText } from "./pdf.js";

async function extract(bytes: Uint8Array): Promise<PdfText> {
  const { getDocumentProxy } = await import("unpdf");
  let usesCMaps = false;
  /** Gives Adobe's tables of character codes, which PDFs in Chinese, Japanese and Korean name and leave out. */
  class BinaryDataFactory {
    async fetch({ kind, filename }: { kind: string; filename: string }): Promise<Uint8Array> {
      if (kind !== "cMapUrl") throw new Error("fonts and image decoders are of no use for text");
      usesCMaps = true;
      return new Uint8Array(await readFile(builtFile(`cmaps/${filename}`)));
    }
  }
  const document = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0, cMapPacked: true, BinaryDataFactory });
  const lines: string[] = [];
  let length = 0;
  for (let number = 1; number <= document.numPages && length < LIMITS.pdfTextBytes; number++) {
    const page = await document.getPage(number);
    const { items } = await page.getTextContent();
    const text = items.map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : "")).join("");
    for (const line of text.split("\n").map(tidy)) if (line) lines.push(line);
    length += text.length;
    page.cleanup();
  }
  const { Title: title } = (await document.getMetadata()).info as { Title?: unknown };
  await document.loadingTask.destroy();
  return { title: (typeof title === "string" && tidy(title)) || lines[0]?.slice(0, 200) || null, lines, usesCMaps };
}

function tidy(text: string): string {
  return text.replace(/[\s\0]+/g, " ").trim();
}

if (parentPort) {
  const port = parentPort;
  port.on("message", (bytes: Uint8Array) => {
    extract(bytes).then(
      (text) => port.postMessage(text),
      (error: unknown) => port.postMessage({ problem: `it cannot be read (${messageOf(error).replace(/\.$/, "")})` }),
    );
  });
  // If the library cannot be loaded, the process ends before it is ready, and no PDF gets the blame.
  void import("unpdf").then(() => port.postMessage("ready"));
} else {
  // PDFs are extracted on a thread of its own, so that this one is free to watch the memory and the parent.
  const mostBytes = Number(process.argv[2]);
  const worker = new Worker(new URL(import.meta.url));
  worker.on("message", (answer: PdfText | "ready") => process.send?.(answer)).on("error", () => process.exit(1));
  process.on("message", (bytes: Uint8Array) => worker.postMessage(bytes));
  const die = (): boolean => process.kill(process.pid, "SIGKILL");
  process.on("disconnect", die);
  // A signal to the whole job is for the parent to act on. To end now would put the blame on the PDF in hand.
  for (const signal of STOP_SIGNALS) process.on(signal, () => undefined);
  setInterval(() => process.memoryUsage.rss() > mostBytes && die(), 25);
}
