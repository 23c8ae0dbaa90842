import { useRef } from "preact/hooks";
import type { AnyChange } from "../../../../index.js";
import { groupBy } from "../../../../model/group-by.js";
import type { Query, Rows } from "../../../routes/query.js";
import { href } from "../../api.js";
import { useFeed } from "../../state/feed.js";
import { useKept } from "../../state/place.js";
import { useTitle } from "../../state/title.js";
import { Card, Empty, Loaded } from "../../widgets/basics.js";
import { type Filter, Filters } from "../../widgets/filters.js";
import { Pager } from "../../widgets/table.js";
import { withoutScheme } from "../../words.js";
import { KINDS, Timeline } from "./timeline.js";

const PERIODS = { "": "Any time", "1d": "Last day", "7d": "Last week", "30d": "Last 30 days" };
const MOST_SHOWN = 500;

type List = Rows<AnyChange>;

/** The latest page of the list, with the older rows that are on the screen. Null if the two do not meet. */
function joined(shown: List, fresh: List): List | null {
  const oldest = fresh.rows.at(-1)?.id ?? 0;
  if (!fresh.more) return fresh;
  const at = shown.rows.findIndex(({ id }) => id === oldest);
  if (at < 0) return null;
  const rows = [...fresh.rows, ...shown.rows.slice(at + 1)];
  return rows.length > MOST_SHOWN ? null : { rows, more: shown.more };
}

/** New changes come in at the top. They wait for a click if they would push out what is being read, or move a rule that is in use. */
function ChangeList({ fresh, query }: { fresh: List; query: Query }) {
  const box = useRef<HTMLDivElement>(null);
  const [kept, keep] = useKept("shown", { list: fresh });
  // On the way back, the list has not been drawn yet and must be as it was left.
  const isReading = !box.current || scrollY > 0;
  const wouldMove = fresh.rows[0]?.id !== kept.list.rows[0]?.id && box.current?.querySelector(".rule:focus-within");
  const next = wouldMove ? null : (joined(kept.list, fresh) ?? (isReading ? null : fresh));
  const { rows, more } = (kept.list = next ?? kept.list);
  const showLatest = (): void => {
    keep({ list: fresh });
    scrollTo(0, 0);
  };
  const days = groupBy(rows, ({ at }) => new Date(at).toLocaleDateString(undefined, { dateStyle: "full" }));
  return (
    <div class="live" ref={box}>
      {!next && (
        <button class="newer" onClick={showLatest}>
          There are newer changes. Show them
        </button>
      )}
      {Array.from(days, ([day, changes], n) => (
        <Card key={day} title={day}>
          <Timeline changes={changes} opensDiffs={n === 0} />
        </Card>
      ))}
      <Pager view="changes" query={query} by="before" next={more && rows.at(-1)?.id} />
    </div>
  );
}

function NoChanges({ query: { baseline, ...filters } }: { query: Query }) {
  if (Object.keys(filters).length > 0) return <Empty title="No change matches">Try a wider filter.</Empty>;
  return (
    <Empty title="Nothing has changed yet">
      What a recrawl finds to be new, changed or gone is listed here.{" "}
      {!baseline && <a href={href("changes", { baseline: "on" })}>Show the first pass.</a>}
    </Empty>
  );
}

export function ChangesView({ query }: { query: Query }) {
  const site = withoutScheme(query.origin ?? "");
  useTitle(query.part, site, "Changes");
  const feed = useFeed("changes", { ...query, kind: query.kind ?? "any" });
  const fields: Filter[] = [
    { name: "part", label: "URL contains", type: "search" },
    { name: "kind", label: "Kind", options: { "": "All kinds", ...KINDS } },
    { name: "since", label: "Since", options: PERIODS },
    { name: "baseline", label: "First pass too", type: "checkbox" },
    { name: "origin", label: `On ${site}`, type: "chip" },
    { name: "after", label: "Since your last look", type: "chip" },
  ];
  return (
    <>
      <h1>Changes</h1>
      <Filters view="changes" query={query} fields={fields} />
      <Loaded feed={feed}>
        {(fresh) =>
          fresh.rows.length === 0 ? <NoChanges query={query} /> : <ChangeList fresh={fresh} query={query} />
        }
      </Loaded>
    </>
  );
}
