import { COMMON_FLAGS, type CommonArgs, type OptionSet, type ValuesOf } from "./options.js";
import type { Terminal } from "../terminal.js";

export interface Command<Args = CommonArgs> {
  /** Each way to call it, without the program's name, if its signature does not say enough. */
  usage?: readonly string[];
  details?: string;
  /** The positionals that its signature names. */
  words?: OptionSet;
  flags?: OptionSet;
  /** The flags that most people need. The help lists them first, and leaves them out of their own groups. */
  mostUsed?: readonly string[];
  /** Fine print for the end of the help, a paragraph each. */
  notes?: readonly string[];
  examples: readonly (readonly [args: string, meaning: string])[];
  /** Gives the exit code, if that is not 0. */
  run(args: Args, terminal: Terminal): Promise<number | void>;
}

/** What yargs needs in order to list and find a command. The rest is loaded only when it is used. */
export type Route<Args = CommonArgs> = readonly [
  signature: string,
  summary: string,
  load: () => Promise<{ command: Command<Args> }>,
];

/** Gives `run` the types of the command's words and flags. */
export function defineCommand<Words extends OptionSet = {}, Flags extends OptionSet = {}>(
  command: { words?: Words; flags?: Flags } & Command<CommonArgs & ValuesOf<Words> & ValuesOf<Flags>>,
): Command<CommonArgs & ValuesOf<Words> & ValuesOf<Flags>> {
  return command;
}

/** A command may give a common flag words of its own. */
export function flagsOf(command: Command<never>): OptionSet {
  return { ...command.flags, ...COMMON_FLAGS, ...command.flags };
}

export function nameOf([signature]: Route<never>): string {
  return signature.replace(/ .*/, "");
}
