import { printableLine } from "../../index.js";
import { defineCommand } from "../args/command.js";
import { JSON_FLAG, word } from "../args/options.js";
import { withCrawler } from "../open.js";
import { labelled } from "../wording.js";

export const command = defineCommand({
  words: { url: word("name a URL: crawlite why URL") },
  flags: { json: JSON_FLAG },
  examples: [["why https://example.com/tag/news", "Names the rule that decided it"]],

  async run(args, terminal) {
    const why = await withCrawler(args, (crawler) => crawler.why(args.url));
    const lines = labelled([
      ["URL", why.url],
      ["Stage", why.reason ? `${why.stage}: ${why.reason}` : why.stage],
      ["Why", why.explanation],
      ["Last visit", why.lastVisitAt],
      ["Next due", why.nextDueAt],
      ...why.path.slice(0, -1).map((step, index) => [index === 0 ? "Found by" : "", `${step} ->`] as const),
    ]);
    await (args.json ? terminal.printJson(why) : terminal.print(...lines.map(printableLine)));
  },
});
