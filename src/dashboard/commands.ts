import { resolve } from "node:path";
import { quotedFor } from "../system/quoting.js";

export interface CommandOptions {
  /** How the user starts crawlite, for the commands that the page shows. By default `crawlite`. */
  program?: string | undefined;
  /** A config file that those commands are to name. */
  config?: string | undefined;
}

/** What stands before and after the words of a command. */
export interface Commands {
  program: string;
  places: string;
}

/** A command is run in another terminal, which may have another folder and another CRAWLITE_DB, so it names all in full. */
export function commandsFor(db: string, { program = "crawlite", config }: CommandOptions): Commands {
  const flag = (name: string, value: string): string => `--${name} ${quotedFor(process.platform, value)}`;
  const places = [flag("db", db.includes("://") ? db : resolve(db)), config ? flag("config", resolve(config)) : []];
  return { program, places: places.flat().join(" ") };
}
