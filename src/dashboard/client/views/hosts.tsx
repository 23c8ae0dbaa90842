import { useRef, useState } from "preact/hooks";
import type { HostRow } from "../../../index.js";
import type { Query } from "../../routes/query.js";
import { act, href } from "../api.js";
import { useFeed } from "../state/feed.js";
import { useTitle } from "../state/title.js";
import { Badge, Empty, Heading, Loaded, Note, Time } from "../widgets/basics.js";
import { HowToStart } from "../widgets/command.js";
import { type Filter, Filters } from "../widgets/filters.js";
import { type Tell, useOutcome } from "../widgets/outcome.js";
import { Failure } from "../widgets/pages.js";
import { type Column, Pager, Table } from "../widgets/table.js";
import { counted, duration, figure } from "../words.js";

const ROBOTS: Record<HostRow["robots"], string> = {
  unread: "Not read yet",
  found: "Obeyed",
  none: "None",
  private: "Private address",
  ignored: "Ignored",
};
const GAPS: Record<HostRow["gapBy"], string> = { delay: "", "crawl-delay": "Crawl-delay", backoff: "slowed down" };
const FILTERS: Filter[] = [
  { name: "part", label: "Host contains", type: "search" },
  { name: "troubled", label: "With errors", type: "checkbox" },
];

function name({ origin, cause, error, failingSince, retrying }: HostRow) {
  return (
    <>
      <a class="url" href={href("pages", { under: `${origin}/` })}>
        {origin}
      </a>
      <Failure cause={cause} error={error} />
      {failingSince && (
        <Note>
          {error === null ? "All its pages have failed" : "Failing"} since <Time at={failingSince} />.
          {retrying && " The crawl is trying again."}
        </Note>
      )}
    </>
  );
}

function pace({ pausedUntil, gapMs, gapBy }: HostRow) {
  return (
    <>
      {pausedUntil ? <Badge kind="offline">Paused</Badge> : gapMs === 0 ? "No gap" : duration(gapMs)}
      {pausedUntil ? (
        <Note>
          until <Time at={pausedUntil} />
        </Note>
      ) : (
        GAPS[gapBy] && <Note>{GAPS[gapBy]}</Note>
      )}
    </>
  );
}

/** What is typed stays until it has been saved and the row has been read again. From then on the row is right. */
function PriorityForm({ host, tell }: { host: HostRow; tell: Tell }) {
  const { origin, priority } = host;
  const [draft, setDraft] = useState<{ text: string; savedOver?: HostRow } | null>(null);
  const latest = useRef(host);
  latest.current = host;
  const text = draft && (draft.savedOver ?? host) === host ? draft.text : String(priority);
  const submit = async (): Promise<void> => {
    const saved = act("priority", { origin, priority: text });
    if (await tell(saved.then(() => `${new URL(origin).hostname} now has priority ${text}.`)))
      setDraft((now) => (now?.text === text ? { text, savedOver: latest.current } : now));
  };
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    void submit();
  };
  return (
    <form class="inline" onSubmit={onSubmit}>
      <input
        type="number"
        step={1}
        required
        value={text}
        class={text === String(priority) ? undefined : "unsaved"}
        aria-label={`Priority of ${origin}`}
        onInput={({ currentTarget }) => setDraft({ text: currentTarget.value })}
      />
      <button aria-label={`Set the priority of ${origin}`}>Set</button>
    </form>
  );
}

function requeue(tell: Tell, origin?: string): void {
  const told = ({ requeued }: { requeued: number }): string =>
    requeued === 0 && origin ? `${origin} will be tried again.` : `${counted(requeued, "failed page")} made due now.`;
  void tell(act("requeue", { origin }).then(told));
}

function columnsFor(tell: Tell): Column<HostRow>[] {
  const failures = ({ failed, error, origin }: HostRow) => (
    <span class="inline">
      {(failed > 0 || error !== null) && (
        <button aria-label={`Requeue the failures of ${origin}`} onClick={() => requeue(tell, origin)}>
          {failed > 0 ? "Requeue" : "Retry"}
        </button>
      )}
      {failed === 0 ? (
        <span class="count">0</span>
      ) : (
        <a class="count bad" href={href("pages", { stage: "failed", under: `${origin}/` })}>
          {figure(failed)}
        </a>
      )}
    </span>
  );
  return [
    ["Host", name, "wide"],
    ["Priority", (host) => <PriorityForm host={host} tell={tell} />],
    ["Pace", pace],
    ["robots.txt", ({ robots }) => ROBOTS[robots]],
    ["Crawled", (host) => figure(host.crawled), "figure"],
    ["Queued", (host) => figure(host.queued), "figure"],
    ["Due", (host) => figure(host.due), "figure"],
    ["Failed", failures, "figure"],
  ];
}

/**
 * The new rows in the places of the old, for while the user is at the table: a row that moved would lose the keyboard's
 * focus, or take a click that was meant for another. A newcomer takes the place of one that has left and is not `inUse`.
 */
function inPlaceOf(shown: readonly HostRow[], fresh: readonly HostRow[], inUse: ReadonlySet<number>): HostRow[] {
  const byOrigin = new Map(fresh.map((row) => [row.origin, row]));
  const newcomers = fresh.filter(({ origin }) => !shown.some((row) => row.origin === origin));
  const rows = shown.flatMap((row, n) => byOrigin.get(row.origin) ?? (inUse.has(n) ? row : (newcomers.shift() ?? [])));
  return [...rows, ...newcomers];
}

function HostTable({ fresh, tell }: { fresh: readonly HostRow[]; tell: Tell }) {
  const box = useRef<HTMLDivElement>(null);
  const shown = useRef(fresh);
  const used = box.current?.querySelectorAll<HTMLTableRowElement>("tbody tr:is(:hover, :focus-within)") ?? [];
  const inUse = new Set(Array.from(used, (row) => row.sectionRowIndex));
  shown.current = inUse.size > 0 ? inPlaceOf(shown.current, fresh, inUse) : fresh;
  return (
    <div class="card flush hosts" ref={box}>
      <Table rows={shown.current} columns={columnsFor(tell)} keyOf={({ origin }) => origin} />
    </div>
  );
}

export function HostsView({ query }: { query: Query }) {
  useTitle(query.part, "Hosts");
  const feed = useFeed("hosts", query, "clock");
  const [outcome, tell] = useOutcome();
  const none =
    query.part || query.troubled || query.offset ? (
      <Empty title="No host matches">Try a wider filter.</Empty>
    ) : (
      <Empty title="No hosts yet">
        <HowToStart />
      </Empty>
    );
  return (
    <>
      <Heading title="Hosts">
        <button onClick={() => requeue(tell)}>Requeue all failures</button>
      </Heading>
      <Filters view="hosts" query={query} fields={FILTERS} />
      <Loaded feed={feed}>
        {({ value }) =>
          value && (
            <>
              {value.rows.length === 0 ? none : <HostTable fresh={value.rows} tell={tell} />}
              <Pager
                view="hosts"
                query={query}
                by="offset"
                next={value.more && Number(query.offset ?? 0) + value.rows.length}
              />
            </>
          )
        }
      </Loaded>
      {outcome}
    </>
  );
}
