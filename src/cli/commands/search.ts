import { type SearchHit, UsageError, withCommas, writeOutput } from "../../index.js";
import { defineCommand } from "../args/command.js";
import { ALL_PAGES_FLAG, listingFlags, listingFormat, repeatable, value, WORDS } from "../args/options.js";
import { withCrawler } from "../open.js";
import { progressLine } from "../progress-line.js";
import type { Terminal } from "../terminal.js";

const NO_QUERY = "say what to look for: crawlite search QUERY";

export const command = defineCommand({
  details: "A page must have every word. Words in double quotes must stand together.",
  words: { query: { ...WORDS, missing: NO_QUERY } },
  flags: {
    limit: value("N", "The most pages to list", "20"),
    include: repeatable("PATTERN", "Only URLs that match"),
    "all-pages": ALL_PAGES_FLAG,
    ...listingFlags(),
  },
  examples: [
    ["search opening hours", "Pages with both words"],
    ["search os.path.join --include '/library/*'", "Where a name is defined, in one part of a site"],
  ],

  async run(args, terminal) {
    const query = args.query.join(" ");
    if (query.trim() === "") throw new UsageError(NO_QUERY);
    const format = listingFormat(args);
    const onProgress = progressLine(terminal, "Indexing new pages");
    const { hits, total, isExact, more } = await withCrawler(args, (crawler) =>
      crawler.searchResults(query, {
        limit: args.limit,
        include: args.include,
        allPages: args["all-pages"],
        onProgress,
      }),
    );
    terminal.live([]);
    if (format !== "table")
      await terminal.printRows(format, hits, [
        "url",
        "title",
        "snippet",
        ...(format === "csv" ? [] : ["highlights"]),
        "anchor",
        "headings",
      ]);
    else if (hits.length === 0) terminal.note("No page has that.");
    else await writeOutput([hits.map((hit) => textOf(hit, terminal)).join("\n")]);
    if (more)
      terminal.note(
        `${withCommas(hits.length)} of ${isExact ? "" : "at least "}${withCommas(total)} pages; --limit shows more`,
      );
  },
});

function textOf({ url, title, snippet, highlights, anchor, headings }: SearchHit, terminal: Terminal): string {
  const edges = [0, ...highlights.flat(), snippet.length];
  const parts = edges.slice(1).map((end, n) => {
    const text = snippet.slice(edges[n], end);
    return n % 2 === 0 ? terminal.styled(text) : terminal.styled(terminal.hasColours ? text : `[${text}]`, "found");
  });
  const said = title?.replace(/\s+/g, " ") ?? "";
  const place = [title ?? [], headings.filter((name, n) => n > 0 || !said.includes(name))].flat();
  const lines = [
    ...(place.length > 0 ? [terminal.styled(place.join(" › "), "strong")] : []),
    terminal.styled(anchor === null ? url : `${url}#${anchor}`, "faint"),
    `  ${parts.join("")}`,
  ];
  return `${lines.join("\n")}\n`;
}
