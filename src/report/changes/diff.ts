import { createRequire } from "node:module";
import type * as Diff from "diff";
import type { LineEdits } from "../../model/page.js";
import { pairLines, tokensOf } from "./pairing.js";

/** Beyond so many edits a diff takes too long, and shows all the old and then all the new. */
const MOST_LINE_EDITS = 2000;
const MOST_WORD_EDITS = 300;
const CONTEXT_LINES = 2;

let library: typeof Diff | undefined;

function load(): typeof Diff {
  return (library ??= createRequire(import.meta.url)("diff") as typeof Diff);
}

/** `labels` name the two sides. Empty if they are the same. */
export function unifiedDiff(before: readonly string[], after: readonly string[], labels: [string, string]): string {
  const textOf = (lines: readonly string[]): string => lines.map((line) => `${line}\n`).join("");
  const options = { context: CONTEXT_LINES, maxEditLength: MOST_LINE_EDITS };
  const patch =
    before.length === 0 ? undefined : load().structuredPatch("", "", textOf(before), textOf(after), "", "", options);
  const lines = [...before.map((line) => `-${line}`), ...after.map((line) => `+${line}`)];
  const hunks = patch?.hunks ?? [{ oldStart: 1, oldLines: before.length, newStart: 1, newLines: after.length, lines }];
  if (hunks.every((hunk) => hunk.lines.length === 0)) return "";
  const names = { oldFileName: labels[0], newFileName: labels[1], oldHeader: undefined, newHeader: undefined };
  return load().formatPatch({ ...names, hunks }, load().FILE_HEADERS_ONLY);
}

export interface DiffPart {
  kind: "same" | "removed" | "added";
  text: string;
}

/** For each hunk of a unified diff, its lines that stayed and its runs of lines that did not. */
export function hunksOf(unified: string): (string | LineEdits)[][] {
  return unified
    .split(/(?<=^|\n)@@ [^\n]*\n/)
    .slice(1)
    .map((hunk) => {
      const parts: (string | LineEdits)[] = [];
      for (const line of hunk.split("\n")) {
        if (line.startsWith(" ")) parts.push(line.slice(1));
        if (!/^[-+]/.test(line)) continue;
        const last = parts.at(-1);
        const run = typeof last === "object" ? last : { removed: [], added: [] };
        if (run !== last) parts.push(run);
        run[line.startsWith("-") ? "removed" : "added"].push(line.slice(1));
      }
      return parts;
    });
}

/** The link or the picture that a line of a diff stands for, as `[label](address)` and `![label](address)` do. */
export function targetIn(line: string): { kind: "link" | "picture"; label: string; address: string } | null {
  const [, mark, label = "", address] = /^(!?)\[(.{0,500})\]\((\S+)\)$/.exec(line) ?? [];
  return address === undefined ? null : { kind: mark ? "picture" : "link", label, address };
}

/** A unified diff word by word: for each hunk its lines, an old line and the new one most like it making one. */
export function wordDiff(unified: string): DiffPart[][][] {
  return hunksOf(unified).map((hunk) =>
    hunk.flatMap((part): DiffPart[][] =>
      typeof part === "string"
        ? [[{ kind: "same", text: part }]]
        : pairLines(part.removed, part.added).flatMap((pair) => linesFor(...pair)),
    ),
  );
}

/** One line with its edits, or the old and the new apart if they have little in common. */
export function linesFor(old: string | undefined, fresh: string | undefined): DiffPart[][] {
  const apart: DiffPart[][] = [
    ...(old === undefined ? [] : [[{ kind: "removed" as const, text: old }]]),
    ...(fresh === undefined ? [] : [[{ kind: "added" as const, text: fresh }]]),
  ];
  if (old === undefined || fresh === undefined) return apart;
  const changes = load().diffArrays(tokensOf(old), tokensOf(fresh), { maxEditLength: MOST_WORD_EDITS }) ?? [];
  const parts = changes.map(
    ({ added, removed, value }): DiffPart => ({
      kind: added ? "added" : removed ? "removed" : "same",
      text: value.join(""),
    }),
  );
  const kept = parts.reduce((sum, { kind, text }) => sum + (kind === "same" ? text.trim().length : 0), 0);
  // Lines with little in common read better one after the other.
  return 3 * kept < Math.min(old.length, fresh.length) || parts.length === 0 ? apart : [joined(parts)];
}

/** Edits with only spaces between them read better as one. */
function joined(parts: readonly DiffPart[]): DiffPart[] {
  const whole: DiffPart[] = [];
  let edit = { removed: "", added: "" };
  const endEdit = (): void => {
    for (const kind of ["removed", "added"] as const) if (edit[kind]) whole.push({ kind, text: edit[kind] });
    edit = { removed: "", added: "" };
  };
  parts.forEach(({ kind, text }, n) => {
    if (kind !== "same") edit[kind] += text;
    else if (text.trim() === "" && edit.removed && edit.added && n + 1 < parts.length) {
      edit = { removed: edit.removed + text, added: edit.added + text };
    } else {
      endEdit();
      whole.push({ kind, text });
    }
  });
  endEdit();
  return whole;
}
