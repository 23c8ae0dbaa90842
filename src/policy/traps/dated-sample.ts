import type { ParsedPage } from "../../parse/html/page.js";

/**
 * What may tell a dated page from its neighbours. It is only cut out here: most dated pages are articles, and nothing
 * more is done with theirs.
 */
export interface DatedSample {
  /** The path and query, decoded. These three are in lower case. */
  target: string;
  title: string;
  heading: string;
  /** The lines that hold a digit, one to a line. */
  figureLines: string;
  /** The first short lines that hold none. */
  shortLines: string;
  /** It has next to no text. */
  bare: boolean;
  pictures: readonly string[];
}

export type MarkedPage = Pick<ParsedPage, "title" | "mainBlocks"> & Partial<Pick<ParsedPage, "pictures">>;

const MOST_BLOCKS = 600;
const FIGURE_CHARS = 4000;
const LINE_CHARS = 600;
/** So much is kept before a line's first digit, as it says what the figure is. */
const LEAD_CHARS = 60;
const SHORT_CHARS = 100;
const SHORT_LINES = 24;
const BARE_CHARS = 120;

export function sampleDated(target: string, title: string, heading: string, page: MarkedPage): DatedSample {
  const figureLines = [title];
  const shortLines: string[] = [];
  let room = FIGURE_CHARS;
  let chars = 0;
  for (const block of page.mainBlocks.slice(0, MOST_BLOCKS)) {
    chars += block.length;
    const digitAt = block.search(/\d/);
    if (digitAt >= 0) {
      const from = Math.max(0, digitAt - LEAD_CHARS);
      const line = block.slice(from, from + LINE_CHARS);
      figureLines.push(line);
      room -= line.length;
      if (room <= 0) break;
    } else if (block.length <= SHORT_CHARS && shortLines.length < SHORT_LINES) shortLines.push(block);
  }
  return {
    target,
    title,
    heading,
    figureLines: figureLines.join("\n"),
    shortLines: shortLines.join("\n"),
    bare: chars <= BARE_CHARS,
    pictures: page.pictures ?? [],
  };
}
