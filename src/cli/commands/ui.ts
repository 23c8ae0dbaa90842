import { once } from "node:events";
import { serveDashboard } from "../../dashboard/server.js";
import { UsageError } from "../../index.js";
import { defineCommand } from "../args/command.js";
import { value } from "../args/options.js";
import { withCrawler } from "../open.js";
import { stoppable } from "../signals.js";

export const command = defineCommand({
  details: "It prints its address, and works on a finished crawl or beside a running one.",
  flags: { port: value("N", "The port on 127.0.0.1", "any free one") },
  examples: [["ui --port 8080", "On a port that an SSH tunnel can name"]],

  async run(args, terminal) {
    const port = args.port ?? "0";
    if (!/^\d{1,5}$/.test(port) || Number(port) > 65_535)
      throw new UsageError(`--port takes a number up to 65535, not "${port}".`);
    return withCrawler(args, (crawler) =>
      stoppable(async (signal) => {
        const dashboard = await serveDashboard(crawler, {
          port: Number(port),
          program: terminal.program,
          config: args.config,
        });
        await terminal.print(dashboard.url);
        terminal.note(`Open that address to see ${crawler.name}. Ctrl-C stops the dashboard, and no crawl.`);
        if (!signal.aborted) await once(signal, "abort");
        await dashboard.close();
        return Number(signal.reason);
      }),
    );
  },
});
