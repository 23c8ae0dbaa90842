import { realpathSync } from "node:fs";
import { posix, win32 } from "node:path";
import { isWindowsPath } from "../../system/file-names.js";

/** A remembered path may have been written on another system, and is read by that one's rules. */
export function systemOf(path: string): typeof posix {
  return isWindowsPath(path) ? win32 : posix;
}

/** The names that lead from `folder` down to `path`, or null if it lies elsewhere. */
export function namesBelow(folder: string, path: string): string[] | null {
  const system = systemOf(folder);
  if (system !== systemOf(path) || !system.isAbsolute(path)) return null;
  const way = system.relative(folder, path);
  const names = way === "" ? [] : way.split(system.sep);
  return names[0] === ".." || system.isAbsolute(way) ? null : names;
}

export function isSamePath(one: string, other: string): boolean {
  return namesBelow(one, other)?.length === 0;
}

/** Takes the way from the folder `from` to `path`, which may lead upwards, and follows it from the folder `to`. */
export function rebased(path: string, from: string, to: string): string {
  const system = systemOf(from);
  return systemOf(to).join(to, ...system.relative(from, path).split(system.sep));
}

/** The folders that hold a path, the nearest first. */
export function foldersOf(path: string): string[] {
  const folder = systemOf(path).dirname(path);
  return folder === path ? [] : [folder, ...foldersOf(folder)];
}

/** Without symbolic links, or as it is if it leads nowhere. */
export function realPath(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}

/** The same, but a file that is itself a link stays in the folder that holds the link. */
export function inRealFolder(path: string): string {
  const system = systemOf(path);
  return system.join(realPath(system.dirname(path)), system.basename(path));
}
