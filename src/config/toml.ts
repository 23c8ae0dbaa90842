import { createRequire } from "node:module";
import type * as Toml from "smol-toml";
import { UsageError } from "../model/errors.js";
import { notPlainText } from "../parse/text-file.js";

export type TomlTable = Record<string, unknown>;

export interface TomlFile {
  table: TomlTable;
  /** The file and line of a key, by its path through the tables, to start a message with. */
  placeOf(keys: readonly string[]): string;
}

const QUOTING = 'put text in quotes, as in delay = "1s" or exclude = ["/a", "/b"]';

export function isTable(value: unknown): value is TomlTable {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

/** No message or cause repeats the text, since any line may hold a secret. */
export function parseToml(text: string, path: string): TomlFile {
  const problem = notPlainText(text);
  if (problem) throw new UsageError(`${path}: ${problem}`);
  const toml = createRequire(import.meta.url)("smol-toml") as typeof Toml;
  const lines = text.split(/\r\n?|\n/);
  for (;;) {
    try {
      return { table: toml.parse(lines.join("\n")), placeOf: (keys) => `${path} line ${lineOf(keys, lines)}` };
    } catch (error) {
      if (!(error instanceof toml.TomlError)) throw error;
      const line = lines[error.line - 1] ?? "";
      // Only on a line that does not parse, since a value in straight quotes may hold curly ones.
      const straight = /["“”„]/.test(line) ? line.replace(/[“”„]/g, '"') : line.replace(/[‘’‚]/g, "'");
      if (straight === line) throw new UsageError(`${path} line ${error.line}: ${causeOf(error, line)}`);
      lines[error.line - 1] = straight;
    }
  }
}

function causeOf({ message, column }: Toml.TomlError, line: string): string {
  const reason = /(?<=: ).*/.exec(message)?.[0] ?? "";
  if (/[^\P{Z} ]|\p{C}/u.test(line.charAt(column - 1))) return `there is an invisible character in column ${column}`;
  const isBareText = /invalid value|literal/.test(reason) && !/=\s*(?:true|false)?\s*(?:#|$)/i.test(line);
  return isBareText ? QUOTING : `this is not valid TOML (${reason})`;
}

/** The parser keeps no positions, so each key is looked for from the line of the one before it. */
function lineOf(keys: readonly string[], lines: readonly string[]): number {
  let at = 0;
  for (const key of keys) {
    const name = new RegExp(`(?:^|[.[{,])\\s*["']?${key.replace(/[^\w]/g, "\\$&")}["']?\\s*[=.\\]]`);
    const found = lines.findIndex((line, index) => index >= at && !/^\s*#/.test(line) && name.test(line));
    at = Math.max(at, found);
  }
  return at + 1;
}
