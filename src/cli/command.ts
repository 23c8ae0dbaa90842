import type { Args, Flag } from "./args.js";
import type { Terminal } from "./terminal.js";

export interface Command {
  /** Each way to call it, without the program's name. */
  usage: readonly string[];
  /** One line, for the list of commands. */
  summary: string;
  details?: string;
  flags: readonly Flag[];
  examples: readonly (readonly [args: string, meaning: string])[];
  /** Gives the exit code. */
  run(args: Args, terminal: Terminal): Promise<number>;
}

type Loader = () => Promise<{ command: Command }>;

/** Each is loaded only when it is used. */
export const COMMANDS: ReadonlyMap<string, Loader> = new Map<string, Loader>([
  ["crawl", () => import("./commands/crawl.js")],
  ["status", () => import("./commands/status.js")],
  ["export", () => import("./commands/export.js")],
  ["changes", () => import("./commands/changes.js")],
  ["show", () => import("./commands/show.js")],
  ["search", () => import("./commands/search.js")],
  ["report", () => import("./commands/report.js")],
  ["why", () => import("./commands/why.js")],
  ["ui", () => import("./commands/ui.js")],
  ["plan", () => import("./commands/plan.js")],
  ["schedule", () => import("./commands/schedule.js")],
  ["seed", () => import("./commands/seed.js")],
  ["requeue", () => import("./commands/requeue.js")],
  ["config", () => import("./commands/config.js")],
  ["verify", () => import("./commands/verify.js")],
  ["backup", () => import("./commands/backup.js")],
  ["copy", () => import("./commands/copy.js")],
  ["prune", () => import("./commands/prune.js")],
  ["demo", () => import("./commands/demo.js")],
]);
