import type { ReportRows } from "../../../../index.js";
import type { Query } from "../../../routes/query.js";
import { address, href } from "../../api.js";
import { useActivity } from "../../state/activity.js";
import { useFeed } from "../../state/feed.js";
import { useTitle } from "../../state/title.js";
import { Empty, Heading, Loaded, type Tab, Tabs } from "../../widgets/basics.js";
import { HowToStart } from "../../widgets/command.js";
import { type Filter, Filters } from "../../widgets/filters.js";
import { Table } from "../../widgets/table.js";
import { counted, figure, SKIP_REASONS } from "../../words.js";
import { type Name, REPORTS } from "./reports.js";

const NAMES = Object.keys(REPORTS) as Name[];
const BY_REASON: Filter[] = [
  { name: "report", label: "Report", type: "hidden" },
  { name: "reason", label: "Reason", options: { "": "Any reason", ...SKIP_REASONS } },
];

/** An empty report is good news only as far as the crawl has got. */
function None({ name, reason }: { name: Name; reason: string | undefined }) {
  const { crawled, queued } = useActivity();
  const [title, advice] = REPORTS[name].none;
  if (reason) return <Empty title="Nothing was skipped for that reason">Try another.</Empty>;
  if (crawled === 0) {
    return (
      <Empty title="Nothing has been crawled yet">
        <HowToStart />
      </Empty>
    );
  }
  return (
    <Empty title={queued > 0 ? `${title} so far` : title}>
      {queued > 0 && `The crawl has yet to visit ${counted(queued, "URL")}. `}
      {advice}
    </Empty>
  );
}

function ReportList<Each extends Name>({ name, reason }: { name: Each; reason: string | undefined }) {
  const feed = useFeed("problems", { report: name, reason });
  const keyOf = (row: ReportRows[Name]): string =>
    ("url" in row ? row.url : row.origin) + ("kind" in row ? row.kind : "");
  return (
    <Loaded feed={feed}>
      {({ done, value: { rows, more } }) => {
        if (done && rows.length === 0) return <None name={name} reason={reason} />;
        const note = !done ? "Still looking…" : more && `These are the first ${figure(rows.length)}. The CSV has all.`;
        return (
          <>
            {note && <p class="faint total">{note}</p>}
            {rows.length > 0 && (
              <div class="card flush">
                <Table rows={rows as ReportRows[Each][]} columns={REPORTS[name].columns} keyOf={keyOf} />
              </div>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

export function ProblemsView({ query }: { query: Query }) {
  const name = NAMES.find((each) => each === query.report) ?? "broken";
  const reason = name === "skipped" ? query.reason : undefined;
  useTitle(REPORTS[name].tab, "Problems");
  const tabs = NAMES.map((report): Tab => [REPORTS[report].tab, href("problems", { report }), report === name]);
  return (
    <>
      <Heading title="Problems">
        <a class="button" href={address(`/${name}.csv`, { flat: "1", reason })} download>
          Download CSV
        </a>
      </Heading>
      <Tabs label="Reports" items={tabs} />
      {name === "skipped" && <Filters view="problems" query={query} fields={BY_REASON} button={null} />}
      <ReportList name={name} reason={reason} />
    </>
  );
}
