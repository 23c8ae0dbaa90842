import type { HTMLElement } from "node-html-parser";
import { both, either, follow, retrace } from "./combinators.js";
import { type Marks, nameOf, NONE, PageIndex } from "./page-index.js";
import { isScope, parseSelector, type Selector, type Step, type Test } from "./syntax.js";

/** The number of the document itself. */
export const ROOT = 0;

/**
 * Matches selectors in time linear in the size of the page. node-html-parser tries each element in turn, which is
 * quadratic for `~` and `:nth-child` and worse for long chains, so it is left only the tests of an element by itself.
 */
export class Matcher {
  readonly index: PageIndex;
  /** What passes each step, so that a search within one element takes no pass over the page. */
  readonly #passing = new Map<Step, Marks>();

  /** The tree must not change while the matcher is in use. */
  constructor(root: HTMLElement) {
    this.index = new PageIndex(root);
  }

  /** The numbers of the matches, in the page's order. With a `scope`, they are within it, or it, or follow it by `+`. */
  select(css: string, scope = ROOT): number[] {
    const selector = parseSelector(css);
    const found =
      scope === ROOT
        ? numbersIn(this.#matching(selector), 0).filter((at) => at !== ROOT)
        : selector.flatMap((steps) => this.#matchingFrom(scope, steps));
    return scope === ROOT || selector.length === 1 ? found : [...new Set(found)].sort((a, b) => a - b);
  }

  #matching(selector: Selector): Marks {
    return selector
      .map((steps) =>
        steps.reduce(
          (marks, step) =>
            both(step.combinator ? follow(this.index, marks, step.combinator) : marks, this.#passes(step)),
          this.#filled(1),
        ),
      )
      .reduce(either, this.#filled(0));
  }

  #matchingFrom(scope: number, steps: readonly Step[]): number[] {
    const { index } = this;
    // Each `+` may reach one sibling further, and nothing else leaves the scope.
    let end = index.ends[scope] ?? 0;
    for (const { combinator } of steps) {
      if (combinator === "descendant" || combinator === "child") break;
      if (combinator === "adjacent" && index.parents[end] === index.parents[scope]) end = index.ends[end] ?? end;
    }
    let marks: Marks = new Uint8Array(end - scope).fill(1, 0, 1);
    for (const step of steps) {
      const namesScope = step.tests.some(isScope);
      if (step.combinator || !namesScope) marks = follow(index, marks, step.combinator ?? "descendant", scope);
      if (step.combinator === null && !namesScope) marks.fill(0, (index.ends[scope] ?? 0) - scope);
      if (namesScope) marks.fill(0, 1);
      marks = both(marks, this.#passesBesideScope(step), scope);
    }
    return numbersIn(marks, scope);
  }

  /** Here the scope is the document. */
  #passes(step: Step): Marks {
    const marks = this.#passesBesideScope(step);
    return step.tests.some(isScope) ? marks.slice().fill(0, 1) : marks;
  }

  #passesBesideScope(step: Step): Marks {
    const marks =
      this.#passing.get(step) ?? step.tests.reduce((all, test) => both(all, this.#passingTest(test)), this.#filled(1));
    this.#passing.set(step, marks);
    return marks;
  }

  #passingTest(test: Test): Marks {
    switch (test.kind) {
      case "own":
        return this.#own(test.css);
      case "lang":
        return this.#inLanguage(test.css);
      case "is":
        return this.#matching(test.of);
      case "not":
        return this.#matching(test.of).map((mark) => 1 - mark);
      case "has":
        return test.of.map((steps) => this.#having(steps)).reduce(either, this.#filled(0));
      case "contains":
        return this.index.containing(test.text, (text) => (test.anyCase ? text.toLowerCase() : text));
      case "nth":
        return this.#placed(test);
      case "scope":
        return this.#filled(1);
    }
  }

  #own(css: string): Marks {
    const { root } = this.index;
    const marks = this.#filled(0).fill(Number(root.matches(css)), 0, 1);
    for (const at of this.index.numbersOf(root.querySelectorAll(css))) marks[at] = 1;
    return marks;
  }

  #inLanguage(css: string): Marks {
    const marks = this.#filled(0);
    this.index.elements.forEach((element, at) => {
      const decides = at === ROOT || element.hasAttribute("lang") || element.hasAttribute("xml:lang");
      marks[at] = decides ? Number(element.matches(css)) : (marks[this.index.parents[at] ?? ROOT] ?? 0);
    });
    return marks;
  }

  /** Goes from the last step back to the first. */
  #having(steps: readonly Step[]): Marks {
    const marks = steps.reduceRight((after, step) => {
      const passing = both(after, this.#passesBesideScope(step));
      return step.combinator ? retrace(this.index, passing, step.combinator) : passing;
    }, this.#filled(1));
    const [first, second] = steps;
    if (first?.tests.some(isScope)) return second ? marks : this.#filled(0);
    const around = retrace(this.index, marks, "descendant");
    // node-html-parser lets the element itself be the `a` of `:has(a b)`, and stored fields were taken that way.
    return second?.combinator === "descendant" || second?.combinator === "child" ? either(around, marks) : around;
  }

  #placed({ accepts, fromEnd, among }: Extract<Test, { kind: "nth" }>): Marks {
    const { elements, ends } = this.index;
    const counts = Array.isArray(among) ? this.#matching(among) : this.#filled(1);
    const marks = this.#filled(0).fill(Number(counts[ROOT] === 1 && accepts(0)), 0, 1);
    ends.forEach((end, parent) => {
      if (end === parent + 1) return;
      const children: number[] = [];
      for (let at = parent + 1; at < end; at = ends[at] ?? end) if (counts[at]) children.push(at);
      const places = new Map<string, number>();
      for (const at of fromEnd ? children.reverse() : children) {
        const group = among === "type" ? nameOf(elements[at] ?? this.index.root) : "";
        const place = places.get(group) ?? 0;
        marks[at] = Number(accepts(place));
        places.set(group, place + 1);
      }
    });
    return marks;
  }

  #filled(mark: 0 | 1): Marks {
    return new Uint8Array(this.index.size).fill(mark);
  }
}

function numbersIn(marks: Marks, first: number): number[] {
  const numbers: number[] = [];
  for (let at = marks.indexOf(1); at !== NONE; at = marks.indexOf(1, at + 1)) numbers.push(at + first);
  return numbers;
}
