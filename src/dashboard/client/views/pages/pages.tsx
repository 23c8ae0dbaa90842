import type { UrlRow, Why } from "../../../../index.js";
import type { Query, Rows } from "../../../routes/query.js";
import { href } from "../../api.js";
import { useFeed } from "../../state/feed.js";
import { useTitle } from "../../state/title.js";
import { Badge, Card, Empty, Loaded, Note, type Parent, Time } from "../../widgets/basics.js";
import { HowToStart } from "../../widgets/command.js";
import { type Filter, Filters } from "../../widgets/filters.js";
import { Failure, PageLink, RoleBadge, Titled } from "../../widgets/pages.js";
import { type Column, Pager, Table } from "../../widgets/table.js";
import { CAUSES, ROLES, SKIP_REASONS } from "../../words.js";
import { PagesHeading } from "./heading.js";
import { Explanation } from "./why.js";

const STAGES: Readonly<Record<string, string>> = {
  "": "All crawled",
  ok: "OK",
  redirect: "Redirects",
  missing: "Missing",
  failed: "Failed",
  due: "Due",
  queued: "Queued",
  skipped: "Skipped",
  any: "All known",
};
/** With a scheme, or a host and then a path. A bare word is far more often a part of a URL than a host. */
const LOOKS_LIKE_URL = /^\W*(?:https?:\/\/|(?:[\p{L}\d-]+\.)+[\p{L}\d-]+(?::\d+)?\/)/iu;

function fieldsFor({ status, under, folder }: Query): Filter[] {
  const at = (...stages: string[]) => ({ appliesTo: ({ stage = "" }: Query) => stages.includes(stage) });
  return [
    { name: "part", label: "Part of a URL or title, or a whole URL", type: "search" },
    { name: "stage", label: "State", options: STAGES },
    { name: "role", label: "Role", options: { "": "Any role", ...ROLES }, ...at("", "crawled", "ok") },
    { name: "cause", label: "Cause", options: { "": "Any cause", ...CAUSES }, ...at("failed") },
    { name: "reason", label: "Reason", options: { "": "Any reason", ...SKIP_REASONS }, ...at("skipped") },
    { name: "status", label: status === "none" ? "No answer" : `Status ${status}`, type: "chip" },
    { name: "under", label: `Under ${under}`, type: "chip" },
    { name: "folder", label: `Directly in ${folder}`, type: "chip" },
  ];
}

function state({ skip, state, status, role, cause, error }: UrlRow) {
  return (
    <>
      <Badge kind={skip ?? state ?? "queued"}>{skip ?? [state ?? "queued", status].join(" ").trim()}</Badge>{" "}
      <RoleBadge role={role} />
      {!skip && cause && <Failure cause={cause} error={error} />}
    </>
  );
}

const COLUMNS: Column<UrlRow>[] = [
  ["Page", ({ url, title }) => <Titled url={url} title={title} />, "widest"],
  ["State", state],
  ["Depth", ({ depth }) => depth, "figure"],
  ["Last visit", ({ lastCrawledAt }) => <Time at={lastCrawledAt} />],
];

function UrlTable({ list: { rows, more }, query }: { list: Rows<UrlRow>; query: Query }) {
  return (
    <>
      <div class="card flush">
        <Table rows={rows} columns={COLUMNS} keyOf={({ id }) => id} />
      </div>
      <Pager view="pages" query={query} by="after" next={more && rows.at(-1)?.id} />
    </>
  );
}

/** The URLs that have the text, for when the other filters leave none. */
function Elsewhere({ part, children }: Parent & { part: string }) {
  const query = { part, stage: "any" };
  const list = useFeed("urls", query).answer;
  if (!list?.rows.length) return <>{children}</>;
  return (
    <>
      <Note>No page in that state matches, but these URLs do.</Note>
      <UrlTable list={list} query={query} />
    </>
  );
}

function NoMatch({ part }: { part: string | undefined }) {
  return (
    <Empty title="No URL matches">
      Try a wider filter
      {part && (
        <>
          , or <a href={href("search", { words: part })}>search the text of the pages</a>
        </>
      )}
      .
    </Empty>
  );
}

/** `why` is that of a URL which was pasted. It is told unless the list shows that URL as a page that was crawled. */
function Found({ list, query, why }: { list: Rows<UrlRow>; query: Query; why?: Why | null | undefined }) {
  const { part, stage, after } = query;
  const isTold = why && !(why.stage === "crawled" && list.rows.some(({ url }) => url === why.url));
  const none = !isTold && <NoMatch part={part} />;
  function rows() {
    if (list.rows.length > 0) return <UrlTable list={list} query={query} />;
    return part && stage !== "any" && !after ? <Elsewhere part={part}>{none}</Elsewhere> : none;
  }
  return (
    <>
      {isTold && (
        <Card title={why.stage === "crawled" ? "This URL has been crawled" : "Why this URL was not crawled"}>
          <PageLink url={why.url} />
          <Explanation why={why} />
        </Card>
      )}
      {rows()}
    </>
  );
}

function FoundByUrl({ list, query }: { list: Rows<UrlRow>; query: Query }) {
  const feed = useFeed("why", { url: query.part });
  return <Loaded feed={feed}>{({ why }) => <Found list={list} query={query} why={why} />}</Loaded>;
}

export function PagesView({ query }: { query: Query }) {
  const { part = "", stage = "", under, folder, status } = query;
  useTitle(part, under, folder, status, stage !== "" && STAGES[stage], "Pages");
  const feed = useFeed("urls", query);
  function draw(list: Rows<UrlRow>) {
    if (list.rows.length === 0 && Object.keys(query).length === 0) {
      return (
        <Empty title="No pages yet">
          <HowToStart />
        </Empty>
      );
    }
    return LOOKS_LIKE_URL.test(part) ? <FoundByUrl list={list} query={query} /> : <Found list={list} query={query} />;
  }
  return (
    <>
      <PagesHeading current="pages" />
      <Filters view="pages" query={query} fields={fieldsFor(query)} />
      <Loaded feed={feed}>{draw}</Loaded>
    </>
  );
}
