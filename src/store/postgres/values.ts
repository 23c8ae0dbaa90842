import { NEVER, type Param } from "../sql/database.js";

/** PostgreSQL's text cannot hold NUL, so it is written with a noncharacter, which in turn is doubled. */
const ESCAPE = "\ufdd0";
/** Ids of the server's types. */
const INTEGERS = new Set([20, 21, 23]);
const NUMBERS = new Set([...INTEGERS, 700, 701, 1700]);
const BYTES = 17;

/** A `?`, or a literal, quoted name or comment, in which that is no parameter. */
const MARK_OR_TEXT = /\?|\bE'(?:\\.|''|[^'\\])*'|'[^']*'|"[^"]*"|(\$\w*\$).*?\1|--[^\n]*|\/\*.*?\*\//gis;

export function numberParameters(statement: string): string {
  let marks = 0;
  return statement.replace(MARK_OR_TEXT, (match) => (match === "?" ? `$${++marks}` : match));
}

/** Whether `encode` must be told the type that the statement takes this as. */
export function needsType(value: Param): boolean {
  return typeof value === "number" && !Number.isSafeInteger(value);
}

export function encode(value: Param, typeId = 0): string | Buffer | null {
  // Unlike SQLite, the server refuses a fraction or Infinity for an integer, and a clock may give either.
  if (typeof value === "number")
    return String(INTEGERS.has(typeId) ? Math.round(Math.max(-NEVER, Math.min(NEVER, value))) : value);
  if (typeof value !== "string") return value && Buffer.from(value.buffer, value.byteOffset, value.byteLength);
  if (!value.includes("\0") && !value.includes(ESCAPE)) return value;
  return value.replaceAll(ESCAPE, ESCAPE + ESCAPE).replaceAll("\0", `${ESCAPE}0`);
}

export function decoderOf(typeId: number): (text: string) => Param {
  if (NUMBERS.has(typeId)) return Number;
  if (typeId === BYTES) return (text) => Buffer.from(text.slice(2), "hex");
  return (text) => text.replace(/\ufdd0([\ufdd00])/g, (_pair, second: string) => (second === "0" ? "\0" : ESCAPE));
}
