import type { Survey } from "../../../../index.js";
import type { Query } from "../../../routes/query.js";
import { href } from "../../api.js";
import { useActivity } from "../../state/activity.js";
import { useFeed } from "../../state/feed.js";
import { useTitle } from "../../state/title.js";
import { Card, Loaded } from "../../widgets/basics.js";
import { figure, sentence } from "../../words.js";
import { type Bar, Bars, GrowthChart } from "./charts.js";
import { NewsCard } from "./news.js";
import { OutagesCard } from "./outages.js";
import { Headline, PastRuns } from "./runs.js";

const TILES = ["crawled", "queued", "due", "failed", "skipped"] as const;
const AGES = ["Under an hour", "Under a day", "Under a week", "Under 30 days", "Older"];

function statusBar({ status, pages: value }: Survey["statuses"][number]): Bar {
  if (status === "2xx") return { label: status, value, tone: "good", target: href("pages", { stage: "ok" }) };
  const target = href("pages", { status: String(status ?? "none") });
  if (status === null) return { label: "No answer", value, tone: "bad", target };
  const tone = status === 404 || status === 410 ? "warn" : status >= 300 && status < 400 ? "info" : "bad";
  return { label: status < 300 ? `${status}, not OK` : String(status), value, tone, target };
}

function Charts({ survey: { growth, sampled, statuses, ages } }: { survey: Survey }) {
  const estimated = sampled && <span class="faint"> (times are estimated from a sample)</span>;
  return (
    <div class="charts">
      <Card title={<>Pages over time{estimated}</>}>
        <GrowthChart points={growth} />
      </Card>
      <Card title="Status codes">
        <Bars rows={statuses.map(statusBar)} />
      </Card>
      <Card title="Time since the last visit">
        <Bars rows={ages.map(({ pages }, n) => ({ label: AGES[n] ?? "", value: pages, tone: "" }))} />
      </Card>
    </div>
  );
}

export function OverviewView({ query }: { query: Query }) {
  useTitle("Overview");
  const activity = useActivity();
  const survey = useFeed("survey", {}, "clock");
  const outages = useFeed("outages", {}, "clock");
  // The news are seen when they are in sight, so what stands above them has to be there first.
  const hasNews = activity.crawled > 0 && (outages.answer ?? outages.error) !== null;
  const counts = { ...activity, due: survey.answer?.value?.due };
  return (
    <>
      <Headline />
      <div class="tiles">
        {TILES.map((stage) => (
          <a key={stage} class="tile" href={href("pages", { stage })}>
            {sentence(stage)}
            <b class={stage === "failed" && activity.failed > 0 ? "bad" : undefined}>
              {counts[stage] === undefined ? "…" : figure(counts[stage])}
            </b>
          </a>
        ))}
      </div>
      <OutagesCard feed={outages} />
      {hasNews && <NewsCard period={query.period} />}
      {activity.crawled > 0 && <Loaded feed={survey}>{({ value }) => value && <Charts survey={value} />}</Loaded>}
      <PastRuns />
    </>
  );
}
