import { counted, formatSize } from "../../index.js";
import type { Command } from "../command.js";
import { JSON_FLAG } from "../flags.js";
import { withCrawler } from "../open.js";

export const command: Command = {
  usage: ["prune [flags]"],
  summary: "Drop old versions and give their space back",
  details: "A page's current version and the list of changes are always kept. It works during a crawl.",
  flags: [
    {
      name: "keep-versions",
      type: "value",
      placeholder: "N",
      help: "Keep so many of each page",
      defaultText: "the crawl's setting",
    },
    { name: "older-than", type: "value", placeholder: "TIME", help: "Also drop versions from before then" },
    JSON_FLAG,
  ],
  examples: [
    ["prune --older-than 90d", "Forget all but the last three months"],
    ["prune --keep-versions 1", "Keep no history"],
  ],

  async run(args, terminal) {
    args.atMost(0);
    const options = { keepVersions: args.value("keep-versions"), olderThan: args.value("older-than") };
    const pruned = await withCrawler(args, (crawler) => crawler.prune(options));
    if (args.switch("json")) await terminal.printJson(pruned);
    else
      await terminal.confirm(
        `Dropped ${counted(pruned.versions, "version")} and gave back ${formatSize(pruned.bytes)}.`,
      );
    return 0;
  },
};
