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
  exclude: "Do not check or report links that match, such as /api/ or example.com",
  "check-external": "Also check the links and assets on other sites",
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
    "It finds broken links, anchors and assets, and malformed addresses. It exits with 5 if something is broken. " +
    "It exits with 4 if the check is incomplete: it could read no page, it was not allowed past the first, or it stopped early.",
  words: { target: word("give a URL or a folder, as in `crawlite check build`.") },
  flags: {
    "base-url": value(
      "URL",
      "The URL at which the folder will be published; links to that URL are looked up in the folder",
    ),
    root: value("FOLDER", "When checking one file, the top folder of its site"),
    accept: repeatable(
      "STATUS",
      "Do not report this HTTP status as broken; takes one (403), a list (403,429) or a range (500-599, 5xx)",
    ),
    "ignore-anchor": repeatable("NAME", "Do not report links to a missing #NAME; * matches any text"),
    ...listingFlags(),
    verbose: { ...toggle("Print each page as it is requested, and list every finding"), alias: "v" },
    db: value("PATH", "Save the results in this database, so that the next check makes fewer requests", "none"),
    config: value("FILE", "A TOML file of settings", "none"),
    ...CRAWL_FLAGS,
  },
  examples: [
    ["check build", "Check the static site in ./build"],
    ["check build --base-url https://me.dev/docs/", "Also check its absolute links to itself"],
    ["check http://localhost:3000 --delay 0", "Check your own server at full speed"],
    ["check build --check-external --accept 403", "Also check links to other sites"],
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
