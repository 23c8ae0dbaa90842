import { UsageError } from "../../model/errors.js";
import { type AnyChangeKind, CHANGE_KINDS, isSiteKind, SITE_CHANGE_KINDS } from "../../model/page.js";
import type { StoredChange } from "../../store/history.js";
import type { StoredPage } from "../../store/pages.js";
import { batchesOf } from "../../store/paging.js";
import { checkColumns, type Column, withFields } from "../columns.js";
import { knownFields } from "../field-names.js";
import { asThen } from "../page-view.js";
import { pagesAt, Recorder } from "../records.js";
import { checkCount, checkTime, isoOf, type Source } from "../source.js";
import type { AnyChange, ChangeOptions } from "./change.js";
import { differences, ownDiff } from "./differences.js";
import { type Reader, sectionChanges } from "./section-changes.js";

const CHANGES_PER_READ = 500;

export function checkCursor(name: string): string {
  if (/^[\p{L}\p{N}][\p{L}\p{N}_.:@/ -]{0,99}$/u.test(name)) return name;
  throw new UsageError(`--cursor takes a name of letters, digits and dashes, not "${name}".`);
}

function checkKinds(typed: ChangeOptions["kind"] = []): AnyChangeKind[] | undefined {
  const all = [...CHANGE_KINDS, ...SITE_CHANGE_KINDS];
  const kinds = [typed]
    .flat()
    .flatMap((list) => list.split(","))
    .map((name) => {
      const kind = all.find((known) => known === name.trim().toLowerCase());
      if (!kind) throw new UsageError(`--kind takes ${all.join(", ")}, not "${name}".`);
      return kind;
    });
  return kinds.length > 0 ? kinds : undefined;
}

/** Changes that are made meanwhile are left for the next call. */
export async function* changeRows(source: Source, options: ChangeOptions): AsyncGenerator<AnyChange> {
  const { history } = source.store;
  const { cursor, baseline, urlPart } = options;
  let left = checkCount("--limit", options.limit) ?? Number.POSITIVE_INFINITY;
  const since = checkTime("--since", options.since, source.now);
  const minor = options.allPages ?? source.settings.allPages;
  const filter = { since, kinds: checkKinds(options.kind), baseline, minor, urlPart, cursor };
  const columns = withFields(checkColumns(options.columns ?? []), await knownFields(source), false);
  const from = cursor === undefined ? 0 : ((await history.cursor(cursor)) ?? 0);
  const end = options.before ?? (await history.lastChangeId()) + 1;
  const newestFirst = cursor === undefined && Number.isFinite(left);
  const next = (id: number): Promise<StoredChange[]> => {
    const range = newestFirst ? { afterId: 0, beforeId: id } : { afterId: id, beforeId: end };
    return history.changes({ ...filter, ...range, newestFirst, limit: Math.min(left, CHANGES_PER_READ) });
  };
  const wanted = {
    columns,
    diff: options.diff === true,
    sections: options.sections === true,
    reader: { cursor, minor },
  };
  const recorder = new Recorder(source, columns);
  let lastId = from;
  for await (const changes of batchesOf(next, newestFirst ? end : from)) {
    const isLast = changes.length < Math.min(left, CHANGES_PER_READ);
    left -= changes.length;
    yield* described(source, changes, recorder, wanted);
    lastId = changes.at(-1)?.id ?? lastId;
    // Asking again would only pass over the same rows that the filter has refused.
    if (isLast) break;
  }
  if (cursor !== undefined && !options.peek) await history.advance(cursor, lastId);
}

/** What is to be told beside a change itself. */
interface Wanted {
  columns: readonly Column[];
  diff: boolean;
  sections: boolean;
  reader: Reader;
}

async function* described(
  { store }: Source,
  changes: readonly StoredChange[],
  recorder: Recorder,
  wanted: Wanted,
): AsyncGenerator<AnyChange> {
  const { columns, diff, sections, reader } = wanted;
  const needsPage = diff || sections;
  const at = (key: "version" | "formerVersion"): AsyncGenerator<StoredPage, void> => {
    const keys = changes
      .filter(({ version }) => version > 0)
      .map((change) => ({ pageId: change.pageId, number: change[key], isLatest: key === "formerVersion" }));
    return pagesAt(store, keys, needsPage || recorder.needsBodies);
  };
  const [afters, befores] = [at("version"), at("formerVersion")];
  for (const change of changes) {
    const { id, url, kind, baseline } = change;
    const row: AnyChange = { id, url, kind, at: isoOf(change.at), baseline };
    if (isSiteKind(kind)) {
      yield { ...row, ...ofSite(change, wanted), url };
      continue;
    }
    if (change.version === 0) {
      yield { ...row, ...withoutRecord(change, wanted), url };
      continue;
    }
    const after = needsPage || columns.length > 0 ? await nextOf(afters, change) : undefined;
    const before = diff ? await nextOf(befores, change) : undefined;
    const content = after && sections ? await recorder.contentOf(after) : null;
    if (after && columns.length > 0) {
      const record: Record<string, unknown> = { ...(await recorder.recordOf(asAfter(after, change), content)) };
      for (const name of columns) Object.assign(row, { [name]: record[name] });
    }
    if (diff && after && before) Object.assign(row, differences(change, before, after, recorder.extractions.for(url)));
    if (sections) Object.assign(row, await sectionChanges(change, content, { store, recorder, reader }));
    yield row;
  }
}

/** If a page has been forgotten since its change was read, the pages are out of step, and none is better than another's. */
async function nextOf(
  pages: AsyncGenerator<StoredPage, void>,
  { pageId }: StoredChange,
): Promise<StoredPage | undefined> {
  const { value } = await pages.next();
  return value?.id === pageId ? value : undefined;
}

/** All that can be said of a page that was forgotten, or has handed its record over. */
function withoutRecord({ kind, movedTo }: StoredChange, { columns, diff, sections }: Wanted): Partial<AnyChange> {
  const known: Record<string, unknown> = { state: kind === "moved" ? "redirect" : "missing", redirectTo: movedTo };
  const record = Object.fromEntries(columns.map((name) => [name, known[name] ?? null]));
  const differences = diff && { diff: null, fieldsBefore: null, fieldsAfter: null };
  return { ...record, ...differences, ...(sections && { upserted: [], deleted: null }) };
}

function ofSite(change: StoredChange, { columns, diff, sections }: Wanted): Partial<AnyChange> {
  const { pages, outage } = change.detail;
  return {
    ...Object.fromEntries(columns.map((name) => [name, null])),
    ...(diff && { diff: ownDiff(change), fieldsBefore: null, fieldsAfter: null }),
    ...(sections && { upserted: [], deleted: [] }),
    ...(pages !== undefined && { pages }),
    ...(outage && { scope: outage.scope, cause: outage.cause, error: outage.error, failingSince: isoOf(outage.since) }),
  };
}

/** A page as a change left it. */
export function asAfter(page: StoredPage, { kind, at, movedTo }: StoredChange): StoredPage {
  if (kind !== "gone" && kind !== "moved") return asThen(page);
  const state = kind === "gone" ? "missing" : "redirect";
  const status = page.state === state ? page.status : kind === "gone" ? 404 : 301;
  return { ...page, state, status, redirectTo: movedTo, error: null, lastCrawledAt: at, lastChangedAt: at };
}
