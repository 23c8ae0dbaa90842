import { UsageError } from "../../model/errors.js";
import { ALL_KINDS, type AnyChangeKind } from "../../model/page.js";
import { splitUrl } from "../../parse/url.js";
import type { StoredChange } from "../../store/history.js";
import { batchesOf } from "../../store/paging.js";
import { checkColumns, withFields } from "../columns.js";
import { knownFields } from "../field-names.js";
import { checkCount, checkUrl } from "../input.js";
import { Recorder } from "../records.js";
import type { Source } from "../source.js";
import { checkTime } from "../time.js";
import type { AnyChange, ChangeOptions } from "./change.js";
import { described } from "./described.js";
import { Filters } from "./filters.js";
import { Trial } from "./trial.js";

const CHANGES_PER_READ = 500;

export function checkCursor(name: string): string {
  if (/^[\p{L}\p{N}][\p{L}\p{N}_.:@/ -]{0,99}$/u.test(name)) return name;
  throw new UsageError(`--cursor takes a name of letters, digits and dashes, not "${name}".`);
}

function checkKinds(typed: ChangeOptions["kind"] = []): AnyChangeKind[] | undefined {
  const kinds = [typed]
    .flat()
    .flatMap((list) => list.split(","))
    .map((name) => {
      const kind = ALL_KINDS.find((known) => known === name.trim().toLowerCase());
      if (!kind) throw new UsageError(`--kind takes ${ALL_KINDS.join(", ")}, not "${name}".`);
      return kind;
    });
  return kinds.length > 0 ? kinds : undefined;
}

/** Changes that are made meanwhile are left for the next call. */
export async function* changeRows(source: Source, options: ChangeOptions): AsyncGenerator<AnyChange> {
  const { history } = source.store;
  const { cursor, baseline, urlPart, after = 0 } = options;
  const origin = options.origin === undefined ? undefined : splitUrl(checkUrl(options.origin)).origin;
  let left = checkCount("--limit", options.limit) ?? Number.POSITIVE_INFINITY;
  const since = checkTime("--since", options.since, source.now);
  const minor = options.allPages ?? source.settings.allPages;
  const { dropParams } = source.settings;
  const filter = { since, kinds: checkKinds(options.kind), baseline, minor, origin, urlPart, dropParams, cursor };
  const fields = await knownFields(source);
  const columns = withFields(checkColumns(options.columns ?? []), fields, false);
  const [filters, trial] = [new Filters(options, fields), new Trial(source, options)];
  const from = Math.max(after, cursor === undefined ? 0 : ((await history.cursor(cursor)) ?? 0));
  const end = options.before ?? (await history.lastChangeId()) + 1;
  const newestFirst = cursor === undefined && Number.isFinite(left);
  const readSize = (): number =>
    filters.isEmpty && trial.isEmpty ? Math.min(left, CHANGES_PER_READ) : CHANGES_PER_READ;
  const next = (id: number): Promise<StoredChange[]> => {
    const range = newestFirst ? { afterId: from, beforeId: id } : { afterId: id, beforeId: end };
    return history.changes({ ...filter, ...range, newestFirst, limit: readSize() });
  };
  const wanted = {
    columns,
    diff: options.diff === true,
    sections: options.sections === true,
    reader: { cursor, minor },
    filters,
    trial,
  };
  const recorder = new Recorder(source, columns);
  // The last change that was given, or that a filter has dropped.
  let lastId = from;
  for await (const changes of batchesOf(next, newestFirst ? end : from)) {
    const isLast = changes.length < readSize();
    const admitted = changes.filter((change) => filters.admits(change));
    for await (const row of described(source, admitted, recorder, wanted)) {
      yield row;
      lastId = row.id;
      if (--left === 0) break;
    }
    if (left === 0) break;
    lastId = changes.at(-1)?.id ?? lastId;
    // Asking again would only pass over the same rows that the query has refused.
    if (isLast) break;
  }
  const { warnings } = trial;
  if (warnings.length > 0 && !options.onWarning) throw new UsageError(warnings.join("; "));
  for (const warning of warnings) options.onWarning?.(warning);
  if (cursor !== undefined && !options.peek) await history.advance(cursor, lastId);
}
