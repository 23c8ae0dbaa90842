// From a change to a rule: it is tried on the history as soon as it is shown, and one click sets it.
import { useRef } from "preact/hooks";
import type { IgnoreRule } from "../../../../index.js";
import { act } from "../../api.js";
import { useFeed } from "../../state/feed.js";
import { useKept } from "../../state/place.js";
import { Loaded, Note } from "../../widgets/basics.js";
import { useOutcome } from "../../widgets/outcome.js";
import { plain } from "../../words.js";
import { TrialResult } from "./trial.js";

const KINDS: Record<IgnoreRule["kind"], string> = { text: "Lines like", selector: "Elements that match" };
const SCOPES: Record<IgnoreRule["scope"], string> = { page: "on this page", site: "on this site", all: "on all sites" };

interface RuleProps {
  changeId: number;
  isSitewide: boolean;
}

const isSame = (a: IgnoreRule, b: IgnoreRule): boolean =>
  a.kind === b.kind && a.value === b.value && a.scope === b.scope;

function options(texts: Readonly<Record<string, string>>) {
  return Object.entries(texts).map(([value, text]) => (
    <option key={value} value={value}>
      {text}
    </option>
  ));
}

/** Only a rule that has been tried to the end, as it stands, can be set. */
function Tried({ changeId, rule, isEdited }: { changeId: number; rule: IgnoreRule; isEdited: boolean }) {
  const query = { id: String(changeId), ...rule };
  const [setting, setSetting] = useKept<{ key: string; value: string; isNew: boolean } | null>(
    JSON.stringify(query),
    null,
  );
  // Once the rule is set, a new trial would only say that it is not needed.
  const feed = useFeed("trial", query, setting ? "nothing" : "edits");
  const [outcome, tell] = useOutcome();
  const setButton = useRef<HTMLButtonElement>(null);
  const isBusy = useRef(false);
  const alone = (edit: () => Promise<string>) => (): void => {
    if (isBusy.current) return;
    isBusy.current = true;
    void tell(edit()).then(() => (isBusy.current = false));
  };
  const set = alone(async () => {
    setSetting(await act("setRule", query));
    return "The rule is set.";
  });
  const undo = alone(async () => {
    await act("unsetRule", query);
    setSetting(null);
    setButton.current?.focus({ preventScroll: true });
    return "The rule has been taken back.";
  });
  const canSet = !setting && !isEdited && feed.answer?.done === true;
  return (
    <>
      <Loaded feed={feed}>
        {({ done, value }) => value.length > 0 && <TrialResult outcomes={value} rule={rule} isDone={done} />}
      </Loaded>
      {feed.error === null && (
        <div class="legend">
          {/* It keeps its place and the focus, so that a second click or Enter does not land on Undo. */}
          <button class="primary" ref={setButton} aria-disabled={!canSet} onClick={canSet ? set : undefined}>
            Set this rule
          </button>
          {setting?.isNew && <button onClick={undo}>Undo</button>}
          {setting && (
            <Note>
              The crawl {setting.isNew ? "now has" : "already had"}{" "}
              <code>{`${setting.key} ${plain(setting.value)}`}</code>. It holds for every later visit, and past changes
              stay listed.
            </Note>
          )}
          {!setting && isEdited && <Note>Try the rule as it now stands first.</Note>}
        </div>
      )}
      {outcome}
    </>
  );
}

function RuleForm({ changeId, isSitewide, suggested }: RuleProps & { suggested: readonly IgnoreRule[] }) {
  const [first = { kind: "text", value: "", scope: isSitewide ? "site" : "page" } as const] = suggested;
  const [{ draft, tried }, keep] = useKept<Record<"draft" | "tried", IgnoreRule>>(`draft ${changeId}`, {
    draft: first,
    tried: first,
  });
  const tryWith = (edit: Partial<IgnoreRule>): void =>
    keep({ draft: { ...draft, ...edit }, tried: { ...draft, ...edit } });
  const edit = (part: Partial<IgnoreRule>): void => keep({ draft: { ...draft, ...part }, tried });
  const submit = (event: Event): void => {
    event.preventDefault();
    tryWith({});
  };
  const others = suggested.filter(({ value }) => value !== draft.value);
  const { page: _page, ...wider } = SCOPES;
  return (
    <>
      <form class="filters" onSubmit={submit}>
        <select
          aria-label="Kind of rule"
          value={draft.kind}
          onChange={({ currentTarget }) => edit({ kind: currentTarget.value as IgnoreRule["kind"] })}
        >
          {options(KINDS)}
        </select>
        <input
          aria-label="Rule"
          required
          value={draft.value}
          placeholder={draft.kind === "text" ? "Tip of the day:*" : ".advert"}
          onInput={({ currentTarget }) => edit({ value: currentTarget.value })}
        />
        <select
          aria-label="Where the rule holds"
          value={draft.scope}
          onChange={({ currentTarget }) => tryWith({ scope: currentTarget.value as IgnoreRule["scope"] })}
        >
          {options(isSitewide ? wider : SCOPES)}
        </select>
        <button>Try</button>
      </form>
      {others.length > 0 && (
        <div class="chips faint">
          Or try
          {others.map(({ kind, value }) => (
            <button key={value} class="chip" title={KINDS[kind]} onClick={() => tryWith({ kind, value })}>
              {plain(value)}
            </button>
          ))}
        </div>
      )}
      {tried.value === "" ? (
        <Note>
          No line of this change is left to ignore, and no rule hides a field. In a rule, * stands for anything.
        </Note>
      ) : (
        <Tried changeId={changeId} rule={tried} isEdited={!isSame(draft, tried)} />
      )}
    </>
  );
}

export function RulePanel(props: RuleProps) {
  const feed = useFeed("suggestions", { id: String(props.changeId) }, "nothing");
  return (
    <section class="rule" aria-label="Ignore rule">
      <Loaded feed={feed}>{({ rules }) => <RuleForm {...props} suggested={rules} />}</Loaded>
    </section>
  );
}
