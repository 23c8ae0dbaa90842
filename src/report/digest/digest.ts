import { ALL_KINDS, isSiteKind } from "../../model/page.js";
import type { AnyChange, ChangeOptions } from "../changes/change.js";
import { changeRows, checkCursor } from "../changes/changes.js";
import type { Source } from "../source.js";
import { type Entry, entryOf } from "./entry.js";
import { type Digest, layOut, type Medium, PLAIN } from "./layout.js";
import { Past } from "./past.js";
import { Shortlist } from "./shortlist.js";
import { SiteNames } from "./site-names.js";

export type DigestOptions = Omit<ChangeOptions, "diff" | "sections" | "columns">;

/** The digest of all kinds and no baseline, unless the options say otherwise. A cursor advances once it is written. */
export async function digestFor(source: Source, options: DigestOptions): Promise<Digest> {
  const { cursor, peek, baseline = false } = options;
  if (cursor !== undefined) checkCursor(cursor);
  const kind = options.kind?.length ? options.kind : ALL_KINDS;
  const query = { ...options, kind, baseline };
  const digest = await digestOf(source, changeRows(source, { ...query, peek: true }), query);
  if (cursor === undefined || peek) return digest;
  if (digest.lastId !== null) await source.store.history.advance(cursor, digest.lastId);
  // If nothing else is left for it, this takes the cursor past what the filters dropped.
  await changeRows(source, { ...query, onWarning: () => undefined }).next();
  return digest;
}

/** Tells a person of `changes`, which `options` chose. They need no diffs: those that are shown are read here. */
export async function digestOf(
  source: Source,
  changes: AsyncIterable<AnyChange> | Iterable<AnyChange>,
  options: DigestOptions,
  medium: Medium = PLAIN,
): Promise<Digest> {
  const past = await Past.of(source);
  const shortlist = new Shortlist(new SiteNames(source.store.seeds), past);
  const kinds = new Set<string>();
  let since: string | null = null;
  let lastId: number | null = null;
  for await (const { diff: _diff, fieldsBefore: _before, fieldsAfter: _after, noise: _noise, ...change } of changes) {
    kinds.add(change.kind);
    if (since === null || change.at < since) since = change.at;
    lastId = Math.max(lastId ?? 0, change.id);
    await shortlist.add(change);
  }
  const entries: Entry[] = [];
  for (const subject of shortlist.subjects()) entries.push(await entryOf(subject, past, options));
  const command = [
    `crawlite changes --diff --since ${since?.slice(0, 19)}Z`,
    !options.baseline && "--no-baseline",
    (options.allPages ?? source.settings.allPages) && "--all-pages",
    [...kinds].some(isSiteKind) && `--kind ${[...kinds].join()}`,
  ];
  const { total, dropped } = shortlist;
  return layOut({ total, lastId, dropped, entries, command: command.filter(Boolean).join(" ") }, medium);
}
