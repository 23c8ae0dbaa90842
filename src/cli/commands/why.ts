import { printableLine, UsageError } from "../../index.js";
import type { Command } from "../command.js";
import { JSON_FLAG } from "../flags.js";
import { withCrawler } from "../open.js";
import { labelled } from "../wording.js";

export const command: Command = {
  usage: ["why URL [flags]"],
  summary: "Explain why a URL was crawled, or was not",
  flags: [JSON_FLAG],
  examples: [["why https://example.com/tag/news", "Names the rule that decided it"]],

  async run(args, terminal) {
    const [url] = args.atMost(1);
    if (url === undefined) throw new UsageError("name a URL: crawlite why URL");
    const why = await withCrawler(args, (crawler) => crawler.why(url));
    const lines = labelled([
      ["URL", why.url],
      ["Stage", why.reason ? `${why.stage}: ${why.reason}` : why.stage],
      ["Why", why.explanation],
      ["Next due", why.nextDueAt],
      ...why.path.slice(0, -1).map((step, index) => [index === 0 ? "Found by" : "", `${step} ->`] as const),
    ]);
    await (args.switch("json") ? terminal.printJson(why) : terminal.print(...lines.map(printableLine)));
    return 0;
  },
};
