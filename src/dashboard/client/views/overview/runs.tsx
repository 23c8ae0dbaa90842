import type { LastRun, Progress } from "../../../../index.js";
import { useActivity } from "../../state/activity.js";
import { Badge, Card, Empty, Note, Time } from "../../widgets/basics.js";
import { Advice, Command, HowToStart } from "../../widgets/command.js";
import { type Column, Table } from "../../widgets/table.js";
import { counted, duration, figure, moment, plain, sentence } from "../../words.js";

const ENDINGS: Record<LastRun["stoppedBy"], string> = {
  done: "Finished",
  "max-pages": "Page budget spent",
  "max-time": "Time budget spent",
  signal: "Interrupted",
  offline: "No site answered",
  "signed-out": "Not signed in",
  disk: "Disk full",
  killed: "Killed",
};

function Running({ progress }: { progress: Progress }) {
  const { visited, queued, pagesPerSecond, secondsLeft, inFlight, waitingFor } = progress;
  const facts = [
    `${counted(visited, "page")} in this run`,
    queued > 0 && `${pagesPerSecond} a second`,
    queued > 0 && `${inFlight} in flight`,
    queued > 0 && secondsLeft !== null && `about ${duration(secondsLeft * 1000)} left`,
  ];
  return (
    <>
      <h1>{waitingFor ? `Waiting for ${waitingFor}` : "Running"}</h1>
      <p class="faint">{facts.filter(Boolean).join(" · ")}</p>
      {queued > 0 && (
        <progress value={visited} max={visited + queued} aria-label="This run's share of the known work" />
      )}
    </>
  );
}

function Idle() {
  const { runs, queued, seeds } = useActivity();
  const [last] = runs;
  const past = last
    ? `The last run ended ${moment(last.endedAt)}: ${ENDINGS[last.stoppedBy].toLowerCase()}. `
    : "Nothing has been crawled yet. ";
  return (
    <>
      <h1>Idle</h1>
      <p class="faint">
        {past}
        {last && seeds > 0 ? (
          <>
            <Command words="crawl" /> {queued > 0 ? "carries on." : "revisits what is due."}
          </>
        ) : (
          <HowToStart />
        )}
      </p>
    </>
  );
}

export function Headline() {
  const { running, progress } = useActivity();
  return (
    <div class="headline">{!running ? <Idle /> : progress ? <Running progress={progress} /> : <h1>Starting</h1>}</div>
  );
}

function ending({ stoppedBy, notes }: LastRun) {
  return (
    <>
      <Badge kind={stoppedBy}>{ENDINGS[stoppedBy]}</Badge>
      {notes.map((text) => (
        <Note key={text}>
          <Advice text={sentence(plain(text))} />
        </Note>
      ))}
    </>
  );
}

const COLUMNS: Column<LastRun>[] = [
  ["Started", (run) => <Time at={run.startedAt} />],
  ["Ended", ending, "wide"],
  ["Took", (run) => duration(run.seconds * 1000), "figure"],
  ["Visited", (run) => figure(run.visited), "figure"],
  ["Added", (run) => figure(run.added), "figure"],
  ["Changed", (run) => figure(run.changed), "figure"],
  ["Gone", (run) => figure(run.gone), "figure"],
  ["Failed", (run) => figure(run.failed), "figure"],
];

export function PastRuns() {
  const { runs } = useActivity();
  return (
    <Card title="Past runs">
      {runs.length === 0 ? (
        <Empty title="No run has ended yet">Each will be listed here, with why it stopped.</Empty>
      ) : (
        <Table rows={runs} columns={COLUMNS} keyOf={(run) => run.startedAt} />
      )}
    </Card>
  );
}
