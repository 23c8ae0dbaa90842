import { counted, printableLine } from "../../index.js";
import { defineCommand } from "../args/command.js";
import { JSON_FLAG, word } from "../args/options.js";
import { withCrawler } from "../open.js";
import { labelled } from "../wording.js";

/** Of a long chain of links, so many pages are shown at each end. */
const PAGES_AT_EACH_END = 3;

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
      ...shortened(why.path.slice(0, -1)).map((step, index) => [index === 0 ? "Found by" : "", `${step} ->`] as const),
    ]);
    await (args.json ? terminal.printJson(why) : terminal.print(...lines.map(printableLine)));
  },
});

function shortened(path: readonly string[]): readonly string[] {
  const hidden = path.length - 2 * PAGES_AT_EACH_END;
  if (hidden < 2) return path;
  const gap = `(${counted(hidden, "more page")}; --json lists them all)`;
  return [...path.slice(0, PAGES_AT_EACH_END), gap, ...path.slice(-PAGES_AT_EACH_END)];
}
