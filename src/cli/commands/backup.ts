import { checkOutput, isStandardOutput, UsageError } from "../../index.js";
import type { Command } from "../command.js";
import { withCrawler } from "../open.js";

export const command: Command = {
  usage: ["backup PATH [flags]"],
  summary: "Copy the database to a new file, even during a crawl",
  details: "The copy is a whole crawl in a SQLite file: use it with --db.",
  flags: [],
  examples: [["backup backups/monday.db", "Keep today's state"]],

  async run(args, terminal) {
    const [path] = args.atMost(1);
    if (!path || isStandardOutput(path)) throw new UsageError("name a file to write: crawlite backup PATH");
    await withCrawler(args, async (crawler) => {
      checkOutput(path, crawler.name);
      await crawler.backup(path);
      await terminal.confirm(`Copied ${crawler.name} to ${path}.`);
    });
    return 0;
  },
};
