import type { ConfigFile } from "../../config/file.js";
import type { Texts } from "../../config/input.js";
import type { Memory } from "../../config/memory.js";
import { namesBelow, rebased, systemOf } from "./any-path.js";
import { configAt, knownFiles, PATH_KEYS } from "./known-files.js";
import { findMove, type Journey, pathAfter } from "./moves.js";

export interface Relocated {
  memory: Memory;
  /** The new path of each file that has one. */
  paths: ReadonlyMap<string, string>;
  /** What the user should hear of it. */
  news: string | null;
}

/** The settings with the paths that they mean where the database is now. `seeds` are some from its seed file. */
export function relocate(memory: Memory, journey: Journey, seeds: ReadonlySet<string>): Relocated {
  const files = knownFiles(memory, seeds);
  const move = findMove(files, journey);
  const paths = new Map<string, string>();
  if (move === null) return { memory, paths, news: newsOfLoneMove(memory, journey) };

  for (const file of files) paths.set(file.path, pathAfter(move, file, journey));
  const placed = (path: string): string => paths.get(path) ?? path;
  const file = memory.file && movedConfig(memory.file, placed(memory.file.path));
  const before = pathsIn(memory.file?.texts);
  for (const [index, path] of pathsIn(file?.texts).entries()) {
    const old = before[index] ?? path;
    if (!paths.has(old)) paths.set(old, path);
  }
  const { flags, droppedFile } = memory;
  const moved = { ...memory, file, flags: withPaths(flags, placed), droppedFile: droppedFile && placed(droppedFile) };

  const inUse = pathsInUse(moved);
  const isLeft = (path: string) => paths.get(path) === path && namesBelow(move.from, path);
  const left = inUse.filter(isLeft);
  const news =
    `this crawl was moved or copied from ${move.from}, and now uses the files in ${move.to}` +
    (left.length > 0 ? `, but still ${left.join(" and ")}` : "");
  return { memory: moved, paths, news: inUse.length > 0 ? news : null };
}

/**
 * Gives it the paths that reading it would give now. Otherwise a move would look like an edit, which ends overriding
 * flags.
 */
function movedConfig(file: ConfigFile, path: string): ConfigFile {
  if (path === file.path) return file;
  const [from, to] = [systemOf(file.path).dirname(file.path), systemOf(path).dirname(path)];
  const read = configAt(path)?.texts;
  const texts = withPaths(file.texts, (text, key) => {
    const isPath = systemOf(text) === systemOf(from) && systemOf(text).isAbsolute(text);
    const isWrittenInFull = read ? read[key]?.includes(text) : !namesBelow(from, text);
    return isPath && !isWrittenInFull ? rebased(text, from, to) : text;
  });
  return { ...file, path, texts };
}

function newsOfLoneMove(memory: Memory, { before, now }: Journey): string | null {
  const inUse = pathsInUse(memory);
  if (before === null || before[0] === now[0] || inUse.length === 0) return null;
  return `this database came from ${before.at(-1)} without its files, and goes on using ${inUse.join(", ")}`;
}

function pathsInUse({ file, flags }: Memory): string[] {
  const named = pathsIn({ ...file?.texts, ...flags }).filter((path) => path !== "-");
  return file ? [file.path, ...named] : named;
}

function pathsIn(texts: Texts = {}): string[] {
  return PATH_KEYS.flatMap((key) => texts[key] ?? []);
}

function withPaths(texts: Texts, placed: (path: string, key: string) => string): Texts {
  return Object.fromEntries(
    Object.entries(texts).map(([key, list]) => [
      key,
      PATH_KEYS.includes(key) ? list.map((path) => placed(path, key)) : list,
    ]),
  );
}
