// A check of a site that got no further than one page has seen next to nothing, however many of its links are good.
import { counted } from "../parse/units.js";
import { NOT_ASKED } from "./answers.js";
import type { End } from "./site.js";

/** These reasons shut nobody out: the user has set --max-depth, and an action is no page. */
const MEANT = new Set([NOT_ASKED["too-deep"], NOT_ASKED.action]);

/** `onward` is where that page's links to the rest of its site end. It is shut out if most of them were not even asked. */
export function judgeLonePage(onward: readonly End[]): { isShutOut: boolean; notes: string[] } {
  if (onward.length === 0) {
    const note = "only one page was read, and it links to no other. If scripts make its links, add --render /";
    return { isShutOut: false, notes: [note] };
  }
  const reasons = onward.flatMap(({ answer }) =>
    answer.kind === "unchecked" && answer.status === null && !MEANT.has(answer.reason) ? answer.reason : [],
  );
  const answered = onward.filter(({ answer }) => answer.kind === "ok" || answer.kind === "broken");
  if (reasons.length <= answered.length) return { isShutOut: false, notes: [] };
  const note = `only one page was read, and not ${counted(reasons.length, "other")} that it links to: ${reasons[0]}`;
  return { isShutOut: true, notes: [note] };
}
