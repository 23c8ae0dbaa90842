import { counted, withCommas } from "../../parse/units.js";
import { isOutage } from "../changes/change.js";
import { printableLine } from "../output/printable.js";
import { type Entry, MOST_EDITS_SHOWN } from "./entry.js";
import { cut } from "./excerpt.js";
import { inOrder } from "./order.js";
import {
  briefLine,
  bySite,
  countOf,
  editsLeft,
  type Line,
  nameOf,
  outagePart,
  type Room,
  ROUTINE_SITES_NAMED,
  routinePart,
  sitePart,
  sum,
} from "./parts.js";
import type { Counts } from "./shortlist.js";

/** All that a digest can tell, before it is made to fit. */
interface Findings {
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

const ROOMS = [
  { pages: 10, edits: MOST_EDITS_SHOWN },
  { pages: 5, edits: 4 },
  { pages: 3, edits: 3 },
  { pages: 1, edits: 2 },
  { pages: 1, edits: 2, inFull: 5 },
] as const;
const LEAST_ROOM = { pages: 1, edits: 2, inFull: 2 };
/** Fewer sites have more pages each. */
const SHARED_PAGES = 40;
const URL_CHARS = 300;

/**
 * To fit the medium, it drops detail first. Only then does it drop sites, starting with those whose changes are most
 * usual.
 */
export function layOut(findings: Findings, medium: Medium): Digest {
  const { total, lastId, entries, dropped, command } = findings;
  if (total === 0) return { summary: "No changes", text: "", changes: 0, omitted: 0, lastId };
  const sorted = inOrder(entries);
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
    const inFull = shown.slice(0, room.inFull);
    const parts = [
      outagePart(outages.slice(0, room.sites), outagesOf("down") + outagesOf("up")),
      ...inFull.map(([site, own]) => sitePart(site, own, dropped.get(site) ?? {}, room)),
      { lines: shown.slice(inFull.length).flatMap(([, [first]]) => (first ? briefLine(first) : [])), listed: 0 },
      {
        lines: sites.size > shown.length ? [`And ${counted(sites.size - shown.length, "more site")}.`] : [],
        listed: 0,
      },
      routinePart(routine, room),
    ];
    const omitted = total - sum(parts.map(({ listed }) => listed));
    const isCut = inFull.some(([, own]) => own.some((entry) => editsLeft(entry, room) > 0));
    const end =
      omitted > 0 ? `Not shown: ${withCommas(omitted)} of ${counted(total, "change")}. To see all:` : "In full:";
    const blocks = [[summary], ...parts.map(({ lines }) => lines), omitted > 0 || isCut ? [end, `  ${command}`] : []];
    const rendered = blocks
      .filter((lines) => lines.length > 0)
      .map((lines) => lines.map((line) => render(line, medium)));
    return {
      summary,
      text: `${rendered.map((lines) => lines.join("\n")).join("\n\n")}\n`,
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
  let [low, high] = [0, most + 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (medium.fits(write({ ...LEAST_ROOM, sites: middle }).text)) low = middle;
    else high = middle;
  }
  return write({ ...LEAST_ROOM, sites: low });
}

function render(line: Line, medium: Medium): string {
  const [text, url] = typeof line === "string" ? [line] : line;
  const shown = medium.text(printableLine(text));
  if (url === undefined) return shown;
  // Part of a URL must not be offered as a link.
  return shown + (url.length > URL_CHARS ? medium.text(printableLine(cut(url, 80))) : medium.link(printableLine(url)));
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
