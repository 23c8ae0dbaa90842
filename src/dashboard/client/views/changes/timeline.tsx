import type { AnyChange, AnyChangeKind } from "../../../../index.js";
import { href } from "../../api.js";
import { Badge, Note, Time } from "../../widgets/basics.js";
import { Failure, PageLink, Titled } from "../../widgets/pages.js";
import { counted, duration, plain, withoutScheme } from "../../words.js";
import { Diff } from "./diff.js";

export const KINDS: Record<AnyChangeKind, string> = {
  changed: "Changed",
  added: "Added",
  gone: "Gone",
  back: "Back",
  moved: "Moved",
  sitewide: "Sitewide",
  down: "Site down",
  up: "Site up again",
};
const OPEN_DIFFS = 3;
const WITH_DIFF = new Set<AnyChangeKind>(["added", "changed", "back", "sitewide"]);

/** `name` is that of its site. */
type Entry = AnyChange & { name?: string };

function Subject({ change }: { change: Entry }) {
  const { url, kind, at, title, redirectTo, pages = 0, scope, cause, error, failingSince } = change;
  const { origin } = new URL(url);
  const site = (
    <a class="title" href={href("changes", { origin })}>
      {plain(change.name ?? withoutScheme(origin))}
    </a>
  );
  if (kind === "sitewide") {
    return (
      <>
        {site}
        <Note>
          One edit on {counted(pages, "page")}, such as <a href={href("page", { url })}>{url}</a>
        </Note>
      </>
    );
  }
  if (kind === "down" || kind === "up") {
    const lasted = duration(Math.max(0, Date.parse(at) - Date.parse(failingSince ?? at)));
    return (
      <>
        {scope === "site" ? site : <PageLink url={url} />}
        <Note>{kind === "up" ? `It answers again, after ${lasted}.` : `It had been failing for ${lasted}.`}</Note>
        {kind === "down" && <Failure cause={cause} error={error} />}
      </>
    );
  }
  return (
    <>
      <Titled url={url} title={title} />
      {kind === "moved" && redirectTo && (
        <Note>
          to <a href={href("page", { url: redirectTo })}>{redirectTo}</a>
        </Note>
      )}
    </>
  );
}

interface TimelineProps {
  changes: readonly Entry[];
  /** They are not under the heading of a day. */
  isDated?: boolean;
  /** The first few edits come with their diffs open. */
  opensDiffs?: boolean;
}

export function Timeline({ changes, isDated = false, opensDiffs = true }: TimelineProps) {
  const edits = changes.filter(({ kind }) => kind === "changed" || kind === "sitewide");
  const opened = opensDiffs ? edits.slice(0, OPEN_DIFFS) : [];
  return (
    <ol class={isDated ? "timeline dated" : "timeline"}>
      {changes.map((change) => (
        <li key={change.id}>
          {isDated ? (
            <Time at={change.at} />
          ) : (
            <time dateTime={change.at} class="faint">
              {new Date(change.at).toLocaleTimeString(undefined, { timeStyle: "short" })}
            </time>
          )}
          <Badge kind={change.baseline ? "baseline" : change.kind} />
          <div>
            <Subject change={change} />
          </div>
          {WITH_DIFF.has(change.kind) && <Diff change={change} startsOpen={opened.includes(change)} />}
        </li>
      ))}
    </ol>
  );
}
