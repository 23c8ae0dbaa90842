import { homedir } from "node:os";
import { resolve } from "node:path";
import { UsageError } from "../model/errors.js";
import { isWindowsPath } from "../system/file-names.js";

/** A shell leaves `~` alone in `--seeds=~/a.txt`, and no shell sees the config file. */
export function absolutePath(path: string, folder: string): string {
  return /^~(?:[/\\]|$)/.test(path) ? resolve(homedir(), `.${path.slice(1)}`) : resolve(folder, path);
}

/** A config file travels between systems, so either slash parts its folders. */
export function pathInFile(path: string, folder: string, subject: string): string {
  // Standard output, and the URL of a database.
  if (path === "-" || /^[a-z]{2,}:\/\//i.test(path)) return path;
  if (process.platform !== "win32" && isWindowsPath(path)) {
    throw new UsageError(`${subject} is a Windows path, which this system cannot open`);
  }
  return absolutePath(path.replaceAll("\\", "/"), folder);
}
