// oxlint-disable no-control-regex
import { AS_TAG, type CharacterKind, kindAt } from "./draft.js";

const MARKS = /[\x01-\x06]/g;
const RUNS = /[\x01-\x04]+|[\x05\x06]+/g;
const MEETING = /\x02\x01|\x04\x03|\x06\x05/g;

/**
 * Markdown cannot emphasise just anything: `**Note:**text` keeps its stars (CommonMark, section 6.2). This marks such
 * emphasis, with all that is nested in it, to be written as tags.
 */
export function settleEmphasis(draft: string): string {
  const text = draft.replace(MEETING, "");
  let [settled, done] = ["", 0];
  let [start, depth, marks, isValid, isClear] = [0, 0, 0, true, true];
  for (const { 0: run, index } of text.matchAll(RUNS)) {
    if (depth === 0) [start, marks, isValid, isClear] = [index, 0, true, true];
    let starts = 0;
    for (let at = 0; at < run.length; at++) starts += run.charCodeAt(at) % 2;
    const [before, after] = [kindAt(text, index - 1), kindAt(text, index + run.length)];
    const [outer, inner] = starts > 0 ? [before, after] : [after, before];
    isValid &&= (starts === 0 || starts === run.length) && flanks(outer, inner);
    isClear &&= outer === "space" || (outer === "punctuation" && inner === "word");
    depth += 2 * starts - run.length;
    marks += run.length;
    // Nested delimiters pair up as they were meant to only if none could both start and end emphasis.
    if (depth > 0 || (isValid && (marks === 2 || isClear))) continue;
    const end = index + run.length;
    settled += text.slice(done, start) + text.slice(start, end).replace(MARKS, asTag);
    done = end;
  }
  return settled + text.slice(done);
}

function flanks(outer: CharacterKind, inner: CharacterKind): boolean {
  return inner === "word" || (inner !== "space" && (outer === "space" || outer === "punctuation"));
}

function asTag(mark: string): string {
  return String.fromCharCode(mark.charCodeAt(0) + AS_TAG);
}

const DELIMITERS: Readonly<Record<string, RegExp>> = {
  "*": /\*+|[\x01-\x04]/g,
  "~": /~+|[\x05\x06]/g,
  _: /_+/g,
  $: /\$+|\x17/g,
};

/** Whether the run of `*`, `~`, `_` or `$` between two offsets could start markup, and whether it could end it. */
export function sidesOf(text: string, start: number, end: number): [mayStart: boolean, mayEnd: boolean] {
  const [before, after] = [kindAt(text, start - 1), kindAt(text, end)];
  const worksInWords = text[start] === "*" || text[start] === "~";
  // Some parsers let one kind of delimiter stand for a letter beside another.
  const isLetter = (kind: CharacterKind, at: number): boolean =>
    (worksInWords && kind !== "punctuation") || (text[start] !== "$" && /[*~_\x01-\x06]/.test(text[at] ?? ""));
  return [
    after !== "space" && (before !== "word" || isLetter(after, end)),
    before !== "space" && (after !== "word" || isLetter(before, start - 1)),
  ];
}

/** Whether any of a draft's own `*`, `~`, `_` or `$` could pair up, with each other or with its markup. */
export function mayPair(text: string, delimiter: string): boolean {
  let [isOpen, depth] = [false, 0];
  for (const { 0: run, index } of text.matchAll(DELIMITERS[delimiter] ?? MARKS)) {
    if (run === "\x17") return true;
    if (run < " ") {
      const isStart = run.charCodeAt(0) % 2 === 1;
      if (text[index - 1] === delimiter || text[index + 1] === delimiter) return true;
      if (isStart && isOpen && kindAt(text, index - 1) !== "space") return true;
      depth += isStart ? 1 : -1;
      continue;
    }
    const [mayStart, mayEnd] = sidesOf(text, index, index + run.length);
    if ((mayEnd && isOpen) || (depth > 0 && (mayStart || mayEnd))) return true;
    isOpen ||= mayStart;
  }
  return false;
}
