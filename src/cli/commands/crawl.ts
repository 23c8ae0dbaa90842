import {
  checkExport,
  commandDefaults,
  type Crawler,
  FLAGS,
  isStandardOutput,
  type Summary,
  UsageError,
} from "../../index.js";
import { isHeldOpen } from "../../system/whole-file.js";
import { defineCommand } from "../args/command.js";
import { type CommonArgs, EXPORT_FLAGS, inGroup, SETTING_FLAGS, settingsOf, toggle, WORDS } from "../args/options.js";
import { crawlCommand, placesOf, withCrawler } from "../open.js";
import { stoppable } from "../signals.js";
import type { Terminal } from "../terminal.js";
import { progressLines, summaryLine, visitLine } from "../wording.js";
import { exportAndTell, SCRIPTS_FLAG } from "./export.js";

const OUTPUT_FLAGS = {
  ...EXPORT_FLAGS,
  scripts: SCRIPTS_FLAG,
  json: toggle("Print the summary as JSON"),
  verbose: { ...toggle("Print a line for each URL"), alias: "v" },
};

const NOT_REMEMBERED = FLAGS.filter(({ remembered }) => !remembered).map(({ name }) => `--${name}`);

export const command = defineCommand({
  details: "The URLs that you give are its seeds, where it starts. Stop it at any moment: `crawlite crawl` carries on.",
  words: { url: WORDS },
  flags: { ...SETTING_FLAGS, ...inGroup("Output", OUTPUT_FLAGS) },
  mostUsed: [
    // A long crawl
    "seeds",
    "scope",
    "exclude",
    "delay",
    "max-pages",
    "max-time",
    // Watching from cron
    "recrawl-after",
    "on-change",
    // A mirror
    "output",
    "format",
    "assets",
    // Link checks
    "check-external",
  ],
  examples: [
    ["crawl https://example.com --max-time 1h", "Crawl for an hour, into data/crawl.db"],
    ["crawl --seeds sites.txt --on-change ./notify", "Watch sites for changes, from cron"],
    ["crawl example.com --format markdown -o mirror", "Keep a Markdown mirror"],
    ["crawl example.com --check-external", "Check links; then: crawlite report broken"],
  ],
  notes: [
    `Later runs remember your flags, except for --db, --quiet, the output flags and these: ${NOT_REMEMBERED.join(", ")}.`,
    "To list the remembered settings, run `crawlite config`. Every switch has an opposite, such as --no-assets. " +
      "The most used flags are at the top of this help.",
  ],

  async run(args, terminal) {
    const defaults = await commandDefaults(await placesOf(args));
    const json = args.json ?? defaults.json ?? false;
    const verbose = args.verbose ?? defaults.verbose ?? false;
    terminal.quiet = args.quiet ?? (!args.verbose && defaults.quiet === true);
    const output = args.output ?? defaults.output;
    // The file's format is meant for the file's output, and must not overrule the extension of another.
    const format = args.format ?? (args.output === undefined ? defaults.format : undefined);
    const { scripts, bom } = args;

    const use = async (crawler: Crawler): Promise<number> => {
      const exporting =
        (output ?? format ?? scripts ?? (bom || undefined)) === undefined
          ? null
          : checkExport({ format, output, scripts, bom }, crawler.name);
      if (exporting?.format === "csv") exporting.bom ??= defaults.bom;
      const stdoutTaken = exporting !== null && isStandardOutput(output);
      if (json && stdoutTaken) throw new UsageError("--json and the export cannot share stdout. Add --output FILE.");
      // A warning, since a crawl that nobody watches must not be missed for it.
      if (output !== undefined && isHeldOpen(output))
        terminal.note(
          `${output} is open in another program. Close it before the crawl ends, or the export gets another name.`,
        );
      const { summary, code } = await crawl(crawler, args.url, verbose, terminal);
      for (const note of summary.notes) terminal[[1, 4, 6].includes(code) ? "error" : "note"](note);
      if (code === 4 && summary.notes.length === 0) terminal.error("no host answered. Nothing is lost.");
      if (json) await terminal.printJson(summary);
      else if (stdoutTaken) terminal.note(summaryLine(summary));
      else await terminal.confirm(summaryLine(summary));
      adviseOnStop(summary, args, terminal);
      const mustEnd = summary.stoppedBy === "signal" || summary.stoppedBy === "disk";
      if (exporting && mustEnd) terminal.note("Nothing was exported.");
      else if (exporting) await exportAndTell(crawler, exporting, terminal);
      const untold = [summary.onChangeError, summary.webhookError].filter((problem) => problem !== undefined);
      for (const problem of untold) terminal.error(problem);
      return untold.length > 0 ? 1 : code;
    };
    return withCrawler(args, use, { ...settingsOf(args), create: true });
  },
});

function crawl(
  crawler: Crawler,
  seeds: string[],
  verbose: boolean,
  terminal: Terminal,
): Promise<{ summary: Summary; code: number }> {
  return stoppable(async (signal) => {
    signal.addEventListener("abort", () => terminal.live(["Stopping. Press Ctrl-C again to stop at once."]));
    const summary = await crawler.crawl({
      seeds,
      signal,
      onVisit: verbose ? (visit) => terminal.note(visitLine(visit)) : undefined,
      onProgress: (progress) => {
        if (!signal.aborted) terminal.live(progressLines(progress));
      },
      onWarning: terminal.quiet ? undefined : (message) => terminal.note(message),
    });
    terminal.live([]);
    const codes = {
      done: 0,
      "max-pages": 0,
      "max-time": 0,
      disk: 1,
      offline: 4,
      "signed-out": 6,
      // `crawlite stop` sends no signal, and counts as SIGTERM.
      signal: Number(signal.reason ?? 143),
    };
    return { summary, code: codes[summary.stoppedBy] };
  });
}

function adviseOnStop({ stoppedBy }: Summary, args: CommonArgs, terminal: Terminal): void {
  const unstored = ["header", "proxy", "login-command"].filter((name) => name in args).map((name) => `--${name}`);
  const repeat = unstored.length > 0 ? `, repeat ${unstored.join(" and ")} and run` : ", run";
  if (stoppedBy !== "done") terminal.note(`To carry on${repeat}: ${crawlCommand(args, terminal.program)}`);
}
