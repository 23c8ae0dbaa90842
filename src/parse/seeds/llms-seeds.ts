import { markdownParser } from "../files/markdown.js";
import { parseSeedFile, type SeedLine } from "./seed-file.js";
import { parseSeedText } from "./seed-row.js";

/** The seeds in a file, which for a saved llms.txt are its links. One with no link in Markdown is a list like any other. */
export function seedLinesOf(path: string | null, text: string): Iterable<SeedLine> {
  const isLlmsTxt = /(?:^|[/\\])llms\.txt$/i.test(path ?? "") && text.includes("](");
  return isLlmsTxt ? linksIn(text) : parseSeedFile(text);
}

function* linksIn(text: string): Generator<SeedLine> {
  for (const { children, map } of markdownParser().parse(text, {})) {
    const line = (map?.[0] ?? 0) + 1;
    for (const token of children ?? []) {
      const href = token.type === "link_open" ? String(token.attrGet("href")) : null;
      if (href === null || /^(?:#|mailto:)/i.test(href)) continue;
      yield URL.canParse(href)
        ? { ...parseSeedText(href, true), line }
        : { problem: "a saved llms.txt cannot have a relative link; give the file's URL as the seed", line };
    }
  }
}
