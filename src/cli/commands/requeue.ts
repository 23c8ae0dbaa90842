import { counted, type Pause } from "../../index.js";
import { defineCommand } from "../args/command.js";
import { JSON_FLAG, OPTIONAL_WORD, toggle } from "../args/options.js";
import { crawlCommand, withCrawler } from "../open.js";

const PAUSES_SHOWN = 10;

export const command = defineCommand({
  details:
    "With no pattern, all of them. They go before the backlog of their site, also in a running crawl. " +
    "URLs that were cut off as traps get another chance. " +
    "A pause that their host has asked for with Retry-After is lifted, but never its Crawl-delay.",
  words: { pattern: OPTIONAL_WORD },
  flags: { failed: toggle("Only pages whose last visit failed"), json: JSON_FLAG },
  examples: [
    ["requeue '/blog/*'", "One part of a site"],
    ["requeue --failed", "Try the failures again"],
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
