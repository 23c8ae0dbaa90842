import { existsSync, readFileSync, statSync } from "node:fs";
import { type ConfigFile, readConfigFile } from "../../config/file.js";
import type { Memory } from "../../config/memory.js";
import { ALL_SETTINGS } from "../../config/table.js";
import { UsageError } from "../../model/errors.js";
import { seedLinesOf } from "../../parse/seeds/llms-seeds.js";
import { decodeTextFile } from "../../parse/text-file.js";
import { systemOf } from "./any-path.js";

export const PATH_KEYS = ALL_SETTINGS.filter(({ kind }) => kind.path).map(({ key }) => key);

/** A file that a crawl remembers. */
export interface KnownFile {
  path: string;
  /** Whether the file at another path has enough of this one's content to be this one, perhaps edited. */
  resembles(other: string): boolean;
  /** Whether another file could serve at all. */
  accepts?(other: string): boolean;
}

/** Those that tell most surely where the crawl's folder is come first. `seeds` are some that came from its seed file. */
export function knownFiles({ file, flags, droppedFile }: Memory, seeds: ReadonlySet<string>): KnownFile[] {
  const others = [...PATH_KEYS.flatMap((key) => (key === "seeds" ? [] : (flags[key] ?? []))), droppedFile];
  return [
    ...(file ? [{ path: file.path, resembles: (other: string) => resemblesConfig(file, configAt(other)) }] : []),
    ...(flags.seeds ?? []).map((path) => ({
      path,
      resembles: (other: string) => listsSeed(other, (url) => seeds.size === 0 || seeds.has(url)),
      // A checkout comes with a seed.txt of comments, which would retire every seed.
      accepts: (other: string) => listsSeed(other, () => true) || haveSameBytes(path, other),
    })),
    // The content of these is not stored, so one counts as moved only if its whole folder has gone.
    ...others.filter((path) => path !== null).map((path) => ({ path, resembles: () => isFolderGone(path) })),
  ];
}

/** Null if it cannot be read, which is for the crawl to report. */
export function configAt(path: string): ConfigFile | null {
  try {
    return readConfigFile(path);
  } catch (error) {
    if (error instanceof UsageError) return null;
    throw error;
  }
}

export function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

export function haveSameBytes(one: string, other: string): boolean {
  const bytes = bytesOf(one);
  return bytes !== null && bytesOf(other)?.equals(bytes) === true;
}

function bytesOf(path: string): Buffer | null {
  try {
    // Reading a pipe would wait for its writer.
    return isFile(path) ? readFileSync(path) : null;
  } catch {
    return null;
  }
}

function isFolderGone(path: string): boolean {
  return !existsSync(systemOf(path).dirname(path));
}

function listsSeed(path: string, isWanted: (url: string) => boolean): boolean {
  for (const line of seedLinesOf(path, decodeTextFile(bytesOf(path) ?? Buffer.alloc(0)))) {
    if ("url" in line && isWanted(line.url)) return true;
  }
  return false;
}

/** It has one of the seeds or, where there were none, half of the settings. */
function resemblesConfig(was: ConfigFile, is: ConfigFile | null): boolean {
  if (is === null) return false;
  if (was.seeds.length > 0) return was.seeds.some((url) => is.seeds.includes(url));
  const [before, now] = [linesOf(was), new Set(linesOf(is))];
  return 2 * before.filter((line) => now.has(line)).length >= before.length;
}

function linesOf({ texts }: ConfigFile): string[] {
  return Object.entries(texts).flatMap(([key, list]) =>
    list.map((text) => `${key} ${PATH_KEYS.includes(key) ? systemOf(text).basename(text) : text}`),
  );
}
