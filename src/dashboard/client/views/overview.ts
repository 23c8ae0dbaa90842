import type { LastRun, Survey } from "../../../index.js";
import { type Activity, onActivity } from "../activity.js";
import { href } from "../api.js";
import { type Bar, bars, growthChart } from "../charts.js";
import { type Child, fill, h } from "../dom.js";
import { follow, POLL_MS, type ViewInput } from "../live.js";
import { badge, card, empty, link, note, problem, table, time } from "../widgets.js";
import { counted, duration, figure, moment, sentence } from "../words.js";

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
const AGES = ["Under an hour", "Under a day", "Under a week", "Under 30 days", "Older"];

function headline({ running, progress, runs: [last], queued, seeds }: Activity): Child {
  if (running && progress) {
    const { visited, pagesPerSecond, secondsLeft, inFlight, waitingFor } = progress;
    const facts = [
      `${counted(visited, "page")} in this run`,
      `${pagesPerSecond} a second`,
      `${inFlight} in flight`,
      secondsLeft === null || progress.queued === 0 ? [] : `about ${duration(secondsLeft * 1000)} left`,
    ];
    return [
      h("h1", {}, waitingFor ? `Waiting for ${waitingFor}` : "Running"),
      h("p", "faint", facts.flat().join(" · ")),
      h("progress", {
        value: visited,
        max: visited + progress.queued || 1,
        "aria-label": "This run's share of the known work",
      }),
    ];
  }
  if (running) return h("h1", {}, "Starting");
  const command = h("code", {}, seeds === 0 ? "crawlite crawl https://example.com" : "crawlite crawl");
  const past = last
    ? `The last run ended ${moment(last.endedAt)}: ${ENDINGS[last.stoppedBy].toLowerCase()}. `
    : "Nothing has been crawled yet. ";
  const next = !last ? " starts, and this page follows it." : queued > 0 ? " carries on." : " revisits what is due.";
  return [h("h1", {}, "Idle"), h("p", "faint", past, command, next)];
}

function kindOf(status: Survey["statuses"][number]["status"]): [tone: string, stage: string] {
  if (status === "2xx") return ["good", "ok"];
  if (typeof status === "number" && status >= 300 && status < 400) return ["info", "redirect"];
  return status === 404 || status === 410 ? ["warn", "missing"] : ["bad", "failed"];
}

function statusBar({ status, pages }: Survey["statuses"][number]): Bar {
  const [tone, stage] = kindOf(status);
  const label =
    status === null ? "No answer" : typeof status === "number" && status < 300 ? `${status}, failed` : String(status);
  return { label, value: pages, tone, target: href("pages", { stage }) };
}

function runsTable(runs: readonly LastRun[]): Child {
  if (runs.length === 0) return empty("No run has ended yet", "Each will be listed here, with why it stopped.");
  return table(runs, [
    ["Started", (run) => time(run.startedAt)],
    [
      "Ended",
      (run) => [badge(run.stoppedBy, ENDINGS[run.stoppedBy]), run.notes.map((text) => note(sentence(text)))],
      "wide",
    ],
    ["Took", (run) => duration(run.seconds * 1000), "figure"],
    ["Visited", (run) => figure(run.visited), "figure"],
    ["Added", (run) => figure(run.added), "figure"],
    ["Changed", (run) => figure(run.changed), "figure"],
    ["Gone", (run) => figure(run.gone), "figure"],
    ["Failed", (run) => figure(run.failed), "figure"],
  ]);
}

export function overviewView({ signal }: ViewInput): Child {
  const [head, runs, statuses, ages] = [h("div", "headline"), h("div"), h("div"), h("div")];
  const sampled = h("span", "faint");
  const values = { crawled: h("b"), queued: h("b"), due: h("b", {}, "…"), failed: h("b"), skipped: h("b") };
  const tiles = Object.entries(values).map(([stage, value]) =>
    link(stage === "due" ? href("hosts") : href("pages", { stage }), [sentence(stage), value], "tile"),
  );
  const growth = growthChart(signal);
  const charts = h(
    "div",
    { class: "charts", hidden: true },
    card(["Pages over time", sampled], growth.element),
    card("Status codes", statuses),
    card("Time since the last visit", ages),
  );

  onActivity((activity) => {
    if (!activity) return;
    fill(head, headline(activity));
    for (const stage of ["crawled", "queued", "failed", "skipped"] as const)
      values[stage].textContent = figure(activity[stage]);
    values.failed.classList.toggle("bad", activity.failed > 0);
    fill(runs, runsTable(activity.runs));
  }, signal);
  const show = ({ value }: { value: Survey | null }): void => {
    if (!value) return;
    values.due.textContent = figure(value.due);
    charts.hidden = value.growth.length === 0;
    sampled.textContent = value.sampled ? " (times are estimated from a sample)" : "";
    growth.show(value.growth);
    fill(statuses, bars(value.statuses.map(statusBar)));
    fill(ages, bars(value.ages.map(({ pages }, n) => ({ label: AGES[n] ?? "", value: pages, tone: "" }))));
  };
  void follow("survey", { query: {}, signal, everyMs: POLL_MS }, show, (error) => fill(statuses, problem(error)));
  return [head, h("div", "tiles", tiles), charts, card("Past runs", runs)];
}
