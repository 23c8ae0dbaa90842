import type { DiffPart } from "../../../index.js";
import type { Answer } from "../api.js";
import { type Child, h } from "../dom.js";
import { live } from "../live.js";
import { note } from "../widgets.js";
import { plain } from "../words.js";

const MOST_LINES = 500;
const MARKS = { removed: "del", added: "ins" } as const;

function side(line: readonly DiffPart[], own: "removed" | "added"): HTMLElement {
  const parts = line.filter(({ kind }) => kind === "same" || kind === own);
  const differs = parts.length > 0 && line.some(({ kind }) => kind !== "same");
  const words = parts.map(({ kind, text }) => (kind === "same" ? plain(text) : h(MARKS[own], {}, plain(text))));
  return h("td", parts.length === 0 ? "void" : differs ? own : "", words);
}

function fieldLines({ fieldsBefore, fieldsAfter }: Answer<"diff">): DiffPart[][] {
  const lines: DiffPart[][] = [];
  for (const name of Object.keys({ ...fieldsBefore, ...fieldsAfter })) {
    const [was, is] = [JSON.stringify(fieldsBefore?.[name] ?? null), JSON.stringify(fieldsAfter?.[name] ?? null)];
    if (was === is) continue;
    lines.push([
      { kind: "same", text: `${name}: ` },
      { kind: "removed", text: was },
      { kind: "added", text: is },
    ]);
  }
  return lines;
}

function sideBySide(diff: Answer<"diff">): Child {
  const hunks = [fieldLines(diff), ...(diff.hunks ?? [])].filter((lines) => lines.length > 0);
  if (hunks.length === 0)
    return note(diff.hunks ? "The text is the same." : "There is no new text, or the old one was not kept.");
  let room = MOST_LINES;
  const bodies = hunks.map((lines) => {
    const rows = lines
      .slice(0, Math.max(0, room))
      .map((line) => h("tr", {}, side(line, "removed"), side(line, "added")));
    room -= lines.length;
    return rows.length > 0 && h("tbody", {}, rows);
  });
  const head = ["Before", "After"].map((text) => h("th", { scope: "col" }, text));
  return [
    h("table", "diff", h("thead", {}, h("tr", {}, head)), bodies),
    room < 0 && note("For the rest, run ", h("code", {}, "crawlite changes --diff"), "."),
  ];
}

/** The diff of a change, which is loaded when it is opened. */
export function diffOf(changeId: number, open: boolean, signal: AbortSignal): HTMLElement {
  const toggle = (): void => {
    if (details.open && details.children.length === 1)
      details.append(live("diff", { query: { id: String(changeId) }, signal }, sideBySide));
  };
  const details = h("details", { toggle, open }, h("summary", {}, "Diff"));
  return details;
}
