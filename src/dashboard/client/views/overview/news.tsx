import type { RefObject } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { News, SiteNews } from "../../../../index.js";
import type { Query } from "../../../routes/query.js";
import { act, href } from "../../api.js";
import { useActivity } from "../../state/activity.js";
import { useFeed } from "../../state/feed.js";
import { badgeClass, Loaded, Note, type Tab, Tabs, Time } from "../../widgets/basics.js";
import { useOutcome } from "../../widgets/outcome.js";
import { type Column, Table } from "../../widgets/table.js";
import { counted, figure, plain, withoutScheme } from "../../words.js";
import { KINDS, Timeline } from "../changes/timeline.js";

const PERIODS: Readonly<Record<string, string>> = { "1d": "Last day", "7d": "Last week" };
/** What is shown to someone who has never looked. */
const FIRST_PERIOD = "7d";

function isInSight(element: HTMLElement | null): boolean {
  const box = element?.getBoundingClientRect();
  return box !== undefined && box.top < innerHeight && box.bottom > 0;
}

/**
 * Notes that the changes up to this one have been seen: at once when the view opens, and those that come later only
 * if someone is at the screen. The `card` that tells of them must be in sight. Gives the error if that cannot be stored.
 */
function useLook(changeId: number | undefined, card: RefObject<HTMLElement | null>): Error | null {
  const [first, setFirst] = useState<number>();
  const [error, setError] = useState<Error | null>(null);
  useEffect(() => {
    if (changeId === undefined) return undefined;
    const done = new AbortController();
    const see = (): void => {
      if (document.hidden || !isInSight(card.current)) return;
      done.abort();
      setFirst(first ?? changeId);
      act("look", { changeId: String(changeId) }).then(() => setError(null), setError);
    };
    for (const name of ["pointermove", "pointerdown", "keydown", "scroll", "wheel", "visibilitychange"])
      document.addEventListener(name, see, { signal: done.signal, passive: true });
    if (first === undefined) see();
    return () => done.abort();
  }, [changeId]);
  return error;
}

function columnsFor(range: Query): Column<SiteNews>[] {
  const site = ({ origin, name }: SiteNews) => (
    <>
      <a class="title" href={href("changes", { ...range, origin })}>
        {plain(name)}
      </a>
      {name !== withoutScheme(origin) && <span class="url faint">{origin}</span>}
    </>
  );
  const kinds = ({ origin, counts }: SiteNews) => (
    <span class="legend">
      {Object.keys(KINDS).flatMap((kind) => {
        const changes = (counts as Record<string, number | undefined>)[kind];
        const target = href("changes", { ...range, origin, kind });
        return changes === undefined ? (
          []
        ) : (
          <a key={kind} class={badgeClass(kind)} href={target}>{`${figure(changes)} ${kind}`}</a>
        );
      })}
    </span>
  );
  const pages = ({ latest }: SiteNews) =>
    latest.map(({ id, url, title }) => (
      <a key={id} class="url" href={href("page", { url })} title={url}>
        {plain(title ?? url)}
      </a>
    ));
  return [
    ["Site", site, "half"],
    ["Changes", kinds, "half"],
    ["Latest", pages, "wide"],
  ];
}

function Happened({ news, range }: { news: News; range: Query }) {
  const { sites, sitewide, up } = news;
  const more = (shown: number, total: number, noun: string, kind?: string) =>
    total > shown && <a href={href("changes", { ...range, kind })}>and {counted(total - shown, noun)}</a>;
  if (sites.total + sitewide.total + up.total === 0) return <p class="faint">Nothing has changed.</p>;
  return (
    <>
      {up.total + sitewide.total > 0 && <Timeline changes={[...up.rows, ...sitewide.rows]} isDated />}
      {more(up.rows.length, up.total, "other return", "up")}
      {more(sitewide.rows.length, sitewide.total, "other sitewide change", "sitewide")}
      {sites.total > 0 && <Table rows={sites.rows} columns={columnsFor(range)} keyOf={({ origin }) => origin} />}
      {more(sites.rows.length, sites.total, "other site")}
    </>
  );
}

/** What has changed since the last look, or in a period that the user has picked. */
export function NewsCard({ period }: { period: string | undefined }) {
  const { lastLook } = useActivity();
  const picked = period && Object.hasOwn(PERIODS, period) ? period : undefined;
  const since = picked ?? (lastLook ? undefined : FIRST_PERIOD);
  const range = since ? { since } : { after: String(lastLook?.changeId) };
  const feed = useFeed("news", range);
  const news = feed.answer?.value;
  const card = useRef<HTMLElement>(null);
  // A period may leave out some of what came since the last look.
  const lookError = useLook(picked ? undefined : news?.lastChangeId, card);
  const [outcome, tell] = useOutcome();

  const tabs = Object.entries(PERIODS).map(
    ([each, name]): Tab => [name, href("overview", { period: each }), each === since],
  );
  if (lastLook) tabs.unshift(["Last look", href("overview"), !since]);
  const hasNews = news && news.changes + news.sitewide.total + news.up.total > 0;
  const dismiss = (): void => {
    const seen = act("look", { changeId: String(news?.lastChangeId), dismiss: "1" });
    void tell(seen.then(() => "Marked as seen. They stay listed under Changes."));
  };
  return (
    <section class="card news" ref={card}>
      <div class="heading">
        <h2>
          {since ? `In the ${PERIODS[since]?.toLowerCase()}` : "Since your last look"}
          <span class="faint">
            {!since && (
              <>
                {" "}
                · <Time at={lastLook?.at} />
              </>
            )}
            {news &&
              news.changes > 0 &&
              ` · ${counted(news.changes, "change")} on ${counted(news.sites.total, "site")}`}
          </span>
        </h2>
        <div class="legend">
          {hasNews && !picked && <button onClick={dismiss}>Mark as seen</button>}
          <Tabs label="Period" items={tabs} />
        </div>
      </div>
      <Loaded feed={feed}>{({ value }) => value && <Happened news={value} range={range} />}</Loaded>
      {lookError && <Note>This look cannot be remembered: {lookError.message}</Note>}
      {outcome}
    </section>
  );
}
