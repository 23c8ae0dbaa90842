import { hasCrawl, counted, formatDuration, type Plan, printableLine, withCommas } from "../../index.js";
import { defineCommand } from "../args/command.js";
import { JSON_FLAG, SETTING_FLAGS, settingsOf, value, WORDS } from "../args/options.js";
import { placesOf, withCrawler } from "../open.js";
import { labelled } from "../wording.js";

const HOSTS_SHOWN = 20;

export const command = defineCommand({
  details: "It sends no request and changes nothing. Before the first crawl it knows only the seeds.",
  words: { url: WORDS },
  flags: {
    every: value("DURATION", "The time between runs", "as it has been, else 1d"),
    json: JSON_FLAG,
    ...SETTING_FLAGS,
  },
  examples: [
    ["plan --exclude '/tag/*'", "What would this leave out?"],
    ["plan --max-time 10m --every 1d", "Are ten minutes a night enough?"],
  ],

  async run(args, terminal) {
    const options = { seeds: args.url, every: args.every };
    // `create` only keeps a missing database from being an error here. A plan never makes one.
    const create = !(await hasCrawl(await placesOf(args)));
    const plan = await withCrawler(args, (crawler) => crawler.plan(options), { ...settingsOf(args), create });
    if (args.json) return terminal.printJson(plan);
    await terminal.print(...overview(plan).map(printableLine), "");
    const hosts = plan.hosts
      .slice(0, HOSTS_SHOWN)
      .map((host) => ({ ...host, host: host.origin, time: formatDuration(host.seconds * 1000) }));
    await terminal.printRows("table", hosts, ["host", "queued", "due", "entering", "leaving", "time"]);
    if (plan.hosts.length > HOSTS_SHOWN) await terminal.print("More hosts are listed with --json.");
    for (const note of plan.notes) await terminal.print("", printableLine(`Note: ${note}`));
  },
});

function overview(plan: Plan): string[] {
  const { freshness } = plan;
  const percent = (share: number): string => `${Math.round(100 * share)}%`;
  const moves = (key: "entering" | "leaving", label: string): (readonly [string, string])[] =>
    plan[key] === 0
      ? []
      : [[label, `${counted(plan[key], "URL")}, such as:`], ...plan.examples[key].map((url) => ["", url] as const)];
  return labelled([
    ["Work", `${withCommas(plan.queued)} queued, ${withCommas(plan.due)} due`],
    [
      "This run",
      plan.visits === 0
        ? "nothing to do"
        : `${counted(plan.visits, "visit")} in about ${formatDuration(plan.seconds * 1000)}, and any new pages`,
    ],
    [
      "Fresh",
      freshness && `about ${percent(freshness.now)} of stored pages now, ${percent(freshness.afterRun)} after it`,
    ],
    ...moves("entering", "Entering"),
    ...moves("leaving", "Leaving"),
  ]);
}
