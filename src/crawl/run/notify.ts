import { spawn } from "node:child_process";
import { once } from "node:events";
import { messageOf } from "../../model/errors.js";
import type { AnyChange } from "../../report/changes/change.js";
import { changeRows } from "../../report/changes/changes.js";
import { writeOutput } from "../../report/output/output.js";
import { printableJson } from "../../report/output/printable.js";
import type { Source } from "../../report/source.js";
import type { Store } from "../../store/store.js";

/** No cursor of a user's can have this name. */
const CURSOR = "(on-change)";

/** The first run that names a hook is the first whose changes it gets. */
export async function startHook({ history }: Store): Promise<void> {
  if ((await history.cursor(CURSOR)) === null) await history.advance(CURSOR, await history.lastChangeId());
}

/**
 * Runs the command if there are changes that it has not had. What a site wrote reaches it only on stdin.
 * Gives what went wrong, in which case it gets the same changes again the next time.
 */
export async function runHook(
  source: Source,
  command: string,
  cwd: string,
  signal: AbortSignal | undefined,
): Promise<string | null> {
  const { history } = source.store;
  const lastId = await history.lastChangeId();
  const afterId = (await history.cursor(CURSOR)) ?? 0;
  if (lastId <= afterId) return null;
  const news = { afterId, beforeId: lastId + 1, limit: 1, cursor: CURSOR, minor: source.settings.allPages };
  if ((await history.changes(news)).length === 0) return history.advance(CURSOR, lastId).then(() => null);
  // Its output goes to stderr, since stdout may be taken by a summary or an export.
  const env = { ...process.env, CRAWLITE_PASSWORD: undefined };
  const child = spawn(command, { shell: true, cwd, env, signal, stdio: ["pipe", 2, 2] });
  const ended = once(child, "exit").then(
    ([code, killedBy]) =>
      code === 0 ? null : code === null ? `was ended by ${String(killedBy)}` : `exited with ${String(code)}`,
    (error: unknown) => (signal?.aborted ? "was stopped" : `could not be run (${messageOf(error)})`),
  );
  const { stdin } = child;
  if (stdin) {
    // A command is free to read less than it is given.
    stdin.on("error", () => undefined);
    const changes = changeRows(source, {
      cursor: CURSOR,
      peek: true,
      before: lastId + 1,
      diff: true,
      columns: ["title", "redirectTo"],
    });
    try {
      await writeOutput(linesOf(changes), stdin);
    } catch (error) {
      if (!stdin.destroyed) {
        child.kill();
        throw error;
      }
    }
    stdin.end();
  }
  const problem = await ended;
  if (problem !== null) return `the --on-change command ${problem}. It will get the same changes again.`;
  await history.advance(CURSOR, lastId);
  return null;
}

async function* linesOf(changes: AsyncIterable<AnyChange>): AsyncGenerator<string> {
  for await (const change of changes) yield `${printableJson(change)}\n`;
}
