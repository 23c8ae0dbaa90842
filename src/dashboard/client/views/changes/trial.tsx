import type { IgnoreRule, RuleOutcome } from "../../../../index.js";
import { href } from "../../api.js";
import { Badge, Note, Time } from "../../widgets/basics.js";
import { counted, figure, plain } from "../../words.js";

const OWN: Record<RuleOutcome["outcome"], string> = {
  quieted: "It would have quieted this change.",
  left: "This change would still have been reported.",
  quiet: "The crawl's rules quiet this change already.",
  unknown: "This change cannot be tried, since a version of it, or the HTML that a selector needs, is not kept.",
};

/** What a rule would have done. The first outcome is that of the change which prompted it. */
export function TrialResult({
  outcomes,
  rule,
  isDone,
}: {
  outcomes: RuleOutcome[];
  rule: IgnoreRule;
  isDone: boolean;
}) {
  const having = (wanted: RuleOutcome["outcome"]): number =>
    outcomes.filter(({ outcome }) => outcome === wanted).length;
  const [quieted, left, unknown] = [having("quieted"), having("left"), having("unknown")];
  const touched = outcomes.filter(({ hidden }) => hidden.length > 0);
  const nothing =
    rule.kind === "text"
      ? "No line that came or went is like that."
      : "No such element holds a line that came or went.";
  return (
    <>
      <p class="verdict">
        <b>{OWN[outcomes[0]?.outcome ?? "unknown"]}</b> Of {counted(quieted + left, "change")} tried
        {!isDone && " so far"}, it quiets {figure(quieted)} and leaves {figure(left)}.
        {unknown > 0 && ` ${counted(unknown, "other")} could not be tried.`}
        {outcomes.some(({ hidesPrice }) => hidesPrice) && <b class="bad"> It hides a price.</b>}
      </p>
      {touched.length === 0 && isDone && quieted + left > 0 && <Note>{nothing}</Note>}
      {touched.length > 0 && (
        <ul class="links hidden-lines" aria-label="What it would have hidden" tabIndex={0}>
          {touched.map(({ id, url, at, outcome, hidden }) => (
            <li key={id}>
              <Badge kind={outcome === "quieted" ? "ok" : "changed"}>
                {outcome === "quieted" ? "quieted" : "still told"}
              </Badge>{" "}
              <span class="faint">
                <Time at={at} />
              </span>{" "}
              {rule.scope !== "page" && <a href={href("page", { url })}>{url}</a>}
              {hidden.map((line, n) => (
                <p key={n} class="note">
                  {plain(line)}
                </p>
              ))}
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
