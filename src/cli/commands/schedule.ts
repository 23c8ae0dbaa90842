import { createHash } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { checkExport, openCrawler, parseDuration, printableLine, UsageError } from "../../index.js";
import { Args } from "../args.js";
import type { Command } from "../command.js";
import { COMMON_FLAGS } from "../flags.js";
import { placesOf } from "../open.js";
import { momentsOf, SCHEDULERS } from "../schedulers.js";
import { OUTPUT_FLAGS, SETTING_FLAGS, settingsOf } from "../setting-flags.js";

const WORDS = new Map([
  ["hourly", "1h"],
  ["daily", "1d"],
  ["nightly", "1d"],
  ["weekly", "1w"],
]);

export const command: Command = {
  usage: ["schedule EVERY [flags] [-- crawl flags]"],
  summary: "Print a crontab line that runs this crawl",
  details: "It installs nothing. EVERY divides an hour or a day, or is 1w.",
  flags: [
    {
      name: "at",
      type: "value",
      placeholder: "HH:MM",
      help: "The local time of a run",
      defaultText: "some minutes past 03:00",
    },
    { name: "for", type: "value", placeholder: "SCHEDULER", help: "cron, systemd or launchd", defaultText: "cron" },
  ],
  examples: [
    ["schedule 1d --at 02:30 -- --max-time 10m", "Ten minutes a night"],
    ["schedule 6h --for systemd", "A timer that catches up after sleep"],
  ],

  async run(args, terminal) {
    const [every = "", ...flags] = args.words;
    const everyMs = parseDuration(WORDS.get(every.toLowerCase()) ?? every);
    if (!everyMs)
      throw new UsageError(
        `say how often, as in 30m, 6h, 1d or 1w${every && `, not "${every}"`}: crawlite schedule EVERY`,
      );
    const scheduler = SCHEDULERS.get(args.value("for")?.toLowerCase() ?? "cron");
    if (!scheduler) throw new UsageError(`--for takes cron, systemd or launchd, not "${args.value("for")}".`);

    const places = ["db", "config"].flatMap((name) => args.values(name).flatMap((value) => [`--${name}`, value]));
    const crawl = new Args("crawl", [...places, ...flags], [...SETTING_FLAGS, ...OUTPUT_FLAGS, ...COMMON_FLAGS]);
    if (crawl.switch("watch")) throw new UsageError("--watch stays running by itself, and needs no schedule.");
    const { db, config } = await placesOf(crawl);
    const crawler = await openCrawler({ ...settingsOf(crawl), db, config });
    await crawler.close();
    if ((crawl.value("output") ?? crawl.value("format")) !== undefined) {
      checkExport({ format: crawl.value("format"), output: crawl.value("output") }, crawler.name);
    }

    const isFile = !crawler.name.includes("://");
    const place = isFile ? resolve(crawler.name) : crawler.name;
    const digest = createHash("sha256").update(place).digest();
    // Crawls that all began on the hour would meet at the same sites.
    const at = args.value("at") ?? `03:${String(digest.readUInt8(0) % 60).padStart(2, "0")}`;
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
    if (isFile && !existsSync(place) && crawl.words.length === 0)
      terminal.note(`There is no crawl at ${place} yet, so the job needs seeds.`);
    if (!isFile)
      terminal.note("The job will not have a password or this shell's PG variables. Put the password in ~/.pgpass.");
    if (Object.keys(process.env).some((key) => /^https?_proxy$/i.test(key)))
      terminal.note("The job will not have this shell's proxy variables.");
    return 0;
  },
};
