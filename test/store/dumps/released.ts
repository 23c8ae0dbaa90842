import { readFileSync } from "node:fs";

/** Each has a dump for both stores. The newest format has none until it is released. */
export const RELEASED_FORMATS = [1];

export function readDump(name: string): string {
  // A checkout on Windows may have changed the ends of lines.
  return readFileSync(new URL(name, import.meta.url), "utf8").replaceAll("\r\n", "\n");
}
