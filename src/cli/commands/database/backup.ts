import { checkOutput, isStandardOutput, UsageError } from "../../../index.js";
import { defineCommand } from "../../args/command.js";
import { word } from "../../args/options.js";
import { withCrawler } from "../../open.js";

const NO_FILE = "name a file to write: crawlite backup PATH";

export const command = defineCommand({
  details: "The copy is a whole crawl in a SQLite file: use it with --db.",
  words: { path: word(NO_FILE) },
  examples: [["backup backups/monday.db", "Keep today's state"]],

  async run(args, terminal) {
    const { path } = args;
    if (!path || isStandardOutput(path)) throw new UsageError(NO_FILE);
    await withCrawler(args, async (crawler) => {
      checkOutput(path, crawler.name);
      await crawler.backup(path);
      await terminal.confirm(`Copied ${crawler.name} to ${path}.`);
    });
  },
});
