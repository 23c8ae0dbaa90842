import type { Fields, LineEdits } from "../../model/page.js";
import { type AnyChange, type ChangeOptions, isAway, isOutage } from "../changes/change.js";
import { cut, excerptOf, fieldLines, type ShownEdit, withoutValues } from "./excerpt.js";
import type { Past } from "./past.js";
import { type Edit, editsOf, newsIn, ROUTINE_REPEATS } from "./routine.js";
import type { Subject } from "./shortlist.js";

export const MOST_EDITS_SHOWN = 8;
const TITLE_CHARS = 80;

/** What a digest says of a subject. */
export interface Entry extends Omit<Subject, "changes"> {
  /** The latest of its changes. */
  last: AnyChange;
  title: string | null;
  movedTo: string | null;
  fields: string[];
  /** The rarest first. */
  edits: ShownEdit[];
  moreEdits: number;
  /** What else there is to say of the edits. */
  remark: string | null;
  /** Of its rarest edit: how many changes around it made one like it. */
  repeats: number;
  isRoutine: boolean;
}

/** Reads the versions behind a subject, and its history. Nothing is routine that `options` ask for by word or by field. */
export async function entryOf({ changes, ...subject }: Subject, past: Past, options: ChangeOptions): Promise<Entry> {
  const last = changes.at(-1) as AnyChange;
  const plain = { title: null, movedTo: null, fields: [], edits: [], moreEdits: 0, remark: null };
  const entry: Entry = { ...subject, last, ...plain, repeats: 0, isRoutine: false };
  if (isOutage(subject)) return entry;
  const hasEdits = subject.kind === "changed" || subject.kind === "sitewide" || subject.kind === "back";
  if (subject.kind !== "changed" && subject.kind !== "sitewide") {
    const page = await past.read(last.id, last.kind, { columns: ["title", "redirectTo"] });
    entry.title = page?.title ? cut(page.title, TITLE_CHARS) : null;
    entry.movedTo = subject.kind === "moved" ? (page?.redirectTo ?? null) : null;
  }
  return hasEdits ? { ...entry, ...(await editsIn(changes, past, options)) } : entry;
}

async function editsIn(changes: readonly AnyChange[], past: Past, options: ChangeOptions): Promise<Partial<Entry>> {
  const { ignoreText, ignoreSelector, changeSelector, match, fell, rose } = options;
  const words = [match ?? []].flat();
  const isAsked = [match, fell, rose].some((filter) => (filter?.length ?? 0) > 0);
  const editsById = new Map<number, Edit[]>();
  const all: LineEdits[] = [];
  const news: (LineEdits & { repeats: number })[] = [];
  const states: Fields[] = [];
  const textless: number[] = [];
  for (const { id, kind } of changes.filter((change) => !isAway(change))) {
    const change = await past.read(id, kind, { diff: true, ignoreText, ignoreSelector, changeSelector });
    if (!change) continue;
    if (change.fieldsBefore && change.fieldsAfter) states.push(change.fieldsBefore, change.fieldsAfter);
    const edits = editsOf(change);
    editsById.set(id, edits);
    const ids = isAsked || kind === "back" ? [] : await past.around(change);
    if (change.diff === null && kind === "changed") textless.push(ids.length);
    for (const other of edits.length > 0 ? ids.filter((each) => !editsById.has(each)) : []) {
      const nearby = await past.read(other, kind, { diff: true });
      editsById.set(other, nearby ? editsOf(nearby) : []);
    }
    const others = ids.map((other) => editsById.get(other) ?? []);
    for (const edit of edits) {
      all.push(edit);
      const part = newsIn(edit, others);
      if (part) news.push(part);
    }
  }
  const fields = fieldLines(states).slice(0, MOST_EDITS_SHOWN);
  const isRepeated = all.length + textless.length > 0 && textless.every((repeats) => repeats >= ROUTINE_REPEATS);
  const isRoutine = isRepeated && news.length === 0 && fields.length === 0;
  const told = isRoutine ? all : news;
  const net = changes.length > 1 ? netOf(told) : told;
  const isUndone = net.length === 0 && told.length > 0;
  const shown = isUndone ? told.slice(0, 1) : net;
  const ordered = isRoutine ? shown : rarestFirst(shown);
  const { edits, more } = excerptOf(withoutValues(ordered, states), words, MOST_EDITS_SHOWN);
  const isBlank = edits.length + fields.length === 0 && textless.length > 0;
  return {
    fields,
    edits,
    moreEdits: more,
    remark: isUndone ? "undone since" : isBlank ? "the text to compare was not kept" : null,
    repeats: news.reduce((least, { repeats }) => Math.min(least, repeats), news.length > 0 ? ROUTINE_REPEATS : 0),
    isRoutine,
  };
}

function rarestFirst(edits: readonly (LineEdits & { repeats?: number })[]): LineEdits[] {
  return edits.toSorted((a, b) => (a.repeats ?? 0) - (b.repeats ?? 0));
}

/** Successive edits as one: a line that came and went again, or went and came back, is in neither list. */
function netOf(edits: readonly LineEdits[]): LineEdits[] {
  const balance = new Map<string, number>();
  for (const { removed, added } of edits) {
    for (const line of removed) balance.set(line, (balance.get(line) ?? 0) - 1);
    for (const line of added) balance.set(line, (balance.get(line) ?? 0) + 1);
  }
  const linesBy = (sign: number): string[] =>
    [...balance].filter(([, n]) => Math.sign(n) === sign).map(([line]) => line);
  const net = { removed: linesBy(-1), added: linesBy(1) };
  return net.removed.length + net.added.length > 0 ? [net] : [];
}
