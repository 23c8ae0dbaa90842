import { check, CHECK_DEFAULTS, CHECK_SETTINGS, type CheckResult, FINDING_COLUMNS, writeOutput } from "../../index.js";
import { defineCommand } from "../args/command.js";
import {
  listingFlags,
  listingFormat,
  type OptionSet,
  repeatable,
  SETTING_FLAGS,
  settingsOf,
  toggle,
  value,
  word,
} from "../args/options.js";
import { checkSummary, findingLines } from "../check-lines.js";
import { stoppable } from "../signals.js";
import { progressLines, visitLine } from "../wording.js";

const OWN_DEFAULTS: Partial<Record<string, string>> = CHECK_DEFAULTS;
const OWN_HELP: Partial<Record<string, string>> = {
  exclude: "Neither ask nor report links that match, such as /api/ or example.com",
  "check-external": "Also ask the links and assets that leave the site",
};

const CRAWL_FLAGS: OptionSet = Object.fromEntries(
  Object.entries(SETTING_FLAGS)
    .filter(([name]) => CHECK_SETTINGS.includes(name))
    .map(([name, flag]) => {
      const { help = "", defaultText = "" } = flag;
      return [name, { ...flag, help: OWN_HELP[name] ?? help, defaultText: OWN_DEFAULTS[name] ?? defaultText }];
    }),
);

export const command = defineCommand({
  usage: ["check URL|FOLDER|FILE [flags]"],
  details:
    "It finds broken links, anchors and assets, and malformed addresses. It exits with 5 if something is broken, " +
    "and with 4 if it saw no page, was kept from all but one, or was cut short.",
  words: { target: word("give a URL or a folder, as in `crawlite check build`.") },
  flags: {
    "base-url": value("URL", "For a folder: where it will be served, so that links there resolve in it"),
    root: value("FOLDER", "For a single file: the folder of its site"),
    accept: repeatable("STATUS", "Count this status as good: 403, 403,429, 500-599 or 5xx"),
    "ignore-anchor": repeatable("NAME", "Pass over a missing anchor of this name; * is anything"),
    ...listingFlags(),
    verbose: { ...toggle("A line per page that is requested, and every finding"), alias: "v" },
    db: value("PATH", "Keep the check in this database, so that the next asks less", "none"),
    config: value("FILE", "A TOML file of settings", "none"),
    ...CRAWL_FLAGS,
  },
  examples: [
    ["check build", "A static site, before it is deployed"],
    ["check build --base-url https://me.dev/docs/", "Absolute links to it too"],
    ["check http://localhost:3000 --delay 0", "A server of your own"],
    ["check build --check-external --accept 403", "Also the links that leave it"],
  ],

  async run(args, terminal) {
    const format = listingFormat(args);
    const { target, accept, root, db, config, verbose = false } = args;
    const { result, signalCode } = await stoppable(async (signal) => ({
      result: await check(target, {
        ...settingsOf(args),
        accept,
        root,
        db,
        config,
        ignoreAnchor: args["ignore-anchor"],
        baseUrl: args["base-url"],
        signal,
        onVisit: verbose ? (visit) => terminal.note(visitLine(visit)) : undefined,
        onProgress: (progress) => terminal.live(progressLines(progress)),
        onWarning: (message) => terminal.note(message),
      }),
      signalCode: Number(signal.reason),
    }));
    terminal.live([]);
    const code = result.stoppedBy === "signal" ? signalCode : exitCodeOf(result);
    if (format === "table") await writeOutput(findingLines(result.findings, terminal, verbose));
    else await terminal.printRows(format, result.findings, FINDING_COLUMNS);
    for (const note of result.notes) terminal[code === 0 || code === 5 ? "note" : "error"](note);
    if (result.outcome === "empty") return code;
    const summary = checkSummary(result);
    if (result.stoppedBy !== "done" || result.outcome === "incomplete") terminal.error(summary);
    else if (format === "table") await terminal.confirm(summary);
    else terminal.note(summary);
    return code;
  },
});

function exitCodeOf({ outcome, stoppedBy }: CheckResult): number {
  if (stoppedBy === "disk") return 1;
  if (stoppedBy === "signed-out") return 6;
  return { clean: 0, broken: 5, incomplete: 4, empty: 4 }[outcome];
}
