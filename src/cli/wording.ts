import { counted, formatDuration, type LastRun, type Progress, type VisitEvent, withCommas } from "../index.js";

const ENDINGS: Record<LastRun["stoppedBy"], string> = {
  done: "Done",
  "max-pages": "Stopped at the page budget",
  "max-time": "Stopped at the time budget",
  signal: "Stopped",
  offline: "Stopped, no host answers",
  disk: "Stopped, the disk is nearly full",
  "signed-out": "Stopped, not signed in",
  killed: "Cut short",
};

export function timeTaken(seconds: number): string {
  return seconds < 10 ? `${seconds.toFixed(1)}s` : formatDuration(seconds * 1000);
}

export function summaryLine(run: Omit<LastRun, "startedAt" | "endedAt">): string {
  const { files, filesStored } = run;
  // A note may name a site that was due, and was left.
  if (run.stoppedBy === "done" && run.visited + files + run.queued + run.notes.length === 0)
    return "Done: nothing was due.";
  const outcomes = (["added", "changed", "unchanged", "moved", "gone", "missing", "failed"] as const)
    .filter((outcome) => run[outcome] > 0)
    .map((outcome) => `${withCommas(run[outcome])} ${outcome}`);
  const visits = `${withCommas(run.visited)} visited in ${timeTaken(run.seconds)}${outcomes.length > 0 ? ` (${outcomes.join(", ")})` : ""}`;
  const asked = files > filesStored ? ` of ${withCommas(files)} asked for` : "";
  const stored = files > 0 ? `, ${counted(filesStored, "file")} stored${asked}` : "";
  return `${ENDINGS[run.stoppedBy]}: ${visits}${stored}${run.queued > 0 ? `, ${withCommas(run.queued)} queued` : ""}.`;
}

export function progressLines(progress: Omit<Progress, "queued"> & { queued: number | null }): string[] {
  const { visited, queued, pagesPerSecond, secondsLeft, failed, files, waitingFor } = progress;
  const rate = pagesPerSecond < 10 ? pagesPerSecond.toFixed(1) : withCommas(Math.round(pagesPerSecond));
  const parts = [`${withCommas(visited)} done`];
  if (queued !== null) parts.push(`${withCommas(queued)} queued`);
  parts.push(`${rate} pages/s`);
  if (files > 0) parts.push(counted(files, "file"));
  if (secondsLeft !== null && secondsLeft > 0) parts.push(`${formatDuration(Math.ceil(secondsLeft) * 1000)} left`);
  parts.push(`${withCommas(failed)} failed`);
  return waitingFor === null ? [parts.join(" · ")] : [parts.join(" · "), `Waiting for ${waitingFor}`];
}

export function visitLine({ url, state, status, outcome, redirectTo, error }: VisitEvent): string {
  const detail = (redirectTo ? ` -> ${redirectTo}` : "") + (error ? ` (${error})` : "");
  return `${status ?? "---"} ${(outcome ?? state).padEnd(9)} ${url}${detail}`;
}

/** Lines of a label and a value. One with no value is left out. */
export function labelled(rows: readonly (readonly [string, string | null])[]): string[] {
  const width = Math.max(...rows.map(([label]) => label.length)) + 2;
  return rows.flatMap(([label, value]) => (value === null ? [] : label.padEnd(width) + value));
}
