import { counted } from "../../index.js";
import { defineCommand } from "../args/command.js";
import { JSON_FLAG, OPTIONAL_WORD, toggle } from "../args/options.js";
import { crawlCommand, withCrawler } from "../open.js";

export const command = defineCommand({
  details: "With no pattern, all of them. URLs that were cut off as traps get another chance.",
  words: { pattern: OPTIONAL_WORD },
  flags: { failed: toggle("Only pages whose last visit failed"), json: JSON_FLAG },
  examples: [
    ["requeue '/blog/*'", "One part of a site"],
    ["requeue --failed", "Try the failures again"],
  ],

  async run(args, terminal) {
    const { pattern, failed } = args;
    const requeued = await withCrawler(args, (crawler) => crawler.requeue({ pattern, failed }));
    if (args.json) return terminal.printJson({ requeued });
    const due = `${counted(requeued, "page")} due now. To visit, run: ${crawlCommand(args, terminal.program)}`;
    await terminal.confirm(requeued === 0 ? "No page matches." : due);
  },
});
