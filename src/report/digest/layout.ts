import { groupBy } from "../../model/group-by.js";
import type { AnyChangeKind } from "../../model/page.js";
import { counted, DAY, withCommas } from "../../parse/units.js";
import { isOutage } from "../changes/change.js";
import { printableLine } from "../output/printable.js";
import { type Entry, MOST_EDITS_SHOWN } from "./entry.js";
import { cut } from "./excerpt.js";
import type { Counts } from "./shortlist.js";

/** All that a digest can tell, before it is made to fit. */
export interface Findings {
  total: number;
  lastId: number | null;
  entries: Entry[];
  /** By site, the changes that have no entry. */
  dropped: ReadonlyMap<string, Counts>;
  /** What lists all of the changes. */
  command: string;
}

/** Where a digest is read. `text` and `link` each get a printable line, and make it inert there. */
export interface Medium {
  fits(message: string): boolean;
  text(line: string): string;
  link(url: string): string;
}

export const PLAIN: Medium = { fits: (message) => message.length <= 60_000, text: (line) => line, link: (url) => url };

export interface Digest {
  /** One line that can serve as a subject. */
  summary: string;
  /** It starts with the summary. Empty if there is nothing to tell. */
  text: string;
  /** How many changes it covers, and how many of those it only counts. */
  changes: number;
  omitted: number;
  /** The id of the latest of them, for `ack`. */
  lastId: number | null;
}

/** How many of each thing are listed. */
interface Room {
  sites: number;
  pages: number;
  edits: number;
}

type Line = string | [text: string, url: string];

/** A part of the text, and how many changes it lists. */
interface Part {
  lines: Line[];
  listed: number;
}

const ROOMS = [
  { pages: 10, edits: MOST_EDITS_SHOWN },
  { pages: 5, edits: 4 },
  { pages: 3, edits: 3 },
  { pages: 1, edits: 2 },
] as const;
/** Fewer sites have more pages each. */
const SHARED_PAGES = 40;
const KIND_ORDER: AnyChangeKind[] = ["down", "up", "sitewide", "changed", "gone", "back", "moved", "added"];
/** More pages of a site than this that came, went or moved are folded. */
const UNFOLDED = 5;
const SHOWN_OF_FOLDED = 3;
const ROUTINE_PAGES_SHOWN = 3;
const ROUTINE_SITES_NAMED = 12;
const NAME_CHARS = 60;
const URL_CHARS = 300;
const ERROR_CHARS = 120;
const LONG_STILL_MS = 7 * DAY;

/** Detail gives way before any site does, and the sites that give way are those whose changes are the most usual. */
export function layOut(findings: Findings, medium: Medium): Digest {
  const { total, lastId, entries, dropped, command } = findings;
  if (total === 0) return { summary: "No changes", text: "", changes: 0, omitted: 0, lastId };
  const sorted = entries.toSorted(byWeight);
  const outages = sorted.filter(isOutage);
  const routine = sorted.filter(({ isRoutine }) => isRoutine);
  const sites = bySite(sorted.filter((entry) => !isOutage(entry) && !entry.isRoutine));
  for (const [site, counts] of dropped)
    if (!sites.has(site) && Object.keys(counts).some((kind) => !isOutage({ kind }))) sites.set(site, []);
  const outagesOf = (kind: "down" | "up"): number =>
    outages.filter((entry) => entry.kind === kind).length + sum([...dropped.values()].map((each) => each[kind] ?? 0));
  const outageCounts = (["down", "up"] as const).flatMap((kind) => {
    const pages = outages.filter((entry) => entry.kind === kind && entry.last.scope === "seed").length;
    const counts = Object.entries({ site: outagesOf(kind) - pages, page: pages }).filter(([, count]) => count > 0);
    return counts.map(([what, count]) => `${counted(count, what)} ${kind === "up" ? "up again" : kind}`);
  });
  const summary = printableLine(summaryOf(outageCounts, [...sites.keys()], countOf(routine)));

  const write = (room: Room): Digest => {
    const shown = [...sites].filter(([, own]) => own.length > 0).slice(0, room.sites);
    const parts = [
      outagePart(outages.slice(0, room.sites), outagesOf("down") + outagesOf("up")),
      ...shown.map(([site, own]) => sitePart(site, own, dropped.get(site) ?? {}, room)),
      {
        lines: sites.size > shown.length ? [`And ${counted(sites.size - shown.length, "more site")}.`] : [],
        listed: 0,
      },
      routinePart(routine, room),
    ];
    const omitted = total - sum(parts.map(({ listed }) => listed));
    const isCut = shown.some(([, own]) => own.some((entry) => editsLeft(entry, room) > 0));
    const end =
      omitted > 0 ? `Not shown: ${withCommas(omitted)} of ${counted(total, "change")}. To see all:` : "In full:";
    const blocks = [[summary], ...parts.map(({ lines }) => lines), omitted > 0 || isCut ? [end, `  ${command}`] : []];
    const dressed = blocks.filter((lines) => lines.length > 0).map((lines) => lines.map((line) => dress(line, medium)));
    return {
      summary,
      text: `${dressed.map((lines) => lines.join("\n")).join("\n\n")}\n`,
      changes: total,
      omitted,
      lastId,
    };
  };

  const most = Math.max(sites.size, outages.length, ROUTINE_SITES_NAMED);
  const widest = { ...ROOMS[0], pages: Math.max(ROOMS[0].pages, Math.floor(SHARED_PAGES / (sites.size || 1))) };
  for (const room of [widest, ...ROOMS]) {
    const digest = write({ ...room, sites: most });
    if (medium.fits(digest.text)) return digest;
  }
  let [low, high] = [0, most];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (medium.fits(write({ ...ROOMS[3], sites: middle }).text)) low = middle;
    else high = middle;
  }
  return write({ ...ROOMS[3], sites: low });
}

function dress(line: Line, medium: Medium): string {
  const [text, url] = typeof line === "string" ? [line] : line;
  const shown = medium.text(printableLine(text));
  if (url === undefined) return shown;
  // Part of a URL must not be offered as a link.
  return shown + (url.length > URL_CHARS ? medium.text(printableLine(cut(url, 80))) : medium.link(printableLine(url)));
}

const sum = (numbers: readonly number[]): number => numbers.reduce((a, b) => a + b, 0);
const countOf = (entries: readonly Entry[]): number => sum(entries.map(({ count }) => count));
const bySite = (entries: readonly Entry[]): Map<string, Entry[]> => groupBy(entries, ({ site }) => site);
const nameOf = (site: string): string => cut(site, NAME_CHARS);
const minuteOf = (iso: string): string => `${iso.slice(0, 16).replace("T", " ")} UTC`;

/** Rare edits first, and among those the ones on pages that have been still the longest. */
function byWeight(a: Entry, b: Entry): number {
  const rank = ({ kind }: Entry): number => KIND_ORDER.indexOf(kind);
  const days = ({ stillMs }: Entry): number => Math.round((stillMs ?? 0) / DAY);
  return (
    a.repeats - b.repeats ||
    rank(a) - rank(b) ||
    a.pace - b.pace ||
    days(b) - days(a) ||
    Number(b.isReshaped) - Number(a.isReshaped) ||
    a.last.id - b.last.id
  );
}

function summaryOf(outages: readonly string[], [first, ...others]: readonly string[], routine: number): string {
  const more = others.length > 0 ? ` and ${counted(others.length, "more site")}` : "";
  return [
    ...outages,
    first !== undefined && `${nameOf(first)}${more} changed`,
    routine > 0 && counted(routine, "routine change"),
  ]
    .filter(Boolean)
    .join(", ");
}

function outagePart(outages: readonly Entry[], total: number): Part {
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

function sitePart(site: string, entries: readonly Entry[], dropped: Counts, room: Room): Part {
  const ofKind = (kind: AnyChangeKind): Entry[] => entries.filter((entry) => entry.kind === kind);
  const unfolded = new Set(
    KIND_ORDER.flatMap((kind) => {
      const own = ofKind(kind);
      const isFolded = kind !== "changed" && kind !== "sitewide" && own.length + (dropped[kind] ?? 0) > UNFOLDED;
      return isFolded ? own.slice(0, SHOWN_OF_FOLDED) : own;
    }),
  );
  const shown = entries.filter((entry) => unfolded.has(entry)).slice(0, room.pages);
  const rest = KIND_ORDER.filter((kind) => !isOutage({ kind })).flatMap((kind) => {
    const count = ofKind(kind).filter((entry) => !shown.includes(entry)).length + (dropped[kind] ?? 0);
    return count > 0 ? `${withCommas(count)} more ${kind}` : [];
  });
  const lines = [nameOf(site), ...shown.flatMap((entry) => entryLines(entry, room))];
  return { lines: rest.length > 0 ? [...lines, `  and ${rest.join(", ")}`] : lines, listed: countOf(shown) };
}

function editsLeft({ fields, edits, moreEdits }: Entry, room: Room): number {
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
    ...edits.slice(0, room.edits).flat(),
    ...(remarks.length > 0 ? [`(${remarks.join("; ")})`] : []),
  ];
  return [
    [kind === "sitewide" ? `  on ${pages}, such as ` : `  ${kind}${times} `, last.url],
    ...(movedTo === null ? [] : [["    to ", movedTo] satisfies Line]),
    ...details.map((detail) => `    ${detail}`),
  ];
}

function routinePart(routine: readonly Entry[], room: Room): Part {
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
