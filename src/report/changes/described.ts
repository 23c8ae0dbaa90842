import { isSiteKind } from "../../model/page.js";
import { signedLines } from "../../policy/change/set-aside.js";
import type { StoredChange } from "../../store/history.js";
import type { StoredPage } from "../../store/pages.js";
import type { Column } from "../columns.js";
import { asThen } from "../page-view.js";
import type { Recorder } from "../records.js";
import type { Source } from "../source.js";
import { pagesAt } from "../stored-pages.js";
import { isoOf } from "../time.js";
import { type AnyChange, isAway } from "./change.js";
import { ownDiff } from "./differences.js";
import type { Filters } from "./filters.js";
import { type Reader, sectionChanges } from "./section-changes.js";
import type { Trial } from "./trial.js";

/** Which changes are to be told, and what beside each. */
interface Wanted {
  columns: readonly Column[];
  diff: boolean;
  sections: boolean;
  reader: Reader;
  filters: Filters;
  trial: Trial;
}

/** The rows for those of these changes that pass the filters, each with what is wanted of its versions. */
export async function* described(
  { store }: Source,
  changes: readonly StoredChange[],
  recorder: Recorder,
  wanted: Wanted,
): AsyncGenerator<AnyChange> {
  const { columns, diff, sections, reader, filters, trial } = wanted;
  const compares = ({ kind }: StoredChange): boolean =>
    diff || filters.readsVersions || (!trial.isEmpty && kind === "changed");
  const needsPage = (change: StoredChange): boolean => compares(change) || sections || columns.length > 0;
  const bodies = changes.some(compares) || sections || recorder.needsBodies;
  const at = (key: "version" | "formerVersion", isNeeded: typeof compares): AsyncGenerator<StoredPage, void> => {
    const keys = changes
      .filter((change) => change.version > 0 && isNeeded(change))
      .map((change) => ({ pageId: change.pageId, number: change[key], isLatest: key === "formerVersion" }));
    return pagesAt(store, keys, bodies);
  };
  const [afters, befores] = [at("version", needsPage), at("formerVersion", compares)];
  for (const change of changes) {
    const { id, url, kind, baseline } = change;
    const row: AnyChange = { id, url, kind, at: isoOf(change.at), baseline };
    if (isSiteKind(kind)) {
      const { counted, noise } = await ownLines(change, wanted);
      if (noise.length > 0 && counted.length === 0) continue;
      if (!filters.passesAlone(change, counted)) continue;
      yield { ...row, ...ofSite(change, wanted), ...(diff && noise.length > 0 && { noise }), url };
      continue;
    }
    if (change.version === 0) {
      if (filters.passesAlone(change, [])) yield { ...row, ...withoutRecord(change, wanted), url };
      continue;
    }
    const after = needsPage(change) ? await nextOf(afters, change) : undefined;
    const before = compares(change) ? await nextOf(befores, change) : undefined;
    const compared = after && before && trial.compare({ change, before, after });
    if (compared === null || !(compared ? filters.passes(compared) : filters.passesAlone(change, []))) continue;
    const content = after && sections ? await recorder.contentOf(after) : null;
    if (after && columns.length > 0) {
      const record: Record<string, unknown> = { ...(await recorder.recordOf(asAfter(after, change), content)) };
      for (const name of columns) Object.assign(row, { [name]: record[name] });
    }
    if (diff && compared) Object.assign(row, compared.differences);
    if (sections) Object.assign(row, await sectionChanges(change, content, { store, recorder, reader }));
    yield row;
  }
}

/** The lines of a site's change that count, and with their signs those that a tried rule quiets. */
async function ownLines(change: StoredChange, { trial }: Wanted): Promise<{ counted: string[]; noise: string[] }> {
  const { removed = [], added = [] } = change.detail.lines ?? {};
  const lines = signedLines({ removed, added });
  const isQuiet = trial.isEmpty || lines.length === 0 ? () => false : await trial.quietedIn(change);
  return {
    counted: [...removed, ...added].filter((line) => !isQuiet(line)),
    noise: lines.filter((line) => isQuiet(line.slice(1))),
  };
}

/**
 * If a page has been forgotten since its change was read, the next one belongs to another change. No page is given
 * then.
 */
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
  if (!isAway({ kind })) return asThen(page);
  const state = kind === "gone" ? "missing" : "redirect";
  const status = page.state === state ? page.status : kind === "gone" ? 404 : 301;
  return {
    ...asThen(page),
    responseMs: null,
    state,
    status,
    redirectTo: movedTo,
    error: null,
    lastCrawledAt: at,
    lastChangedAt: at,
  };
}
