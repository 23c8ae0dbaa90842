import { counted, formatDuration, formatSize, type HostStatus, type Status, withCommas } from "../../index.js";
import { defineCommand } from "../args/command.js";
import { JSON_FLAG } from "../args/options.js";
import { withCrawler } from "../open.js";
import { labelled, progressLines, summaryLine } from "../wording.js";

const HOSTS_SHOWN = 20;
const HOST_COLUMNS = ["host", "crawled", "queued", "due", "failed", "skipped"];
/** Each is shown only if some host has one. */
const RARE_COLUMNS = ["priority", "note"] as const;

export const command = defineCommand({
  details: "Hosts that are in trouble come first. It works while a crawl is running.",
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
    await terminal.printRows("table", hosts, [...HOST_COLUMNS, ...rare]);
    if (status.hosts.length > HOSTS_SHOWN) await terminal.print("More hosts are listed with --json.");
    if (hosts.some(({ pausedUntil }) => pausedUntil !== null))
      await terminal.print(`To lift a pause, run: ${terminal.program} requeue URL`);
  },
});

function overview(name: string, status: Status): string[] {
  const { running, pid, progress, lastRun } = status;
  const pages = (["crawled", "queued", "due", "failed", "skipped"] as const).map(
    (key) => `${withCommas(status[key])} ${key}`,
  );
  const activity = running
    ? [pid === null ? "yes" : `yes, as process ${pid}`, ...(progress ? progressLines(progress) : [])]
    : ["no"];
  const lines: (readonly [string, string])[] = [
    ["Database", `${name} (${counted(status.seeds, "seed")}, ${formatSize(status.bytes)})`],
    ["Pages", pages.join(", ")],
    ...activity.map((text, index) => [index === 0 ? "Running" : "", text] as const),
  ];
  if (lastRun) {
    const agoMs = Math.max(1000, Math.round((Date.now() - Date.parse(lastRun.endedAt)) / 1000) * 1000);
    lines.push(["Last run", `${formatDuration(agoMs)} ago`], ["", summaryLine(lastRun)]);
  }
  return labelled(lines);
}

function noteOn({ error, failingSince, pausedUntil, retrying }: HostStatus): string | null {
  if (pausedUntil !== null) return `asked for a pause until ${pausedUntil}`;
  if (failingSince === null) return error;
  return `${error ?? "failing"}, since ${failingSince}${retrying ? "; still trying" : ""}`;
}
