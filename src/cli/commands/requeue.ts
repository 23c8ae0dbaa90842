import { counted, type Pause } from "../../index.js";
import { defineCommand } from "../args/command.js";
import { JSON_FLAG, OPTIONAL_WORD, toggle } from "../args/options.js";
import { crawlCommand, withCrawler } from "../open.js";

const PAUSES_SHOWN = 10;

export const command = defineCommand({
  details:
    "It fetches nothing itself: the next crawl visits them, or the one that is running. " +
    "With a pattern, it requeues the pages that match, ahead of their site's other pages. Without one, it requeues every page. " +
    "URLs that were skipped as traps, such as endless calendars, are tried again. " +
    "If their host asked for a pause (Retry-After), the pause is cancelled. A Crawl-delay in robots.txt still applies.",
  words: { pattern: OPTIONAL_WORD },
  flags: { failed: toggle("Requeue only the pages whose last visit failed"), json: JSON_FLAG },
  examples: [
    ["requeue '/blog/*'", "Visit every page under /blog/ again"],
    ["requeue --failed", "Try the pages that failed again"],
  ],

  async run(args, terminal) {
    const { pattern, failed } = args;
    const lifted: Pause[] = [];
    const { requeued, running } = await withCrawler(args, async (crawler) => ({
      requeued: await crawler.requeue({ pattern, failed, onLift: (pause) => lifted.push(pause) }),
      running: (await crawler.activity({ runs: 0 })).running,
    }));
    if (args.json) return terminal.printJson({ requeued, ...(lifted.length > 0 && { lifted }) });
    for (const { host, until } of lifted.slice(0, PAUSES_SHOWN)) {
      await terminal.confirm(
        until === null
          ? `Lifted the back-off of ${host}.`
          : `Lifted the pause that ${host} had asked for until ${until}.`,
      );
    }
    if (lifted.length > PAUSES_SHOWN)
      await terminal.confirm(`Did the same for ${counted(lifted.length - PAUSES_SHOWN, "more host")}.`);
    const due = requeued > 0 ? `${counted(requeued, "page")} due now. ` : "";
    const visit = running
      ? "The running crawl follows at once."
      : `To visit, run: ${crawlCommand(args, terminal.program)}`;
    await terminal.confirm(requeued + lifted.length === 0 ? "No page matches." : due + visit);
  },
});
