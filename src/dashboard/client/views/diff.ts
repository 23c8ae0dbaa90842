import type { DiffPart } from "../../../index.js";
import { type Answer, read } from "../api.js";
import { type Child, h } from "../dom.js";
import { live } from "../live.js";
import { plain } from "../words.js";

const MOST_LINES = 500;

function side(line: readonly DiffPart[], own: "removed" | "added"): HTMLElement {
  const parts = line.filter(({ kind }) => kind === "same" || kind === own);
  const differs = parts.length > 0 && line.some(({ kind }) => kind !== "same");
  return h(
    "td",
    parts.length === 0 ? "void" : differs ? own : "",
    parts.map(({ kind, text }) =>
      kind === "same" ? plain(text) : h(own === "added" ? "ins" : "del", {}, plain(text)),
    ),
  );
}

function fieldLines({ fieldsBefore, fieldsAfter }: Answer<"diff">): DiffPart[][] {
  return Object.keys({ ...fieldsBefore, ...fieldsAfter }).flatMap((name): DiffPart[][] => {
    const [was, is] = [JSON.stringify(fieldsBefore?.[name] ?? null), JSON.stringify(fieldsAfter?.[name] ?? null)];
    if (was === is) return [];
    return [
      [
        { kind: "same", text: `${name}: ` },
        { kind: "removed", text: was },
        { kind: "added", text: is },
      ],
    ];
  });
}

function sideBySide(diff: Answer<"diff">): Child {
  const hunks = [fieldLines(diff), ...(diff.hunks ?? [])].filter((lines) => lines.length > 0);
  if (hunks.length === 0)
    return h(
      "p",
      "faint note",
      diff.hunks ? "The text is the same." : "There is no new text, or the old one was not kept.",
    );
  let room = MOST_LINES;
  const bodies = hunks.flatMap((lines) => {
    const shown = lines.slice(0, Math.max(0, room));
    room -= lines.length;
    return shown.length === 0
      ? []
      : h(
          "tbody",
          {},
          shown.map((line) => h("tr", {}, side(line, "removed"), side(line, "added"))),
        );
  });
  const head = h(
    "thead",
    {},
    h(
      "tr",
      {},
      ["Before", "After"].map((text) => h("th", { scope: "col" }, text)),
    ),
  );
  return [
    h("table", "diff", head, bodies),
    room < 0 && h("p", "faint note", "For the rest, run ", h("code", {}, "crawlite changes --diff"), "."),
  ];
}

/** The diff of a change, which is loaded when it is opened. */
export function diffOf(changeId: number, open: boolean, signal: AbortSignal): HTMLElement {
  const toggle = (): void => {
    if (details.open && details.children.length === 1)
      details.append(live({ load: () => read("diff", { id: String(changeId) }), signal }, sideBySide));
  };
  const details = h("details", { toggle, open }, h("summary", {}, "Diff"));
  return details;
}
