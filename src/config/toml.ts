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
      const table = toml.parse(lines.join("\n"));
      return { table, placeOf: (keys) => `${path} line ${lineOf(keys, lines)}` };
    } catch (error) {
      if (!(error instanceof toml.TomlError)) throw error;
      const line = lines[error.line - 1] ?? "";
      const mended = straighten(line);
      if (mended === line) throw new UsageError(`${path} line ${error.line}: ${causeOf(line, error.message)}`);
      lines[error.line - 1] = mended;
    }
  }
}

/** Undoes what word processors and web pages do to text, one thing at a time, on a line that does not parse. */
function straighten(line: string): string {
  const spaced = line.replace(/[\u00a0\u2002-\u200a\u202f\u3000]/g, " ").replace(/[\u200b\ufeff]/g, "");
  if (spaced !== line) return spaced.replaceAll("\x1a", "");
  if (/[“”„]/.test(line)) return line.replace(/[“”„]/g, '"');
  return line.includes('"') ? line : line.replace(/[‘’‚]/g, "'").replaceAll("\x1a", "");
}

function causeOf(line: string, message: string): string {
  const reason = (message.split("\n", 1)[0] ?? "").replace(/^Invalid TOML document: /, "");
  if (/redefine|already defined/.test(reason)) return "this is set twice; set it once, with several values as [a, b]";
  if (line.startsWith("```")) return "take out the lines of ``` that came with pasted text";
  if (/^\s*(?:;|\/\/)/.test(line)) return "a comment starts with #";
  if (/^\s*\[\s*hosts\./.test(line)) return 'put the host in quotes, as in [hosts."*.example.com"]';
  if (/"[^"]*\\[^"\\]|\\"\s*$/.test(line.replaceAll("\\\\", ""))) {
    return "a backslash starts an escape in double quotes; put the value in 'single quotes'";
  }
  if (/^\s*[\w-]+\s*(?::|\s[^\s=]|$)/.test(line)) return 'write a setting as name = value, as in delay = "1s"';
  if (/^\s*[\w-]+\s*=\s*(?:#|$)/.test(line)) return "the value is missing";
  if (/^\s*[\w-]+\s*=\s*(?:true|false|yes|no|on|off)\s*(?:#|$)/i.test(line))
    return "write true or false, in lower case";
  if (/^[^="']*[*/][^="']*=/.test(line)) return 'put the name in quotes, as in "*.example.com" = 5';
  if (/^(?:[^=]*=[\s[]*[^\s"'[\]{]|\s*[^\s"'[\]{])/.test(line) && /value|literal/.test(reason))
    return 'put text in quotes, as in delay = "1s" or exclude = ["/a", "/b"]';
  return `this is not valid TOML (${reason})`;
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
