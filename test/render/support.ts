import { execFileSync } from "node:child_process";
import type { Reply } from "../support/site.js";

export const app = (script: string): string => `<title>Loading</title><div id=app></div><script>${script}</script>`;
export const typed = (type: string, body: string): Reply => ({ headers: { "content-type": type }, body });

/** Those that are running. */
export function processes(): { pid: number; parent: number }[] {
  return execFileSync("ps", ["-A", "-o", "pid=,ppid=,stat="], { encoding: "utf8" })
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .flatMap(([pid, parent, state]) =>
      !state || state.startsWith("Z") ? [] : { pid: Number(pid), parent: Number(parent) },
    );
}

export function descendantsOf(ancestor: number, all = processes()): number[] {
  return all.filter(({ parent }) => parent === ancestor).flatMap(({ pid }) => [pid, ...descendantsOf(pid, all)]);
}
