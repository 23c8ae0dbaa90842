// The columns of each report, and what is said when it is empty.
import type { ReportRows } from "../../../../index.js";
import { href } from "../../api.js";
import { useKept } from "../../state/place.js";
import { Badge, Note, Time } from "../../widgets/basics.js";
import { Advice } from "../../widgets/command.js";
import { Failure, PageLink, pageLinks } from "../../widgets/pages.js";
import type { Column } from "../../widgets/table.js";
import { counted, figure, plain } from "../../words.js";

export type Name = Exclude<keyof ReportRows, "duplicates">;

interface Report<Row> {
  tab: string;
  none: [title: string, advice: string];
  columns: Column<Row>[];
}

interface Linked {
  url: string;
  linkedFrom: string[];
}

const LINKERS_SHOWN = 3;
const BLOCKS: Record<ReportRows["blocked"]["reason"], string> = {
  blocked: "Bot wall",
  "sign-in": "Sign-in needed",
  busy: "Turned away",
  robots: "robots.txt",
};

const URL_COLUMN: Column<{ url: string }> = ["URL", ({ url }) => <PageLink url={url} />, "wide"];
const FOUND_ON: Column<{ foundOn: string | null }> = [
  "Found on",
  ({ foundOn }) => foundOn && <PageLink url={foundOn} />,
  "wide",
];
const LAST_VISIT: Column<{ lastCrawledAt: string | null }> = ["Last visit", (row) => <Time at={row.lastCrawledAt} />];
const SKIPPED: Column<ReportRows["skipped"]>[] = [
  URL_COLUMN,
  ["Reason", ({ reason }) => reason && <Badge kind={reason} />],
  FOUND_ON,
];

const others = ({ linkedFrom }: Linked): string => `and ${counted(linkedFrom.length - LINKERS_SHOWN, "other page")}`;

/** The rest are in the URL's own view, with the address that each of them links to. */
function linkers(row: Linked, none = "It is a seed") {
  const { url, linkedFrom } = row;
  if (linkedFrom.length === 0) return <span class="faint">{none}</span>;
  const rest = linkedFrom.length > LINKERS_SHOWN && (
    <a key="" class="faint" href={href("page", { url })}>
      {others(row)}
    </a>
  );
  return [...pageLinks(linkedFrom.slice(0, LINKERS_SHOWN)), rest];
}

/** The page's own view would list all that link to the page, whatever their anchor, so these unfold in place. */
function AnchorLinkers({ row }: { row: Linked }) {
  const [isWhole, setWhole] = useKept(`linkers ${row.url}`, row.linkedFrom.length <= LINKERS_SHOWN);
  return (
    <>
      {pageLinks(row.linkedFrom.slice(0, isWhole ? undefined : LINKERS_SHOWN))}
      {!isWhole && (
        <button class="toggle" aria-expanded={false} onClick={() => setWhole(true)}>
          {others(row)}
        </button>
      )}
    </>
  );
}

function status({ status, error, errorKind }: ReportRows["broken"]) {
  return (
    <>
      <Badge kind={status === 404 || status === 410 ? "missing" : "failed"}>{status ?? "No answer"}</Badge>
      {errorKind !== "http" && <Failure error={error} />}
    </>
  );
}

function end({ loop, finalStatus }: ReportRows["redirects"]) {
  if (loop) return <Badge kind="failed">A loop</Badge>;
  return (
    <Badge kind={finalStatus === null ? "" : finalStatus < 400 ? "ok" : "failed"}>{finalStatus ?? "Not asked"}</Badge>
  );
}

function blockedHost({ origin, example }: ReportRows["blocked"]) {
  return (
    <>
      <a class="title" href={href("pages", { stage: "any", under: `${origin}/` })}>
        {origin}
      </a>
      {example && (
        <Note>
          such as <a href={href("page", { url: example })}>{example}</a>
        </Note>
      )}
    </>
  );
}

function block({ reason, error, advice }: ReportRows["blocked"]) {
  return (
    <>
      <Badge kind="failed">{BLOCKS[reason]}</Badge>
      <Failure error={error} />
      <p class="note">
        <Advice text={advice} />
      </p>
    </>
  );
}

function noisySubject({ url, kind }: ReportRows["noisy"]) {
  const query = kind === "sitewide" ? { kind, origin: url } : { kind, part: url };
  return (
    <a class="url" href={href("changes", query)}>
      {url}
    </a>
  );
}

function noisyRule({ options, quieted, left, caution }: ReportRows["noisy"]) {
  const rules = [...options.ignoreText, ...options.ignoreSelector];
  return (
    <>
      {rules.map((rule) => (
        <p key={rule} class="note">
          <code>{plain(rule.slice(rule.indexOf(" ") + 1))}</code>
        </p>
      ))}
      <Note>
        {rules.length > 0 && `It would have quieted ${figure(quieted)} and left ${figure(left)}. `}
        {caution}
      </Note>
    </>
  );
}

export const REPORTS: { [Each in Name]: Report<ReportRows[Each]> } = {
  broken: {
    tab: "Broken links",
    none: [
      "No broken links",
      "To check images, and links that leave the site, crawl with --check-assets and --check-external.",
    ],
    columns: [URL_COLUMN, ["Status", status], ["Linked from", (row) => linkers(row), "wide"]],
  },
  anchors: {
    tab: "Anchors",
    none: ["No broken anchors", "Links to a #fragment that their page does not have would be listed here."],
    columns: [
      ["Link", URL_COLUMN[1], "wide"],
      ["Linked from", (row) => <AnchorLinkers row={row} />, "wide"],
    ],
  },
  blocked: {
    tab: "Blocked hosts",
    none: [
      "No blocked hosts",
      "Sites that keep the crawl out, as with a bot wall or robots.txt, would be listed here.",
    ],
    columns: [
      ["Host", blockedHost, "half"],
      ["Why", block, "wide"],
      ["URLs", ({ pages }) => figure(pages), "figure"],
      ["Since", ({ since }) => <Time at={since} />],
    ],
  },
  errors: {
    tab: "Errors",
    none: ["No errors", "Pages that failed, and sites that did not answer, would be listed here."],
    columns: [
      URL_COLUMN,
      ["Error", ({ cause, error }) => <Failure cause={cause} error={error} />, "wide"],
      ["Failing since", ({ failingSince }) => <Time at={failingSince} />],
      LAST_VISIT,
    ],
  },
  unchecked: {
    tab: "Unchecked",
    none: ["No unchecked links", "Links that a bot wall or the like kept from being checked would be listed here."],
    columns: [
      URL_COLUMN,
      ["Reason", ({ reason, error }) => [<Badge key="reason" kind={reason} />, <Failure key="error" error={error} />]],
      ["Linked from", (row) => linkers(row), "wide"],
    ],
  },
  redirects: {
    tab: "Redirects",
    none: ["No redirects", "Chains and loops would be listed here."],
    columns: [
      ["From", URL_COLUMN[1], "wide"],
      ["Status", ({ status }) => <Badge kind="redirect">{status}</Badge>],
      ["To", ({ chain }) => pageLinks(chain.slice(1)), "wide"],
      ["Ends in", end],
    ],
  },
  noisy: {
    tab: "Noisy",
    none: ["No noisy pages", "Pages that change at most visits would be listed here, each with a rule that quiets it."],
    columns: [
      ["Page or site", noisySubject, "half"],
      ["Changes", ({ changes, visits }) => `${figure(changes)} in ${counted(visits, "visit")}`],
      ["Lines", ({ lines }) => lines.map((line) => <Note key={line}>{plain(line)}</Note>), "half"],
      ["Rule", noisyRule, "half"],
    ],
  },
  titles: {
    tab: "Titles",
    none: ["No missing or shared titles", "Each content page has a title of its own."],
    columns: [
      URL_COLUMN,
      ["Title", ({ title }) => (title === null ? <span class="faint">None</span> : plain(title)), "wide"],
      ["Pages alike", ({ pages }) => figure(pages)],
    ],
  },
  orphans: {
    tab: "Orphans",
    none: ["No orphans", "Pages to which no links lead from a seed would be listed here."],
    columns: [
      URL_COLUMN,
      FOUND_ON,
      ["Linked from", (row) => linkers(row, row.certain ? "No page" : "No page so far"), "wide"],
    ],
  },
  slow: {
    tab: "Slow",
    none: ["No times yet", "Pages are listed here by how long their answers took to begin."],
    columns: [URL_COLUMN, ["Response", ({ responseMs }) => `${figure(responseMs)} ms`], LAST_VISIT],
  },
  traps: {
    tab: "Traps",
    none: ["No traps", "Endless calendars and filters are cut off, and listed here."],
    columns: SKIPPED,
  },
  skipped: {
    tab: "Skipped",
    none: ["Nothing was skipped", "URLs that the scope, a pattern or robots.txt left out would be listed here."],
    columns: SKIPPED,
  },
};
