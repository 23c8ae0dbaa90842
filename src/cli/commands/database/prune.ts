import { counted, formatSize } from "../../../index.js";
import { defineCommand } from "../../args/command.js";
import { JSON_FLAG, value } from "../../args/options.js";
import { withCrawler } from "../../open.js";

export const command = defineCommand({
  details: "A page's current version and the list of changes are always kept. It works during a crawl.",
  flags: {
    "keep-versions": value("N", "Keep so many of each page", "the crawl's setting"),
    "older-than": value("TIME", "Also drop versions from before then"),
    json: JSON_FLAG,
  },
  examples: [
    ["prune --older-than 90d", "Forget all but the last three months"],
    ["prune --keep-versions 1", "Keep no history"],
  ],

  async run(args, terminal) {
    const options = { keepVersions: args["keep-versions"], olderThan: args["older-than"] };
    const pruned = await withCrawler(args, (crawler) => crawler.prune(options));
    if (args.json) return terminal.printJson(pruned);
    await terminal.confirm(`Dropped ${counted(pruned.versions, "version")} and gave back ${formatSize(pruned.bytes)}.`);
  },
});
