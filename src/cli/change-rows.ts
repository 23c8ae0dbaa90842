import { type AnyChange, ROW_FORMATS, writeOutput } from "../index.js";
import type { Terminal } from "./terminal.js";

/** What the rows of a listing hold beside a change itself. */
interface Shape {
  /** Columns of the page. */
  asked: readonly string[];
  /** As typed after `--kind`. */
  kinds: readonly string[];
  diff: boolean;
  sections: boolean;
  /** A rule is being tried. */
  isTrial: boolean;
}

const OF_OUTAGE = ["scope", "cause", "error", "failingSince"];
const OCCASIONAL = ["pages", ...OF_OUTAGE, "noise"];

/**
 * Gives false if the reader left before the end. What only some changes have is left out of the JSON of the others, and
 * has a column only if the flags call for such changes, so a program that asks for none gets the shape that it knows.
 */
export function printChanges(
  format: "table" | "csv" | "json" | "jsonl",
  changes: AsyncIterable<AnyChange>,
  { asked, kinds, diff, sections, isTrial }: Shape,
  terminal: Terminal,
): Promise<boolean> {
  const ofSections = sections ? ["upserted", "deleted"] : [];
  const ofSites = [
    ...(/sitewide/i.test(kinds.join()) ? ["pages"] : []),
    ...(/down|up/i.test(kinds.join()) ? OF_OUTAGE : []),
  ];
  if (format === "table") {
    const columns = new Set(["id", "at", "kind", "url", ...asked, ...ofSections, ...ofSites]);
    return terminal.printRows(format, tableRows(changes), [...columns]);
  }
  const differences = diff ? ["diff", "fieldsBefore", "fieldsAfter"] : [];
  const columns = ["id", "url", "kind", "at", "baseline", ...asked, ...differences, ...ofSections];
  if (format !== "csv") return writeOutput(ROW_FORMATS[format](changes, columns, OCCASIONAL));
  const noise = diff && (isTrial || ofSites.length > 0) ? ["noise"] : [];
  return terminal.printRows(format, changes, [...new Set([...columns, ...ofSites, ...noise])]);
}

async function* tableRows(changes: AsyncIterable<AnyChange>): AsyncGenerator<object> {
  for await (const change of changes) {
    yield {
      ...change,
      kind: change.baseline ? "baseline" : change.kind,
      upserted: change.upserted?.length,
      deleted: change.deleted === null ? "rest" : change.deleted?.length,
    };
  }
}
