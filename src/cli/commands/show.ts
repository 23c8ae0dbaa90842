import { printableLine } from "../../index.js";
import { defineCommand } from "../args/command.js";
import { JSON_FLAG, oneOf, value, word } from "../args/options.js";
import { withCrawler } from "../open.js";
import { labelled } from "../wording.js";

export const command = defineCommand({
  words: { url: word("name a page: crawlite show URL") },
  flags: {
    at: value("TIME", "As it was then: 2025-01-31T09:00Z, or 7d"),
    columns: value("A,B", "With --json, add these columns"),
    format: oneOf(["text", "json", "markdown"], value("FORMAT", "Show as text, json or markdown", "text")),
    json: JSON_FLAG,
  },
  examples: [
    ["show https://example.com/prices --at 7d", "A week ago"],
    ["show example.com/a#setup --format markdown", "One section"],
  ],

  async run(args, terminal) {
    const format = args.format ?? (args.json ? "json" : "text");
    if (format === "markdown")
      return terminal.print(await withCrawler(args, (crawler) => crawler.markdown(args.url, { at: args.at })));
    const options = { at: args.at, columns: args.columns?.split(",") };
    const page = await withCrawler(args, (crawler) => crawler.show(args.url, options));
    if (format === "json") return terminal.printJson(page);
    const facts = labelled([
      ["URL", page.url],
      ["Title", page.title],
      ["State", [page.state, page.status, page.redirectTo, page.error].filter((part) => part !== null).join(" ")],
      ["Failing since", page.failingSince],
      ["Role", page.copyOf === null ? (page.role === "tool" ? page.role : null) : `copy of ${page.copyOf}`],
      ["Crawled", page.lastCrawledAt],
      ["Response", page.responseMs === null ? null : `${page.responseMs} ms`],
      ...Object.entries(page.fields ?? {}).map(([name, value]) => [name, JSON.stringify(value)] as const),
      ...page.history.map(({ at, kind, version, kept }, index) => {
        const note = version === page.version ? ", shown" : kept ? "" : ", not kept";
        const what = kind === "gone" || kind === "moved" ? kind : `${kind.padEnd(7)}  version ${version}${note}`;
        return [index === 0 ? "History" : "", `${at}  ${what}`] as const;
      }),
    ]);
    const setAside = page.setAside
      ? ["", "Set aside as no change since this version began:", page.setAside.trimEnd()]
      : [];
    await terminal.print(...facts.map(printableLine), ...setAside, ...(page.text ? ["", page.text] : []));
  },
});
