import { printableLine } from "../../../index.js";
import { defineCommand } from "../../args/command.js";
import { JSON_FLAG } from "../../args/options.js";
import { withCrawler } from "../../open.js";

export const command = defineCommand({
  details: "It changes nothing, and exits 1 if anything is wrong.",
  flags: { json: JSON_FLAG },
  examples: [["verify --db backup.db", "Check a backup"]],

  async run(args, terminal) {
    const [name, problems] = await withCrawler(
      args,
      async (crawler) => [crawler.name, await crawler.verify()] as const,
    );
    const ok = problems.length === 0;
    if (args.json) await terminal.printJson({ ok, problems });
    else if (ok) await terminal.confirm(`${name} is sound.`);
    else await terminal.print(...problems.map(printableLine));
    if (!ok) terminal.error(`${name} is damaged. Restore it from a backup.`);
    return ok ? 0 : 1;
  },
});
