import { createHash } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { checkExport, openCrawler, parseDuration, printableLine, UsageError } from "../../index.js";
import { defineCommand } from "../args/command.js";
import { oneOf, settingsOf, value, word, WORDS } from "../args/options.js";
import { parse } from "../args/parser.js";
import { placesOf } from "../open.js";
import { momentsOf, SCHEDULERS } from "../schedulers.js";

const NAMED_INTERVALS = new Map([
  ["hourly", "1h"],
  ["daily", "1d"],
  ["nightly", "1d"],
  ["weekly", "1w"],
]);

const HOW_OFTEN = "say how often, as in 30m, 6h, 1d or 1w";

export const command = defineCommand({
  usage: ["schedule <every> [flags] [-- crawl flags]"],
  details: "It installs nothing. The interval divides an hour or a day, or is 1w.",
  words: { every: word(`${HOW_OFTEN}: crawlite schedule EVERY`), flag: WORDS },
  flags: {
    at: value("HH:MM", "The local time of a run", "some minutes past 03:00"),
    for: oneOf(["cron", "systemd", "launchd"], value("SCHEDULER", "cron, systemd or launchd", "cron")),
  },
  examples: [
    ["schedule 1d --at 02:30 -- --max-time 10m", "Ten minutes a night"],
    ["schedule 6h --for systemd", "A timer that catches up after sleep"],
  ],

  async run(args, terminal) {
    const { every, flag: flags } = args;
    const everyMs = parseDuration(NAMED_INTERVALS.get(every.toLowerCase()) ?? every);
    if (!everyMs) throw new UsageError(`${HOW_OFTEN}, not "${every}": crawlite schedule EVERY`);
    const scheduler = SCHEDULERS[args.for ?? "cron"];

    const { args: crawl } = await parse(["crawl", ...flags], [["crawl [url..]", "", () => import("./crawl.js")]]);
    const settings = settingsOf(crawl);
    if (settings.watch) throw new UsageError("--watch stays running by itself, and needs no schedule.");
    if ("webhook" in crawl)
      throw new UsageError(
        "a scheduler logs its command lines, and a webhook's URL is a secret. Put it in the config file, as webhook.",
      );
    const { db, config } = await placesOf({ ...args, ...crawl });
    const crawler = await openCrawler({ ...settings, db, config });
    await crawler.close();
    if ((crawl.output ?? crawl.format) !== undefined) {
      checkExport({ format: crawl.format, output: crawl.output }, crawler.name);
    }

    const isFile = !crawler.name.includes("://");
    const place = isFile ? resolve(crawler.name) : crawler.name;
    const digest = createHash("sha256").update(place).digest();
    // Crawls that all began on the hour would meet at the same sites.
    const at = args.at ?? `03:${String(digest.readUInt8(0) % 60).padStart(2, "0")}`;
    const [, hour, minute] = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(at) ?? [];
    if (!hour) throw new UsageError(`--at takes a time such as 02:30, not "${at}".`);

    const bin = join(dirname(realpathSync(process.argv[1] ?? "")), "bin.cjs");
    const ownFlags = flags.filter(
      (flag, n) => !/^--(db|config)(=|$)/.test(flag) && !/^--(db|config)$/.test(flags[n - 1] ?? ""),
    );
    const argv = [
      process.execPath,
      bin,
      "crawl",
      "--db",
      place,
      ...(config ? ["--config", resolve(config)] : []),
      ...ownFlags,
    ];
    const folder = process.cwd();
    const unfit = [folder, ...argv].find((word) => printableLine(word) !== word);
    if (unfit !== undefined)
      throw new UsageError(`"${unfit}" holds a line break or other control character, which a scheduler cannot take.`);

    const name = `crawlite-${digest.toString("hex", 0, 4)}`;
    await terminal.print(
      scheduler.write({ name, folder, argv, moments: momentsOf(everyMs, Number(hour), Number(minute)) }),
    );
    terminal.note(scheduler.advice(name));
    if (isFile && !existsSync(place) && crawl.url.length === 0)
      terminal.note(`There is no crawl at ${place} yet, so the job needs seeds.`);
    if (!isFile)
      terminal.note("The job will not have a password or this shell's PG variables. Put the password in ~/.pgpass.");
    if (process.env.CRAWLITE_PASSWORD) terminal.note("The job will not have CRAWLITE_PASSWORD. Give --password-file.");
    if (process.env.CRAWLITE_WEBHOOK)
      terminal.note("The job will not have CRAWLITE_WEBHOOK. Put the URL in the config file, as webhook.");
    if (Object.keys(process.env).some((key) => /^https?_proxy$/i.test(key)))
      terminal.note("The job will not have this shell's proxy variables.");
  },
});
