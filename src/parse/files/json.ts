import { LIMITS } from "../../model/limits.js";

/** A number, `true` or `false` as it was written, since a double would round an id of 19 digits and make 1.50 into 1.5. */
interface Literal {
  literal: string;
}

export type Json = string | null | Literal | Json[] | Map<string, Json>;

/** Deeper levels get no more indentation, which would otherwise multiply a file's size. */
const MOST_INDENTS = 16;
/** A list of numbers that fits in this many characters, such as a point, stays on one line. */
const SHORT_LIST = 80;
const LITERAL = /[^\s,\]}]+/y;
const [QUOTE, BACKSLASH, COMMA, COLON, SPACE] = [0x22, 0x5c, 0x2c, 0x3a, 0x20];

/**
 * Undefined if it is not JSON, or nests deeper than code may recurse. `JSON.parse` only validates it: that rounds large
 * numbers, reorders keys that are digits, and on Node 20 gives no source text.
 */
export function parseJson(text: string): Json | undefined {
  try {
    JSON.parse(text);
    return new Reader(text).value(0);
  } catch {
    return undefined;
  }
}

/** Reads text that is known to be valid. */
class Reader {
  #at = 0;

  constructor(private readonly text: string) {}

  value(depth: number): Json {
    const char = this.#peek();
    if (char === '"') return this.#string();
    if (char !== "[" && char !== "{") {
      LITERAL.lastIndex = this.#at;
      const [literal = ""] = LITERAL.exec(this.text) ?? [];
      this.#at += literal.length;
      return literal === "null" ? null : { literal };
    }
    if (depth === LIMITS.jsonDepth) throw new RangeError("it nests too deep");
    const holder = char === "[" ? ([] as Json[]) : new Map<string, Json>();
    for (this.#at++; this.#peek() !== (char === "[" ? "]" : "}"); ) {
      if (Array.isArray(holder)) holder.push(this.value(depth + 1));
      else holder.set(this.#string(), this.value(depth + 1));
    }
    this.#at++;
    return holder;
  }

  /** Passes over white space and separators. */
  #peek(): string | undefined {
    for (let code = 0; (code = this.text.charCodeAt(this.#at)) <= SPACE || code === COMMA || code === COLON; )
      this.#at++;
    return this.text[this.#at];
  }

  #string(): string {
    const start = this.#at++;
    for (let code = 0; (code = this.text.charCodeAt(this.#at++)) !== QUOTE; ) if (code === BACKSLASH) this.#at++;
    const inner = this.text.slice(start + 1, this.#at - 1);
    return inner.includes("\\") ? (JSON.parse(`"${inner}"`) as string) : inner;
  }
}

function isLiteral(value: Json): value is Literal {
  return typeof value === "object" && value !== null && "literal" in value;
}

/** With no white space. */
export function compactJson(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(compactJson).join()}]`;
  if (value instanceof Map)
    return `{${Array.from(value, ([key, inner]) => `${JSON.stringify(key)}:${compactJson(inner)}`).join()}}`;
  return isLiteral(value) ? value.literal : JSON.stringify(value);
}

/** A line per value, which is the same however the file was indented or its strings were escaped. */
export function jsonLines(root: Json): string[] {
  const lines: string[] = [];
  const write = (value: Json, depth: number, before: string, after: string): void => {
    const indent = "  ".repeat(Math.min(depth, MOST_INDENTS));
    const isList = Array.isArray(value);
    let left = isList ? value.length : value instanceof Map ? value.size : 0;
    const isShort = isList && left < SHORT_LIST && value.every(isLiteral) && compactJson(value).length <= SHORT_LIST;
    if (left === 0 || isShort) {
      const whole = compactJson(value);
      lines.push(indent + before + (isShort ? whole.replaceAll(",", ", ") : whole) + after);
      return;
    }
    lines.push(indent + before + (isList ? "[" : "{"));
    for (const [key, inner] of (value as Json[] | Map<string, Json>).entries())
      write(inner, depth + 1, isList ? "" : `${JSON.stringify(key)}: `, --left > 0 ? "," : "");
    lines.push(indent + (isList ? "]" : "}") + after);
  };
  write(root, 0, "", "");
  return lines;
}

/** The same for a comparison by value: keys are in order, a number has one spelling, and no line ends in a comma. */
export function valueLines(root: Json): string[] {
  return jsonLines(byValue(root)).map((line) => line.replace(/,$/, ""));
}

function byValue(value: Json): Json {
  if (Array.isArray(value)) return value.map(byValue);
  if (value instanceof Map)
    return new Map([...value.keys()].sort().map((key) => [key, byValue(value.get(key) ?? null)]));
  if (!isLiteral(value) || !/\d[.eE]/.test(value.literal)) return value;
  const { literal } = value;
  // A double holds 15 digits exactly.
  const isExact = literal.replace(/e.*|\D/gi, "").length <= 15 && Number.isFinite(Number(literal));
  return { literal: isExact ? String(Number(literal)) : literal.replace(/(\.\d*[1-9])0+$|\.0+$/, "$1") };
}
