// The wording of each part of a digest, in the room that it is given.
import { groupBy } from "../../model/group-by.js";
import type { AnyChangeKind } from "../../model/page.js";
import { counted, DAY, withCommas } from "../../parse/units.js";
import { isOutage } from "../changes/change.js";
import type { Entry } from "./entry.js";
import { cut } from "./excerpt.js";
import { groupsOf, KIND_ORDER } from "./order.js";
import type { Counts } from "./shortlist.js";

/** How many of each thing are listed. */
export interface Room {
  sites: number;
  /** Of those sites. The others get one line each. */
  inFull?: number;
  pages: number;
  edits: number;
}

export type Line = string | [text: string, url: string];

/** A part of the text, and how many changes it lists. */
interface Part {
  lines: Line[];
  listed: number;
}

/** More pages of a site than this that came, went or moved are folded. */
const UNFOLDED = 5;
const SHOWN_OF_FOLDED = 3;
const ROUTINE_PAGES_SHOWN = 3;
export const ROUTINE_SITES_NAMED = 12;
const MOST_ALIKE_NAMED = 4;
const NAME_CHARS = 60;
const BRIEF_NAME_CHARS = 30;
const ERROR_CHARS = 120;
const LONG_STILL_MS = 7 * DAY;

export const sum = (numbers: readonly number[]): number => numbers.reduce((a, b) => a + b, 0);
export const countOf = (entries: readonly Entry[]): number => sum(entries.map(({ count }) => count));
export const bySite = (entries: readonly Entry[]): Map<string, Entry[]> => groupBy(entries, ({ site }) => site);
export const nameOf = (site: string): string => cut(site, NAME_CHARS);
const minuteOf = (iso: string): string => `${iso.slice(0, 16).replace("T", " ")} UTC`;

export function outagePart(outages: readonly Entry[], total: number): Part {
  const lines = outages.flatMap(({ kind, site, last }): Line[] => {
    const { url, at, scope, error, failingSince } = last;
    const why = error ? [`  ${kind === "up" ? "was: " : ""}${cut(error, ERROR_CHARS)}`] : [];
    const since = minuteOf(failingSince ?? at);
    const head = `${kind === "down" ? "DOWN" : "UP AGAIN"}: ${nameOf(site)}${scope === "seed" ? " (this page only)" : ""}`;
    const when = kind === "down" ? [`  since ${since}`] : [`  down from ${since}`, `  until ${minuteOf(at)}`];
    return [head, ["  ", url], ...when, ...why];
  });
  if (total > outages.length) lines.push(`And ${withCommas(total - outages.length)} more down or up again.`);
  return { lines, listed: countOf(outages) };
}

export function sitePart(site: string, entries: readonly Entry[], dropped: Counts, room: Room): Part {
  const ofKind = (kind: AnyChangeKind): Entry[] => entries.filter((entry) => entry.kind === kind);
  const unfolded = new Set(
    KIND_ORDER.flatMap((kind) => {
      const own = ofKind(kind);
      const isFolded = kind !== "changed" && kind !== "sitewide" && own.length + (dropped[kind] ?? 0) > UNFOLDED;
      return isFolded ? own.slice(0, SHOWN_OF_FOLDED) : own;
    }),
  );
  const groups = groupsOf(entries.filter((entry) => unfolded.has(entry))).slice(0, room.pages);
  const covered = new Set(groups.flat());
  const rest = KIND_ORDER.filter((kind) => !isOutage({ kind })).flatMap((kind) => {
    const count = ofKind(kind).filter((entry) => !covered.has(entry)).length + (dropped[kind] ?? 0);
    return count > 0 ? `${withCommas(count)} more ${kind}` : [];
  });
  const parts = groups.map((group) => groupPart(group, room));
  return {
    lines: [
      nameOf(site),
      ...parts.flatMap(({ lines }) => lines),
      ...(rest.length > 0 ? [`  and ${rest.join(", ")}`] : []),
    ],
    listed: sum(parts.map(({ listed }) => listed)),
  };
}

function groupPart([first, ...others]: readonly [Entry, ...Entry[]], room: Room): Part {
  const lines = entryLines(first, room);
  if (others.length === 0) return { lines, listed: first.count };
  const named = others.slice(0, Math.min(MOST_ALIKE_NAMED, room.pages - 1));
  const unnamed = others.length - named.length;
  return {
    lines: [
      [`  ${counted(others.length + 1, "page")} changed alike, such as `, first.last.url],
      ...lines.slice(1),
      ...named.map(({ last }): Line => ["    also ", last.url]),
      ...(named.length > 0 && unnamed > 0 ? [`    and ${withCommas(unnamed)} more`] : []),
    ],
    listed: countOf([first, ...named]),
  };
}

export function briefLine({ site, kind, title, fields, edits }: Entry): string {
  const what = title === null ? kind : `${kind} "${title}"`;
  return `${cut(site, BRIEF_NAME_CHARS)}: ${cut(fields[0] ?? edits[0]?.brief ?? what, NAME_CHARS)}`;
}

export function editsLeft({ fields, edits, moreEdits }: Entry, room: Room): number {
  return Math.max(0, fields.length - room.edits) + Math.max(0, edits.length - room.edits) + moreEdits;
}

function entryLines(entry: Entry, room: Room): Line[] {
  const { kind, last, count, stillMs, title, movedTo, fields, edits, remark } = entry;
  const pages = last.pages === undefined ? "many pages" : counted(last.pages, "page");
  const times = count > 1 && kind === "changed" ? ` ${withCommas(count)} times` : "";
  const left = editsLeft(entry, room);
  const remarks = [
    remark,
    left > 0 && counted(left, "more edit"),
    stillMs !== null && stillMs >= LONG_STILL_MS && `first change in ${counted(Math.floor(stillMs / DAY), "day")}`,
  ].filter(Boolean);
  const details = [
    ...(title === null ? [] : [`"${title}"`]),
    ...fields.slice(0, room.edits),
    ...edits.slice(0, room.edits).flatMap(({ lines }) => lines),
    ...(remarks.length > 0 ? [`(${remarks.join("; ")})`] : []),
  ];
  return [
    [kind === "sitewide" ? (last.pages === 1 ? "  on " : `  on ${pages}, such as `) : `  ${kind}${times} `, last.url],
    ...(movedTo === null ? [] : [["    to ", movedTo] satisfies Line]),
    ...details.map((detail) => `    ${detail}`),
  ];
}

export function routinePart(routine: readonly Entry[], room: Room): Part {
  if (routine.length === 0) return { lines: [], listed: 0 };
  const sites = [...bySite(routine).keys()];
  const head = `Routine, as on most nights: ${counted(countOf(routine), "change")} on ${counted(sites.length, "site")}`;
  const advice = "  To quiet them: crawlite report noisy";
  if (routine.length <= Math.min(ROUTINE_PAGES_SHOWN, room.pages, room.sites)) {
    const lines = routine.flatMap((entry) => entryLines(entry, { ...room, edits: 1 }));
    return { lines: [head, ...lines, advice], listed: countOf(routine) };
  }
  const named = sites.slice(0, Math.min(ROUTINE_SITES_NAMED, room.sites, 3 * room.pages)).map(nameOf);
  if (named.length > 0 && sites.length > named.length)
    named.push(`and ${withCommas(sites.length - named.length)} more`);
  const rows: string[] = [];
  for (const [n, name] of named.entries()) {
    const word = n + 1 < named.length ? `${name},` : name;
    const row = rows.at(-1);
    if (row !== undefined && row.length + word.length < NAME_CHARS) rows[rows.length - 1] = `${row} ${word}`;
    else rows.push(`  ${word}`);
  }
  return { lines: [head, ...rows, advice], listed: 0 };
}
