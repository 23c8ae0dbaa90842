import type { Fields, LineEdits } from "../../model/page.js";
import { type DiffPart, linesFor } from "../changes/diff.js";
import { pairLines } from "../changes/pairing.js";

const LINE_CHARS = 160;
const EDIT_CHARS = 70;
const CONTEXT_CHARS = 28;
const VALUE_CHARS = 40;
const VALUES_SHOWN = 4;

/** The start of a text, ending at a space if one is near, and never inside a character. */
export function cut(text: string, most: number): string {
  if (text.length <= most) return text;
  return copied(`${text.slice(0, most - 1).replace(/\s+\S{0,12}$|[\ud800-\udbff]$/, "")}…`);
}

function tail(text: string, most: number): string {
  return text.length <= most ? text : `…${text.slice(1 - most).replace(/^\S{0,12}\s+|^[\udc00-\udfff]/, "")}`;
}

/** A slice keeps all of its text alive, which may be a whole page. */
function copied(text: string): string {
  return Buffer.from(text).toString();
}

/**
 * Up to `most` short lines: `+ came`, `- went` or `~ a line with [one -> another] word`, and how many more there are.
 * Lines with one of the `words` that were asked for come first, and then lines that came or were edited.
 */
export function excerptOf(edits: readonly LineEdits[], words: readonly string[], most: number) {
  const pairs = edits.flatMap(({ removed, added }) => pairLines(removed, added));
  const weighed = pairs.map((pair, place) => {
    const isAsked = pair.some((line) => line !== undefined && indexIn(line, words) >= 0);
    return { pair, place, weight: isAsked ? 0 : pair[1] === undefined ? 2 : 1 };
  });
  const chosen = weighed.sort((a, b) => a.weight - b.weight).slice(0, most);
  const lines = chosen.map(({ pair }) => linesFor(...pair).map((parts) => copied(lineOf(parts, words))));
  return { lines, more: pairs.length - chosen.length };
}

function indexIn(text: string, words: readonly string[]): number {
  const lower = words.length > 0 ? text.toLowerCase() : "";
  return words.map((word) => lower.indexOf(word.toLowerCase())).find((at) => at >= 0) ?? -1;
}

/** A text cut so that a word that was asked for stays. */
function around(text: string, words: readonly string[], most: number): string {
  const at = text.length > most ? Math.max(0, indexIn(text, words)) : 0;
  return cut(at < most / 2 ? text : tail(text.slice(0, at), CONTEXT_CHARS) + text.slice(at), most);
}

function lineOf(parts: readonly DiffPart[], words: readonly string[]): string {
  const [first] = parts;
  if (first && parts.length === 1 && first.kind !== "same")
    return `${first.kind === "added" ? "+" : "-"} ${around(first.text, words, LINE_CHARS)}`;
  let line = "";
  for (const [n, { kind, text }] of parts.entries()) {
    const [before, after] = [parts[n - 1]?.kind, parts[n + 1]?.kind];
    if (line.length > LINE_CHARS && before !== "removed") return `~ ${line}… (and more)`;
    if (kind === "same") {
      line += contextOf(text, before !== undefined, after !== undefined);
      continue;
    }
    const shown = around(text.trim() || text, words, EDIT_CHARS);
    const [lead, trail] = [/^\s+\S/.test(text) ? " " : "", /\S/.test(text) && text !== text.trimEnd() ? " " : ""];
    if (kind === "removed") line += after === "added" ? `${lead}[${shown} -> ` : `${lead}[-${shown}]${trail}`;
    else line += before === "removed" ? `${shown}]${trail}` : `${lead}[+${shown}]${trail}`;
  }
  return `~ ${line}`;
}

/** Of text that stayed, what touches an edit. */
function contextOf(text: string, followsEdit: boolean, leadsToEdit: boolean): string {
  if (!leadsToEdit) return cut(text, CONTEXT_CHARS);
  if (!followsEdit) return tail(text, CONTEXT_CHARS);
  return text.length <= 2 * CONTEXT_CHARS ? text : cut(text, CONTEXT_CHARS) + tail(text, CONTEXT_CHARS).slice(1);
}

/** `price: 34 -> 29` for each field that differs anywhere among a page's successive fields. */
export function fieldLines(states: readonly Fields[]): string[] {
  const names = new Set(states.flatMap((fields) => Object.keys(fields)));
  return [...names].flatMap((name) => {
    const values = states.map((fields) => [fields[name] ?? []].flat().join(", ") || "(none)");
    const steps = values.filter((value, n) => value !== values[n - 1]);
    if (steps.length < 2) return [];
    const from = sharedStart(steps);
    const shown = steps.map((value) => cut((from > 0 ? "…" : "") + value.slice(from), VALUE_CHARS));
    if (shown.length > VALUES_SHOWN) shown.splice(1, shown.length - VALUES_SHOWN + 1, "…");
    return copied(`${cut(name, VALUE_CHARS)}: ${shown.join(" -> ")}`);
  });
}

/** How much to drop from the start of long values, so that what is shown of them differs. */
function sharedStart([first = "", ...rest]: readonly string[]): number {
  let length = 0;
  while (length < first.length && rest.every((value) => value[length] === first[length])) length++;
  const isCut = [first, ...rest].some((value) => value.length > VALUE_CHARS);
  return isCut && length > VALUE_CHARS / 2 ? length - VALUE_CHARS / 4 : 0;
}
