import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../model/errors.js";
import { groupBy } from "../model/group-by.js";
import { domainOf } from "../parse/domain.js";
import { type FileCookie, parseCookieFile } from "../parse/http/cookie-file.js";
import { parseSeedFile } from "../parse/seeds/seed-file.js";
import { decodeTextFile } from "../parse/text-file.js";
import { readUserFile } from "../system/user-file.js";

/** The folder's `seed.txt` in any letter case, if it holds more than comments. */
export function localSeedFile(cwd: string): { path: string; startsWithSeed: boolean } | null {
  try {
    const names = readdirSync(cwd).filter((entry) => entry.toLowerCase() === "seed.txt");
    // Backwards, so that the name in lower case comes first.
    for (const name of names.sort().reverse()) {
      const path = join(cwd, name);
      const [first] = parseSeedFile(decodeTextFile(readFileSync(path)));
      if (first) return { path, startsWithSeed: "url" in first };
    }
  } catch {
    // A folder or file that cannot be read offers no seeds.
  }
  return null;
}

/** The cookies of a cookie file, by registrable domain. */
export function readCookies(path: string | null, now: number, warnings: string[]): Map<string, FileCookie[]> {
  if (path === null) return new Map();
  const { cookies, problems } = parseCookieFile(decodeTextFile(readUserFile(path, "cookies")));
  const lines = problems.slice(0, 10).map(({ line, problem }) => `${path}, line ${line}: ${problem}`);
  if (cookies.length === 0) throw new UsageError(lines[0] ?? `${path} holds no cookies`);
  warnings.push(...lines);
  if (cookies.every(({ expiresAt }) => expiresAt !== null && expiresAt <= now)) {
    warnings.push(`every cookie in ${path} has expired; sign in and export them again`);
  }
  return groupBy(cookies, ({ domain }) => domainOf(domain));
}
