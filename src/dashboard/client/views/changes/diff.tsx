import type { AnyChange, DiffPart } from "../../../../index.js";
import type { Answer } from "../../api.js";
import { useFeed } from "../../state/feed.js";
import { useKept } from "../../state/place.js";
import { Loaded, Note } from "../../widgets/basics.js";
import { Command } from "../../widgets/command.js";
import { plain } from "../../words.js";
import { RulePanel } from "./rule.js";

const MOST_LINES = 500;
const SIDES = { removed: { Mark: "del", sign: "-" }, added: { Mark: "ins", sign: "+" } } as const;

type Edit = Pick<AnyChange, "id" | "kind" | "at">;

function Side({ line, own, noise }: { line: readonly DiffPart[]; own: keyof typeof SIDES; noise: readonly string[] }) {
  const { Mark, sign } = SIDES[own];
  const parts = line.filter(({ kind }) => kind === "same" || kind === own);
  if (parts.length === 0) return <td class="void" />;
  const differs = line.some(({ kind }) => kind !== "same");
  const isNoise = differs && noise.includes(sign + parts.map(({ text }) => text).join(""));
  return (
    <td class={isNoise ? "noise" : differs ? own : undefined} title={isNoise ? "This line does not count" : undefined}>
      {parts.map(({ kind, text }, n) => (kind === "same" ? plain(text) : <Mark key={n}>{plain(text)}</Mark>))}
    </td>
  );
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

function SideBySide({ diff, change }: { diff: Answer<"diff">; change: Edit }) {
  const hunks = [fieldLines(diff), ...(diff.hunks ?? [])].filter((lines) => lines.length > 0);
  if (hunks.length === 0)
    return <Note>{diff.hunks ? "The text is the same." : "There is no new text, or the old one was not kept."}</Note>;
  let room = MOST_LINES;
  const shown = hunks.map((lines) => lines.slice(0, Math.max(0, (room -= lines.length) + lines.length)));
  const row = (line: DiffPart[], n: number) => (
    <tr key={n}>
      <Side line={line} own="removed" noise={diff.noise} />
      <Side line={line} own="added" noise={diff.noise} />
    </tr>
  );
  return (
    <>
      <table class="diff">
        <thead>
          <tr>
            <th scope="col">Before</th>
            <th scope="col">After</th>
          </tr>
        </thead>
        {shown.map((lines, n) => lines.length > 0 && <tbody key={n}>{lines.map(row)}</tbody>)}
      </table>
      {room < 0 && (
        <Note>
          For the rest, run <Command words={`changes --diff --kind ${change.kind} --since ${change.at}`} />.
        </Note>
      )}
    </>
  );
}

function LoadedDiff({ change }: { change: Edit }) {
  // An edit of the rules changes which lines count, and a crawl does not.
  const feed = useFeed("diff", { id: String(change.id) }, "edits");
  return <Loaded feed={feed}>{(diff) => <SideBySide diff={diff} change={change} />}</Loaded>;
}

/** The diff of a change, which is loaded when it is opened, and the way to a rule against it. */
export function Diff({ change, startsOpen = false }: { change: Edit; startsOpen?: boolean }) {
  const { id, kind } = change;
  const [isOpen, setOpen] = useKept(`diff ${id}`, startsOpen);
  const [hasRule, setHasRule] = useKept(`rule ${id}`, false);
  const toggleRule = (): void => {
    setHasRule(!hasRule);
    if (!hasRule) setOpen(true);
  };
  return (
    <div class="edit">
      <div class="legend">
        <button class="toggle" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          Diff
        </button>
        {(kind === "changed" || kind === "sitewide") && (
          <button class="toggle" aria-expanded={hasRule} onClick={toggleRule}>
            Try an ignore rule
          </button>
        )}
      </div>
      {hasRule && <RulePanel changeId={id} isSitewide={kind === "sitewide"} />}
      {isOpen && <LoadedDiff change={change} />}
    </div>
  );
}
