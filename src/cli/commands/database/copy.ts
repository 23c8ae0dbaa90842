import { counted, UsageError } from "../../../index.js";
import { defineCommand } from "../../args/command.js";
import { value } from "../../args/options.js";
import { shellWord, withCrawler } from "../../open.js";

export const command = defineCommand({
  usage: ["copy --to DB [flags]"],
  details: "The target must hold no crawl. If the copy is cut short, nothing has arrived, and it can be run again.",
  flags: { to: value("DB", "A new file, or a postgres:// URL") },
  examples: [
    ["copy --to postgres://db/crawl", "Move to a server"],
    ["copy --db postgres://db/crawl --to crawl.db", "And back"],
  ],

  async run(args, terminal) {
    const { to } = args;
    if (to === undefined) throw new UsageError("name where to copy to: crawlite copy --to DB");
    await withCrawler(args, async (crawler) => {
      const { name, crawled, queued } = await crawler.copy(to, {
        onProgress: (rows) => terminal.live([`Copying: ${counted(rows, "row")}`]),
      });
      terminal.live([]);
      await terminal.confirm(`Copied ${counted(crawled, "page")} and ${counted(queued, "queued URL")} to ${name}.`);
      if ((await crawler.activity()).running)
        terminal.note(`A crawl is running on ${crawler.name}. The copy lacks what it does from now on.`);
      terminal.note(`To carry on there, run: crawlite crawl --db ${shellWord(name)}`);
    });
  },
});
