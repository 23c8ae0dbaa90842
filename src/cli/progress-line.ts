import type { Terminal } from "./terminal.js";

/** Where there is no live line, progress is told this often. */
const NOTE_MS = 5000;

/** Tells how far a long task has got. The caller clears the line afterwards, with `terminal.live([])`. */
export function progressLine(terminal: Terminal, label: string): (share: number) => void {
  let notedAt = Date.now();
  let shown = "";
  return (share) => {
    const line = `${label}: ${Math.floor(100 * share)}%`;
    if (process.stderr.isTTY) {
      if (line !== shown) terminal.live([line]);
      shown = line;
    } else if (Date.now() - notedAt >= NOTE_MS) {
      notedAt = Date.now();
      terminal.note(line);
    }
  };
}
