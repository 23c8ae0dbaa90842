import { NEVER, type Param } from "../sql/database.js";

/** PostgreSQL's text cannot hold NUL, so it is written with a noncharacter, which in turn is doubled. */
const ESCAPE = "\ufdd0";
const NUMBERS = new Set([20, 21, 23, 1700]);
const BYTES = 17;

export function encode(value: Param): string | Buffer | null {
  // Every column of numbers holds whole ones.
  if (typeof value === "number") return String(Math.round(Math.max(-NEVER, Math.min(NEVER, value))));
  if (typeof value !== "string") return value && Buffer.from(value.buffer, value.byteOffset, value.byteLength);
  if (!value.includes("\0") && !value.includes(ESCAPE)) return value;
  return value.replaceAll(ESCAPE, ESCAPE + ESCAPE).replaceAll("\0", `${ESCAPE}0`);
}

export function decoderOf(typeId: number): (text: string) => Param {
  if (NUMBERS.has(typeId)) return Number;
  if (typeId === BYTES) return (text) => Buffer.from(text.slice(2), "hex");
  return (text) => text.replace(/\ufdd0([\ufdd00])/g, (_pair, second: string) => (second === "0" ? "\0" : ESCAPE));
}
