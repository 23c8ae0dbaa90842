import { once } from "node:events";
import { messageOf } from "../../../model/errors.js";
import { writeOutput } from "../../../report/output/output.js";
import { printableJson } from "../../../report/output/printable.js";
import type { Source } from "../../../report/source.js";
import { spawnShell } from "../../../system/shell.js";
import { HOOK_CURSOR, IN_FULL, News } from "./news.js";

/**
 * Runs the command if there are changes that it has not had. What a site wrote reaches it only on stdin.
 * Gives what went wrong, in which case it gets the same changes again the next time.
 */
export async function runHook(
  source: Source,
  command: string,
  cwd: string,
  signal: AbortSignal,
): Promise<string | null> {
  const news = await News.for(source, HOOK_CURSOR);
  if (!news) return null;
  const input = source.settings.notifyFormat === "digest" ? digestText(news) : jsonLines(news);
  const first = await input.next();
  const problem = first.done ? null : await run(command, cwd, signal, startingWith(first.value, input));
  if (problem !== null) return `the --on-change command ${problem}. It will get the same changes again.`;
  await news.markTold();
  return null;
}

async function run(
  command: string,
  cwd: string,
  signal: AbortSignal,
  input: AsyncIterable<string>,
): Promise<string | null> {
  const env = { ...process.env, CRAWLITE_PASSWORD: undefined, CRAWLITE_WEBHOOK: undefined };
  // Its output goes to stderr, since stdout may be taken by a summary or an export.
  const child = spawnShell(command, { cwd, env, signal, stdio: ["pipe", 2, 2] });
  const ended = once(child, "exit").then(
    ([code, killedBy]) =>
      code === 0 ? null : code === null ? `was ended by ${String(killedBy)}` : `exited with ${String(code)}`,
    (error: unknown) => (signal.aborted ? "was stopped" : `could not be run (${messageOf(error)})`),
  );
  const { stdin } = child;
  if (stdin) {
    // A command is free to read less than it is given.
    stdin.on("error", () => undefined);
    try {
      await writeOutput(input, stdin);
    } catch (error) {
      if (!stdin.destroyed) {
        child.kill();
        throw error;
      }
    }
    stdin.end();
  }
  return ended;
}

async function* jsonLines(news: News): AsyncGenerator<string> {
  for await (const change of news.changes(IN_FULL)) yield `${printableJson(change)}\n`;
}

async function* digestText(news: News): AsyncGenerator<string> {
  const { text } = await news.digest();
  if (text) yield text;
}

async function* startingWith(first: string, rest: AsyncIterable<string>): AsyncGenerator<string> {
  yield first;
  yield* rest;
}
