import { counted } from "../../../parse/units.js";
import type { PageResult } from "../../result.js";
import { Sample } from "../../sample.js";

const MOST_NOTES = 10;

/** The selectors of a run that match nothing, so that a slip of the finger or a new theme does not go unseen. */
export class SelectorMisses {
  readonly #tried = new Map<string, { isChange: boolean; pages: number; missed: Sample }>();

  add({ claim, selectors }: PageResult): void {
    for (const { name, selector, matches } of selectors) {
      const isChange = name === "changeSelector";
      const key = `--${isChange ? "change" : "ignore"}-selector ${selector}`;
      const tried = this.#tried.get(key) ?? { isChange, pages: 0, missed: new Sample() };
      this.#tried.set(key, tried);
      tried.pages++;
      if (!matches) tried.missed.add(claim.url);
    }
  }

  /** What is to be ignored need not be on every page. */
  notes(): string[] {
    const notes = [...this.#tried].flatMap(([flag, { isChange, pages, missed }]) => {
      if (missed.count < (isChange ? 1 : pages)) return [];
      const instead = isChange ? ", so the main content is watched there" : "";
      return `${flag} matches nothing on ${counted(missed.count, "page")}${instead}: ${String(missed)}`;
    });
    const more = notes.length - MOST_NOTES;
    return more > 0
      ? [...notes.slice(0, MOST_NOTES), `${counted(more, "other selector")} matched nothing either`]
      : notes;
  }
}
