import { type AnyChange, counted, type DiffPart, printable, wordDiff } from "../index.js";
import type { Terminal } from "./terminal.js";

/** How much of a long stretch without change is shown on either side of one. */
const CONTEXT_CHARS = 60;
const MARKS = { same: ["", ""], removed: ["[-", "-]"], added: ["{+", "+}"] } as const;

/** A change and its diff, for a person: word by word, or else unified. */
export function changeText(change: AnyChange, terminal: Terminal, byWord: boolean): string {
  const { kind, url, at, diff, redirectTo, pages, scope, error, failingSince, noise = [] } = change;
  const [before, after] = [change.fieldsBefore ?? {}, change.fieldsAfter ?? {}];
  const shown = (value: unknown): string => JSON.stringify(value ?? null);
  const fields = Object.keys(after)
    .filter((name) => shown(before[name]) !== shown(after[name]))
    .map((name) => terminal.styled(`  ${name}: ${shown(before[name])} -> ${shown(after[name])}`));
  const head = terminal.styled(`${kind} ${url}${redirectTo ? ` -> ${redirectTo}` : ""}`, "strong");
  const lines = [`${head} ${terminal.styled(at, "faint")}`, ...fields];
  if (pages !== undefined) lines.push(`  on ${counted(pages, "page")}`);
  if (scope)
    lines.push(
      terminal.styled(`  the ${scope} ${kind === "up" ? "had" : "has"} failed since ${failingSince}: ${error}`),
    );
  for (const { headings } of change.upserted ?? [])
    lines.push(terminal.styled(`  section: ${headings.join(" › ") || "(the top)"}`));
  if (change.deleted?.length) lines.push(`  ${counted(change.deleted.length, "section")} deleted`);
  if (diff && !byWord) lines.push(printable(diff).trimEnd());
  else if (diff)
    lines.push(
      wordDiff(diff)
        .map((hunk) => hunk.map((parts) => `  ${lineOf(parts, terminal)}`).join("\n"))
        .join("\n  …\n"),
    );
  else if (kind === "changed" && fields.length === 0)
    lines.push(terminal.styled("  (the text to compare was not kept)", "faint"));
  for (const line of noise) lines.push(terminal.styled(`  noise: ${line}`, "faint"));
  return `${lines.join("\n")}\n\n`;
}

function lineOf(parts: readonly DiffPart[], terminal: Terminal): string {
  return parts
    .map(({ kind, text }, index) => {
      const [open, close] = terminal.hasColours ? MARKS.same : MARKS[kind];
      if (kind !== "same") return terminal.styled(open + text + close, kind);
      const start = index === 0 && parts.length > 1 ? "" : text.slice(0, CONTEXT_CHARS);
      const end = index === parts.length - 1 ? "" : text.slice(-CONTEXT_CHARS);
      return terminal.styled(
        text.length > 2.5 * CONTEXT_CHARS ? `${start}…${end}` : text,
        parts.length === 1 ? "faint" : undefined,
      );
    })
    .join("");
}
