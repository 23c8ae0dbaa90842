import { printableLine } from "../../index.js";
import type { Command } from "../command.js";
import { JSON_FLAG } from "../flags.js";
import { withCrawler } from "../open.js";

export const command: Command = {
  usage: ["verify [flags]"],
  summary: "Check the database and every stored page",
  details: "It changes nothing, and exits 1 if anything is wrong.",
  flags: [JSON_FLAG],
  examples: [["verify --db backup.db", "Check a backup"]],

  async run(args, terminal) {
    args.atMost(0);
    const [name, problems] = await withCrawler(
      args,
      async (crawler) => [crawler.name, await crawler.verify()] as const,
    );
    const ok = problems.length === 0;
    if (args.switch("json")) await terminal.printJson({ ok, problems });
    else if (ok) await terminal.confirm(`${name} is sound.`);
    else await terminal.print(...problems.map(printableLine));
    if (!ok) terminal.error(`${name} is damaged. Restore it from a backup.`);
    return ok ? 0 : 1;
  },
};
