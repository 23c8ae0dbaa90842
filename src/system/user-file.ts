// Reads a file that the user has named, and says plainly why it cannot be read.
import { readFileSync, statSync } from "node:fs";
import { codeOf, messageOf, UsageError } from "../model/errors.js";

/** Reads the file of a remembered setting, which may have gone since it was named. */
export function readUserFile(path: string, setting: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    const subject = setting.endsWith("-file") ? setting : `${setting} file`;
    const advice = `put it back, give its new place with --${setting}, or run \`crawlite config unset ${setting}\``;
    throw new UsageError(`the ${subject} ${path} ${whyUnreadable(error)}; ${advice}`, { cause: error });
  }
}

/** Finishes a sentence that starts with the file's name. */
export function whyUnreadable(error: unknown): string {
  const code = codeOf(error);
  if (code === "ENOENT" || code === "ENOTDIR") return "does not exist";
  if (code === "EISDIR") return "is a folder, not a file";
  return `cannot be read (${code === "EACCES" ? "permission denied" : code || messageOf(error)})`;
}

/** The same for a path, without reading it; null if a file is there. */
export function whyNoFile(path: string): string | null {
  try {
    return statSync(path).isDirectory() ? whyUnreadable({ code: "EISDIR" }) : null;
  } catch (error) {
    return whyUnreadable(error);
  }
}
