import { once } from "node:events";
import { existsSync } from "node:fs";
import { constants } from "node:os";
import { setTimeout as pause } from "node:timers/promises";
import { messageOf, UsageError } from "../model/errors.js";
import type { Settings } from "../model/settings.js";
import { isStopSignal, STOP_SIGNALS } from "../model/signals.js";
import type { FileCookie } from "../parse/http/cookie-file.js";
import { decodeTextFile } from "../parse/text-file.js";
import { MINUTE, SECOND } from "../parse/units.js";
import { spawnShell } from "../system/shell.js";
import { readUserFile } from "../system/user-file.js";
import { readCookies } from "./user-files.js";

/** Long enough to drive a browser, and short enough for a command that waits for a person not to hold up cron. */
const COMMAND_MS = 5 * MINUTE;
/** Longer than a run takes to stop. */
const STOPPING_MS = 3 * SECOND;

type Cookies = Map<string, FileCookie[]>;

interface Place {
  cwd: string;
  now: number;
}

/** Reads and checks what a run is to sign in with. It runs no command and sends nothing. */
export function readCredentials(settings: Settings, { cwd, now }: Place, warnings: string[]) {
  const { cookieFile, loginUrl, loginUser, passwordFile, loginCommand } = settings;
  if (loginUrl === null && (loginUser ?? passwordFile) !== null)
    throw new UsageError(
      `--${loginUser === null ? "password-file" : "login-user"} needs --login-url, the page with the form`,
    );
  if (loginCommand !== null && loginUrl !== null)
    throw new UsageError(
      "--login-command and --login-url are two ways to sign in; give one, and `crawlite config unset` the other",
    );
  if (loginCommand !== null && cookieFile === null)
    throw new UsageError("--login-command needs --cookies FILE, the file that the command writes");

  const cookiesByDomain =
    loginCommand === null ? readCookies(cookieFile, now, warnings) : usableCookies(cookieFile, now);
  return {
    cookiesByDomain,
    login: loginUrl === null ? null : { url: loginUrl, user: loginUser, password: passwordOf(passwordFile) },
    needsCookies: loginCommand !== null && cookiesByDomain.size === 0,
    refreshCookies:
      cookieFile === null
        ? null
        : (signal: AbortSignal) => refreshCookies(cookieFile, loginCommand, { cwd, now }, signal),
  };
}

function passwordOf(file: string | null): string {
  if (file === null) {
    const password = process.env.CRAWLITE_PASSWORD;
    if (password) return password;
    throw new UsageError(
      "--login-url needs a password, which is never stored; set CRAWLITE_PASSWORD or give --password-file FILE",
    );
  }
  const [password] = decodeTextFile(readUserFile(file, "password-file")).split(/\r?\n|\r/, 1);
  if (!password) throw new UsageError(`the first line of ${file} is empty, and should be the password`);
  return password;
}

/** Gives none if the file is missing, empty or expired. That is no error, since the --login-command writes it anew. */
function usableCookies(file: string | null, now: number): Cookies {
  try {
    const cookies = readCookies(file, now, []);
    const isLive = [...cookies.values()].flat().some(({ expiresAt }) => expiresAt === null || expiresAt > now);
    return isLive ? cookies : new Map();
  } catch (error) {
    if (error instanceof UsageError) return new Map();
    throw error;
  }
}

async function refreshCookies(
  file: string,
  command: string | null,
  { cwd, now }: Place,
  signal: AbortSignal,
): Promise<Cookies | string> {
  try {
    if (command !== null) {
      // Its output goes to stderr, since stdout may be taken by a summary or an export.
      const child = spawnShell(command, { cwd, signal, timeout: COMMAND_MS, stdio: ["ignore", 2, 2] });
      const [code, killedBy] = (await once(child, "exit")) as [number | null, string | null];
      // Ctrl-C may end the command before it stops the run, so wait for that stop. A shell adds 128 to a signal's
      // number.
      if (isStopSignal(killedBy) || STOP_SIGNALS.some((name) => code === 128 + constants.signals[name]))
        await pause(STOPPING_MS, null, { signal });
      if (code !== 0) return `the --login-command ${code === null ? "did not end by itself" : `exited with ${code}`}`;
      if (!existsSync(file)) return `the --login-command did not write ${file}`;
    }
    return readCookies(file, now, []);
  } catch (error) {
    return messageOf(error);
  }
}
