import { UsageError } from "../../index.js";
import type { Command } from "../command.js";
import { LISTING_FLAGS, listingFormat } from "../flags.js";
import { withCrawler } from "../open.js";

export const command: Command = {
  usage: ["config", "config set KEY VALUE", "config unset KEY [VALUE]"],
  summary: "Show each setting and where it came from, or change one",
  details: "A key is the name of a flag of crawl. Setting a repeatable one adds to it.",
  flags: LISTING_FLAGS,
  examples: [
    ["config set delay 2s", "Go more gently from now on"],
    ["config unset exclude '/tag/*'", "Forget one pattern"],
    ["config unset max-depth", "Back to the default"],
  ],

  async run(args, terminal) {
    const [action = "list", key, value] = args.atMost(3);
    if (action === "list") {
      args.atMost(1);
      const format = listingFormat(args);
      await terminal.printRows(format, await withCrawler(args, (crawler) => crawler.config.list()), [
        "key",
        "source",
        "value",
      ]);
    } else if (action === "set") {
      if (key === undefined || value === undefined)
        throw new UsageError("name a key and a value: crawlite config set KEY VALUE");
      await withCrawler(args, (crawler) => crawler.config.set(key, value), { create: true });
      await terminal.confirm(`Set ${key}.`);
    } else if (action === "unset") {
      if (key === undefined) throw new UsageError("name a key: crawlite config unset KEY");
      await withCrawler(args, (crawler) => crawler.config.unset(key, value));
      await terminal.confirm(value === undefined ? `Unset ${key}.` : `Took ${value} out of ${key}.`);
    } else {
      throw new UsageError(`config takes set or unset, not "${action}". See: crawlite config --help`);
    }
    return 0;
  },
};
