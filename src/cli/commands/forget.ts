import { counted, type Forgotten, printableLine } from "../../index.js";
import { defineCommand } from "../args/command.js";
import { JSON_FLAG, toggle, word } from "../args/options.js";
import { shellWord, withCrawler } from "../open.js";

export const command = defineCommand({
  usage: ["forget <pattern|host> [flags]"],
  details: "It cannot be undone. Their addresses stay known, and are excluded from now on.",
  words: { what: word("name what to forget: crawlite forget /private/, or crawlite forget example.com") },
  flags: { "dry-run": toggle("Say what would go, and change nothing"), json: JSON_FLAG },
  examples: [
    ["forget /private/ --dry-run", "See what a pattern takes"],
    ["forget example.com", "A whole site, with or without www"],
  ],

  async run(args, terminal) {
    const dryRun = args["dry-run"] === true;
    const found = await withCrawler(args, (crawler) => crawler.forget(args.what, { dryRun }));
    if (args.json) return terminal.printJson(found);
    const lines = linesOf(found, dryRun).map(printableLine);
    if (dryRun) return terminal.print(...lines);
    for (const line of lines) await terminal.confirm(line);
  },
});

function linesOf({ pages, versions, urls, seeds, exclude, examples }: Forgotten, dryRun: boolean): string[] {
  if (urls === 0) return ["No known URL matches, so nothing is deleted or excluded."];
  const amount = `${counted(pages, "page")} with ${counted(versions, "version")}, of ${counted(urls, "matching URL")}`;
  return [
    `${dryRun ? "Would forget" : "Forgot"} ${amount}.`,
    ...(dryRun ? examples.map((url) => `  ${url}`) : []),
    `${dryRun ? "Would exclude" : "Excluded"} from now on: ${exclude.map(shellWord).join(" ")}`,
    ...(seeds > 0 ? [`That takes in ${counted(seeds, "seed")}, still listed and no longer requested.`] : []),
  ];
}
