import { counted } from "../../index.js";
import type { Command } from "../command.js";
import { JSON_FLAG } from "../flags.js";
import { crawlCommand, withCrawler } from "../open.js";

export const command: Command = {
  usage: ["requeue [PATTERN] [flags]"],
  summary: "Make crawled pages due now",
  details: "With no pattern, all of them. URLs that were cut off as traps get another chance.",
  flags: [{ name: "failed", type: "switch", help: "Only pages whose last visit failed" }, JSON_FLAG],
  examples: [
    ["requeue '/blog/*'", "One part of a site"],
    ["requeue --failed", "Try the failures again"],
  ],

  async run(args, terminal) {
    const [pattern] = args.atMost(1);
    const requeued = await withCrawler(args, (crawler) => crawler.requeue({ pattern, failed: args.switch("failed") }));
    if (args.switch("json")) await terminal.printJson({ requeued });
    else if (requeued === 0) await terminal.confirm("No page matches.");
    else
      await terminal.confirm(
        `${counted(requeued, "page")} due now. To visit, run: ${crawlCommand(args, terminal.program)}`,
      );
    return 0;
  },
};
