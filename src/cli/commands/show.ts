import { printableLine, UsageError } from "../../index.js";
import type { Command } from "../command.js";
import { JSON_FLAG } from "../flags.js";
import { withCrawler } from "../open.js";
import { labelled } from "../wording.js";

export const command: Command = {
  usage: ["show URL [flags]"],
  summary: "Show a stored page and its history",
  flags: [
    { name: "at", type: "value", placeholder: "TIME", help: "As it was then: 2025-01-31T09:00Z, or 7d" },
    { name: "columns", type: "value", placeholder: "A,B", help: "With --json, add these columns" },
    JSON_FLAG,
  ],
  examples: [["show https://example.com/prices --at 7d", "A week ago"]],

  async run(args, terminal) {
    const [url] = args.atMost(1);
    if (url === undefined) throw new UsageError("name a page: crawlite show URL");
    const options = { at: args.value("at"), columns: args.value("columns")?.split(",") };
    const page = await withCrawler(args, (crawler) => crawler.show(url, options));
    if (args.switch("json")) {
      await terminal.printJson(page);
      return 0;
    }
    const facts = labelled([
      ["URL", page.url],
      ["Title", page.title],
      ["State", [page.state, page.status, page.redirectTo, page.error].filter((part) => part !== null).join(" ")],
      ["Crawled", page.lastCrawledAt],
      ...Object.entries(page.fields ?? {}).map(([name, value]) => [name, JSON.stringify(value)] as const),
      ...page.history.map(({ at, kind, version, kept }, index) => {
        const note = version === page.version ? ", shown" : kept ? "" : ", not kept";
        return [index === 0 ? "History" : "", `${at}  ${kind.padEnd(7)}  version ${version}${note}`] as const;
      }),
    ]);
    await terminal.print(...facts.map(printableLine), ...(page.text ? ["", page.text] : []));
    return 0;
  },
};
