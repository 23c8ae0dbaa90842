import { accessSync, constants, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { UsageError } from "../../model/errors.js";

const NAMES = ["chromium", "chromium-browser", "google-chrome-stable", "google-chrome", "chrome", "microsoft-edge"];

function canRun(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The path of this machine's Chromium or Chrome. Throws if it has none. */
export function findBrowser(): string {
  const { env } = process;
  const named = env.CRAWLITE_BROWSER;
  if (named && !canRun(named))
    throw new UsageError(
      `CRAWLITE_BROWSER names ${named}, which is no program. Install Chromium or Chrome, and name that.`,
    );
  // cron's PATH is short.
  const folders = [...(env.PATH?.split(delimiter) ?? []), "/snap/bin"].filter(Boolean);
  const programs = [env.PROGRAMFILES, env["PROGRAMFILES(X86)"], env.LOCALAPPDATA].flatMap((folder) => folder ?? []);
  const found = [
    ...NAMES.flatMap((name) => folders.map((folder) => join(folder, name))),
    ...["Chromium", "Google Chrome"].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
    ...programs.flatMap((folder) =>
      ["Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe"].map((path) =>
        join(folder, path),
      ),
    ),
  ];
  const path = named || found.find(canRun);
  if (path) return path;
  throw new UsageError(
    "--render needs Chromium or Chrome, and none was found. Install one (on Debian: apt install chromium), or set CRAWLITE_BROWSER to its path.",
  );
}
