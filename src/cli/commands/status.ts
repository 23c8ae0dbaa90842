import {
  counted,
  formatDuration,
  formatSize,
  type HostStatus,
  printableLine,
  type Status,
  withCommas,
} from "../../index.js";
import { defineCommand } from "../args/command.js";
import { JSON_FLAG } from "../args/options.js";
import { withCrawler } from "../open.js";
import { labelled, progressLines, summaryLine } from "../wording.js";

const HOSTS_SHOWN = 20;
const COUNTS = ["crawled", "queued", "due", "failed", "skipped"] as const;
/** Each is shown only if some host has one. */
const RARE_COLUMNS = ["priority", "note"] as const;

export const command = defineCommand({
  details:
    "Crawled pages include those that are due for another visit, and those that failed. " +
    "Hosts that are in trouble come first. It works while a crawl is running.",
  flags: { json: JSON_FLAG },
  examples: [["status --json", "For a script"]],

  async run(args, terminal) {
    const [name, status] = await withCrawler(args, async (crawler) => [crawler.name, await crawler.status()] as const);
    if (args.json) return terminal.printJson(status);
    await terminal.print(...overview(name, status));
    const hosts = status.hosts
      .slice(0, HOSTS_SHOWN)
      .map((host) => ({ ...host, host: host.origin, note: noteOn(host) }));
    if (hosts.length > 0) await terminal.print("");
    const rare = RARE_COLUMNS.filter((column) => hosts.some((host) => host[column]));
    await terminal.printRows("table", [...hosts, ...otherHosts(status, hosts)], ["host", ...COUNTS, ...rare]);
    if (status.hosts.length > HOSTS_SHOWN) await terminal.print("More hosts are listed with --json.");
    if (hosts.some(({ pausedUntil }) => pausedUntil !== null))
      await terminal.print(`To lift a pause, run: ${terminal.program} requeue URL`);
  },
});

/** What the rows lack of the totals. Mostly that is links to other sites, which are skipped and get no row. */
function otherHosts(status: Status, shown: readonly HostStatus[]): Record<string, string | number>[] {
  const rest = COUNTS.map((key) => [key, shown.reduce((left, host) => left - host[key], status[key])] as const);
  return rest.some(([, count]) => count > 0) ? [{ host: "other hosts", ...Object.fromEntries(rest) }] : [];
}

function overview(name: string, status: Status): string[] {
  const { running, pid, progress, lastRun } = status;
  const pages = COUNTS.map((key) => `${withCommas(status[key])} ${key}`);
  // The run's own count of the queue is some seconds older than the totals.
  const thisRun = running && progress ? progressLines({ ...progress, queued: null }) : [];
  const lines: (readonly [string, string])[] = [
    ["Database", `${name} (${counted(status.seeds, "seed")}, ${formatSize(status.bytes)})`],
    ["Pages", pages.join(", ")],
    ["Running", !running ? "no" : pid === null ? "yes" : `yes, as process ${pid}`],
    ...thisRun.map((text, index) => [index === 0 ? "This run" : "", text] as const),
  ];
  if (lastRun) {
    const agoMs = Math.max(1000, Math.round((Date.now() - Date.parse(lastRun.endedAt)) / 1000) * 1000);
    lines.push(["Last run", `${formatDuration(agoMs)} ago`], ["", summaryLine(lastRun)]);
    if (lastRun.visited + lastRun.files === 0) for (const note of lastRun.notes) lines.push(["", printableLine(note)]);
  }
  return labelled(lines);
}

function noteOn({ error, failingSince, pausedUntil, retrying }: HostStatus): string | null {
  // A pause holds for all the ports of a host name, of which only the one that asked for it has an error.
  if (pausedUntil !== null) return `${error === null ? "its host " : ""}asked for a pause until ${pausedUntil}`;
  if (failingSince === null) return error;
  return `${error ?? "failing"}, since ${failingSince}${retrying ? "; still trying" : ""}`;
}
