import { statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { codeOf, messageOf } from "../model/errors.js";
import { refuse } from "./kinds.js";

/** A shell leaves `~` alone in `--seeds=~/a.txt`, and no shell sees the config file. */
export function absolutePath(path: string, folder: string): string {
  return /^~(?:[/\\]|$)/.test(path) ? resolve(homedir(), `.${path.slice(1)}`) : resolve(folder, path);
}

/** A config file travels between systems, so either slash parts its folders. */
export function pathInFile(path: string, folder: string): string {
  // Standard output, and the URL of a database.
  if (path === "-" || /^[a-z]{2,}:\/\//i.test(path)) return path;
  if (process.platform !== "win32" && /^(?:[a-z]:[/\\]|\\\\)/i.test(path)) {
    refuse("is a Windows path, which this system cannot open");
  }
  return absolutePath(path.replaceAll("\\", "/"), folder);
}

/** Finishes a sentence that starts with the file's name. */
export function whyUnreadable(error: unknown): string {
  const code = codeOf(error);
  if (code === "ENOENT" || code === "ENOTDIR") return "does not exist";
  if (code === "EISDIR") return "is a folder, not a file";
  return `cannot be read (${code === "EACCES" ? "permission denied" : code || messageOf(error)})`;
}

export function requireFile(path: string): void {
  let isFolder: boolean;
  try {
    isFolder = statSync(path).isDirectory();
  } catch (error) {
    refuse(whyUnreadable(error));
  }
  if (isFolder) refuse(whyUnreadable({ code: "EISDIR" }));
}
