import { type ComponentChildren, Fragment } from "preact";
import type { Why } from "../../../../index.js";
import type { Query } from "../../../routes/query.js";
import { type Answer, href } from "../../api.js";
import { useFeed } from "../../state/feed.js";
import { useTitle } from "../../state/title.js";
import { Badge, Card, Loaded, Time } from "../../widgets/basics.js";
import { PageLink, RoleBadge } from "../../widgets/pages.js";
import { CAUSES, plain } from "../../words.js";
import { Diff } from "../changes/diff.js";
import { LinksIn, LinksOut } from "./links.js";
import { Explanation } from "./why.js";

type Page = NonNullable<Answer<"page">["page"]>;
type Fact = readonly [name: string, value: ComponentChildren];

function Facts({ rows }: { rows: readonly Fact[] }) {
  return (
    <dl class="facts">
      {rows
        .filter(([, value]) => value || value === 0)
        .map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}

function recordOf(page: Page, why: Why, isPast: boolean): Fact[] {
  const link = (url: string | null) => url && <PageLink url={url} />;
  const time = (at: string | null) => at && <Time at={at} />;
  return [
    ["Cause", page.cause && <b class="bad">{CAUSES[page.cause]}</b>],
    ["Error", page.error && plain(page.error)],
    ["Failing since", time(page.failingSince)],
    ["Redirects to", link(page.redirectTo)],
    ["Role", page.role],
    ["Copy of", link(page.copyOf)],
    ["Type", page.contentType],
    ["Language", page.language && plain(page.language)],
    ["Description", page.description && plain(page.description)],
    ["Canonical", link(page.canonical)],
    ["Depth", page.depth],
    ["Response", page.responseMs !== null && `${page.responseMs} ms`],
    ["First visit", time(page.firstCrawledAt)],
    [isPast ? "Visited" : "Last visit", time(page.lastCrawledAt)],
    ["Last change", time(page.lastChangedAt)],
    ["Next due", !isPast && time(why.nextDueAt)],
  ];
}

/** Only the change that brought a version names it. A page that goes, or comes back as it was, has no new one. */
function Versions({ page }: { page: Page }) {
  const { history, url } = page;
  function version({ at, version: number, kept }: Page["history"][number]) {
    const name = `Version ${number}`;
    if (number === page.version) return <b>{name}, shown</b>;
    return kept ? <a href={href("page", { url, at })}>{name}</a> : `${name}, not kept`;
  }
  const entries = history.map((change, n) => {
    const isNew = change.version !== history[n - 1]?.version && change.kind !== "gone" && change.kind !== "moved";
    return (
      <li key={change.id}>
        <Time at={change.at} />
        <Badge kind={change.kind} />
        <div>{isNew ? version(change) : change.kind === "back" && <span class="faint">As it was before</span>}</div>
        {isNew && n > 0 && change.kept && <Diff change={change} />}
      </li>
    );
  });
  return <ol class="timeline dated">{entries.reverse()}</ol>;
}

function Text({ page: { text, isCut } }: { page: Page }) {
  if (!text) return <p class="faint">No text is stored.</p>;
  return (
    <div class="text" tabIndex={0}>
      {plain(text)}
      {isCut && "…"}
    </div>
  );
}

function Whole({ answer: { why, page }, at }: { answer: Answer<"page">; at: string | undefined }) {
  const { url } = why;
  const state = why.reason ?? page?.state ?? why.stage;
  const fields = Object.entries(page?.fields ?? {}).map(
    ([name, value]): Fact => [name, plain([value ?? "No match"].flat().join(", "))],
  );
  const linksIn = <LinksIn url={url} />;
  // Of a URL with no content, what leads to it is what one came for.
  const hasContent = Boolean(page?.version);
  return (
    <>
      <h1>{plain(page?.title ?? url)}</h1>
      <p class="lead">
        <Badge kind={state}>{[state, !why.reason && page?.status].filter(Boolean).join(" ")}</Badge>
        <RoleBadge role={page?.role} />
        {why.isSeed && <Badge kind="seed" />}
        <a class="url" href={url} rel="noreferrer" target="_blank">
          {url} ↗
        </a>
      </p>
      {at && (
        <p class="notice">
          As it was on <Time at={at} />. <a href={href("page", { url })}>Show the latest</a>
        </p>
      )}
      <div class="columns">
        <div>
          <Card title="Why">
            <Explanation why={why} />
          </Card>
          {page && hasContent && (
            <>
              <Card title="Versions">
                <Versions page={page} />
              </Card>
              <Card title="Text">
                <Text page={page} />
              </Card>
            </>
          )}
          {!hasContent && linksIn}
        </div>
        <div>
          {page && (
            <Card title="Record">
              <Facts rows={recordOf(page, why, at !== undefined)} />
            </Card>
          )}
          {fields.length > 0 && (
            <Card title="Fields">
              <Facts rows={fields} />
            </Card>
          )}
          {hasContent && linksIn}
          {page && hasContent && <LinksOut links={page.links} isKept={page.linksKept !== false} />}
        </div>
      </div>
    </>
  );
}

export function PageView({ query }: { query: Query }) {
  const feed = useFeed("page", query);
  const page = feed.answer?.page;
  useTitle(page?.title ?? query.url, query.at && page && `Version ${page.version}`);
  return <Loaded feed={feed}>{(answer) => <Whole answer={answer} at={query.at} />}</Loaded>;
}
