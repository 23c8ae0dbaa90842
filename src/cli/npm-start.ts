import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { main } from "./main.js";

/** `npm start -- ARGS` is `crawlite ARGS`. With no arguments it crawls seed.txt, or shows the demo to a newcomer. */
export function npmStart(args: string[]): Promise<void> {
  // npm runs its scripts in the project's folder, wherever the command was typed.
  const typedIn = process.env.INIT_CWD ?? ".";
  if (args.length > 0 || hasSomethingToCrawl(typedIn)) process.chdir(typedIn);
  return main(args.length > 0 ? args : [hasSomethingToCrawl(".") ? "crawl" : "demo"], "npm start --");
}

function hasSomethingToCrawl(folder: string): boolean {
  const db = process.env.CRAWLITE_DB;
  if (db && (db.includes("://") || existsSync(db))) return true;
  if (["data/crawl.db", "crawlite.toml"].some((name) => existsSync(join(folder, name)))) return true;
  return readdirSync(folder, { withFileTypes: true }).some(
    (file) => file.name.toLowerCase() === "seed.txt" && !file.isDirectory() && holdsSeeds(join(folder, file.name)),
  );
}

/** Whether any line is more than a comment. What it says, and in which encoding, is for the crawl to work out. */
function holdsSeeds(path: string): boolean {
  const lines = readFileSync(path, "latin1").split(/[\r\n]/);
  return lines.some((line) => /^[^!-~]*[!"$-~]/.test(line));
}
