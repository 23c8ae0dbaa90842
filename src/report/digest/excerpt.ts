import type { Fields, LineEdits } from "../../model/page.js";
import { detach } from "../../parse/detach.js";
import { shortHash } from "../../parse/hash.js";
import { type DiffPart, linesFor, targetIn } from "../changes/diff.js";
import { type LinePair, pairLines } from "../changes/pairing.js";

const LINE_CHARS = 160;
const EDIT_CHARS = 70;
const CONTEXT_CHARS = 28;
const VALUE_CHARS = 40;
const VALUES_SHOWN = 4;
const BRIEF_CHARS = 42;
const BRIEF_CONTEXT_CHARS = 16;
/** A line's start up to a colon, or its first three words. */
const LABEL = /^(?:[^:：\d]{2,30}[:：]|(?:\S{1,30} ){3})/;

/** The start of a text, ending at a space if one is near, and never inside a character. */
export function cut(text: string, most: number): string {
  if (text.length <= most) return text;
  return detach(`${text.slice(0, most - 1).replace(/\s+\S{0,12}$|[\ud800-\udbff]$/, "")}…`);
}

function tail(text: string, most: number): string {
  return text.length <= most ? text : `…${text.slice(1 - most).replace(/^\S{0,12}\s+|^[\udc00-\udfff]/, "")}`;
}

/** An old line and its replacement, or a line that only came or went, as a digest shows it. */
export interface ShownEdit {
  /** `+ came`, `- went`, both of those, or `~ a line with [one -> another] word`. */
  lines: string[];
  /** What it says now, in a few words. */
  brief: string;
  /** The same for the same words replaced, whatever stands around them. */
  key: string;
  /** Whether a line came or went, had some of its words edited, or was replaced by one unlike it. */
  shape: "line" | "words" | "swap";
  /** The words that start both the old line and the new, such as "Tip of the day:". */
  label: string | null;
}

/**
 * Up to `most` edits, and how many more there are. Lines with one of the `words` that were asked for come first, and
 * then lines that came or were edited.
 */
export function excerptOf(edits: readonly LineEdits[], words: readonly string[], most: number) {
  const pairs = edits.flatMap(({ removed, added }) => pairLines(removed, added));
  const weighed = pairs.map((pair) => {
    const isAsked = pair.some((line) => line !== undefined && indexIn(line, words) >= 0);
    return { pair, weight: isAsked ? 0 : pair[1] === undefined ? 2 : 1 };
  });
  const chosen = weighed.sort((a, b) => a.weight - b.weight).slice(0, most);
  return { edits: chosen.map(({ pair }) => shownEdit(pair, words)), more: pairs.length - chosen.length };
}

function shownEdit([old, fresh]: LinePair, words: readonly string[]): ShownEdit {
  const parts = linesFor(old, fresh);
  const key = shortHash(JSON.stringify(parts.flat().filter(({ kind }) => kind !== "same")));
  const shape = old === undefined || fresh === undefined ? "line" : parts.length === 1 ? "words" : "swap";
  const ofTarget = targetLine(old, fresh);
  if (ofTarget !== null) return { lines: [ofTarget], brief: cut(ofTarget, BRIEF_CHARS), key, shape, label: null };
  const lines = parts.map((each) => detach(lineOf(each, words)));
  const [oldLabel, label = null] = [old, fresh].map((line) => LABEL.exec(line ?? "")?.[0]);
  const [first] = parts[0] ?? [];
  const kept = shape === "words" && first?.kind === "same" ? first.text : "";
  const now = `+ ${tail(kept, BRIEF_CONTEXT_CHARS)}${fresh?.slice(kept.length)}`;
  const brief = detach(cut(fresh === undefined ? `- ${old}` : now, BRIEF_CHARS));
  return { lines, brief, key, shape, label: label !== null && label === oldLabel ? detach(label) : null };
}

/** A link or a picture by its words, and by the part of its address that differs. Null if the lines are not that. */
function targetLine(old: string | undefined, fresh: string | undefined): string | null {
  const targets = [old, fresh].filter((line) => line !== undefined).map(targetIn);
  const known = targets.filter((target) => target !== null);
  const last = known.at(-1);
  if (!last || known.length < targets.length || new Set(known.map(({ kind }) => kind)).size > 1) return null;
  const [from = "", to] = known.map(({ address }) => address);
  if (from === to) return null;
  const name = last.label === "" ? last.kind : `${last.kind} "${cut(last.label, VALUE_CHARS)}"`;
  if (to === undefined) return detach(`${fresh === undefined ? "-" : "+"} ${name}: ${tail(from, EDIT_CHARS)}`);
  const folder = from.lastIndexOf("/", sharedLength([from, to]) - 1);
  const isOneHost = folder > from.indexOf("//") + 1;
  return detach(`~ ${name}: ${stepsLine([from, to].map((each) => (isOneHost ? `…${each.slice(folder)}` : each)))}`);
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
    return detach(`${cut(name, VALUE_CHARS)}: ${stepsLine(steps)}`);
  });
}

/** The edits less the lines that are only a field's value, where the field's own line shows that in full. */
export function withoutValues(edits: readonly LineEdits[], states: readonly Fields[]): LineEdits[] {
  const names = new Set(states.flatMap((fields) => Object.keys(fields)));
  const shown = new Set(
    [...names].flatMap((name) => {
      const values = [...new Set(states.map((fields) => fields[name]))];
      return values.length > 1 && values.every((value) => typeof value === "string" && value.length <= VALUE_CHARS)
        ? values
        : [];
    }),
  );
  const rest = (lines: readonly string[]): string[] => lines.filter((line) => !shown.has(line));
  return edits.map(({ removed, added }) => ({ removed: rest(removed), added: rest(added) }));
}

/** `a -> b -> c`. Long values lose the start that they share, so that what is shown of them differs. */
function stepsLine(steps: readonly string[]): string {
  const shared = sharedLength(steps);
  const isCut = shared > VALUE_CHARS / 2 && steps.some((value) => value.length > VALUE_CHARS);
  const shown = steps.map((value) => cut(isCut ? `…${value.slice(shared - VALUE_CHARS / 4)}` : value, VALUE_CHARS));
  if (shown.length > VALUES_SHOWN) shown.splice(1, shown.length - VALUES_SHOWN + 1, "…");
  return shown.join(" -> ");
}

function sharedLength([first = "", ...rest]: readonly string[]): number {
  let length = 0;
  while (length < first.length && rest.every((value) => value[length] === first[length])) length++;
  return length;
}
