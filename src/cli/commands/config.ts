import { existsSync } from "node:fs";
import { UsageError } from "../../index.js";
import { defineCommand } from "../args/command.js";
import { noUseFor } from "../args/mistakes.js";
import { listingFlags, listingFormat, oneOf, OPTIONAL_WORD } from "../args/options.js";
import { withCrawler } from "../open.js";

export const command = defineCommand({
  usage: ["config", "config set <key> <value>", "config unset <key> [value]"],
  details:
    "Settings are saved in the crawl's database, and later runs use them. " +
    "A key is a flag of `crawlite crawl` without its dashes, such as delay for --delay. " +
    "Some keys, such as exclude, hold a list: set adds a value to the list, and unset with a value removes that one. " +
    "Without a value, unset restores the default.",
  words: { action: oneOf(["list", "set", "unset"], OPTIONAL_WORD), key: OPTIONAL_WORD, value: OPTIONAL_WORD },
  flags: listingFlags(),
  examples: [
    ["config set delay 2s", "Wait 2 seconds between requests to a host"],
    ["config unset exclude '/tag/*'", "Remove one pattern from the exclude list"],
    ["config unset max-depth", "Restore the default of max-depth"],
  ],

  async run(args, terminal) {
    const { action = "list", key, value } = args;
    if (action === "list") {
      if (key !== undefined) throw new UsageError(noUseFor("config", key));
      const rows = await withCrawler(args, (crawler) => crawler.config.list());
      await terminal.printRows(listingFormat(args), rows, ["key", "source", "value"]);
    } else if (action === "set") {
      if (key === undefined || value === undefined)
        throw new UsageError("name a key and a value: crawlite config set KEY VALUE");
      await withCrawler(args, (crawler) => crawler.config.set(key, value), { create: true });
      await terminal.confirm(`Set ${key}.`);
    } else {
      if (key === undefined) throw new UsageError("name a key: crawlite config unset KEY");
      // This may make the database, so that a new crawl can ignore the folder's config file from its first run.
      const create = key === "config" && existsSync("crawlite.toml");
      await withCrawler(args, (crawler) => crawler.config.unset(key, value), { create });
      await terminal.confirm(value === undefined ? `Unset ${key}.` : `Took ${value} out of ${key}.`);
    }
  },
});
