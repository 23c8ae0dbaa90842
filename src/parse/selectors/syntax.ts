import { createRequire } from "node:module";
import type * as CssWhat from "css-what";
import { LRUCache } from "lru-cache";
import type * as NthCheck from "nth-check";
import type { Combinator } from "./combinators.js";

/** Something that an element is or is not, wherever a search starts. */
export type Test =
  /** Tags, attributes and the like, which look at nothing but the element. */
  | { kind: "own"; css: string }
  /** It is decided by the nearest element that names a language. */
  | { kind: "lang"; css: string }
  | { kind: "is" | "not" | "has"; of: Selector }
  | { kind: "contains"; text: string; anyCase: boolean }
  /** `accepts` gets how many siblings count before it. */
  | { kind: "nth"; accepts: (place: number) => boolean; fromEnd: boolean; among: Selector | "type" | null }
  | { kind: "scope" };

/** A compound selector, and the combinator before it. */
export interface Step {
  combinator: Combinator | null;
  tests: Test[];
}

/** The alternatives between its commas. One that starts with a combinator has `:scope` put before it. */
export type Selector = Step[][];

const COMBINATORS = new Set(["descendant", "child", "adjacent", "sibling", "parent"]);
const NTH = /^nth-(last-)?(child|of-type)$/;
/**
 * The pseudo-classes that look at other elements, in terms of those that we answer in one pass. `:root` is the
 * document here, as it is to node-html-parser.
 */
const SPELLED_OUT = new Map([
  ["first-child", ":nth-child(1):not(:root)"],
  ["last-child", ":nth-last-child(1):not(:root)"],
  ["only-child", ":nth-child(1):nth-last-child(1)"],
  ["first-of-type", ":nth-of-type(1):not(:root)"],
  ["last-of-type", ":nth-last-of-type(1):not(:root)"],
  ["only-of-type", ":nth-of-type(1):nth-last-of-type(1)"],
  ["selected", "option[selected], select:not([multiple], :has(> option[selected])) > option:first-of-type"],
  ["checked", "input[checked]:is([type=checkbox], [type=radio]), :selected"],
  [
    "disabled",
    "[disabled]:is(input, button, textarea, select, option, optgroup), optgroup[disabled] > option, fieldset[disabled]:not(fieldset[disabled] legend:first-of-type *)",
  ],
  ["enabled", ":not(:disabled)"],
]);

const load = createRequire(import.meta.url);
const parsed = new LRUCache<string, Selector>({ max: 1000 });

/** Throws if it is not written as a selector. An unknown pseudo-class shows only when it is matched. */
export function parseSelector(css: string): Selector {
  const selector = parsed.get(css) ?? (load("css-what") as typeof CssWhat).parse(css).map(stepsOf);
  parsed.set(css, selector);
  return selector;
}

export function isScope({ kind }: Test): boolean {
  return kind === "scope";
}

/** The selectors within the brackets of a test. */
export function innerSelector(test: Test): Selector {
  if ("of" in test) return test.of;
  return test.kind === "nth" && Array.isArray(test.among) ? test.among : [];
}

function stepsOf(tokens: CssWhat.Selector[]): Step[] {
  const compounds: { combinator: Combinator | null; parts: CssWhat.Selector[] }[] = [{ combinator: null, parts: [] }];
  for (const token of tokens) {
    const type: string = token.type;
    if (COMBINATORS.has(type)) compounds.push({ combinator: type as Combinator, parts: [] });
    else compounds.at(-1)?.parts.push(token);
  }
  return compounds.map(({ combinator, parts }, at) => ({
    combinator,
    tests: at === 0 && parts.length === 0 ? [{ kind: "scope" }] : testsOf(parts),
  }));
}

function testsOf(parts: CssWhat.Selector[]): Test[] {
  const tests = parts.map((part) =>
    String(part.type) === "pseudo" ? pseudoTest(part as CssWhat.PseudoSelector) : null,
  );
  const own = parts.filter((_, at) => tests[at] === null).map(cssOf);
  const others = tests.filter((test) => test !== null);
  return own.length === 0 ? others : [{ kind: "own", css: own.join("") }, ...others];
}

/** The tree has its tags in lower case, those of XML too. */
function cssOf(part: CssWhat.Selector): string {
  const isTag = String(part.type) === "tag" && "name" in part;
  return (load("css-what") as typeof CssWhat).stringify([[isTag ? { ...part, name: part.name.toLowerCase() } : part]]);
}

/** Null for one that looks at nothing but the element, or that does not exist. */
function pseudoTest(pseudo: CssWhat.PseudoSelector): Test | null {
  const { name, data } = pseudo;
  if (Array.isArray(data)) {
    const kind = name === "matches" || name === "where" ? "is" : name;
    return kind === "is" || kind === "not" || kind === "has" ? { kind, of: data.map(stepsOf) } : null;
  }
  if (name === "scope") return { kind: "scope" };
  if (data === null) {
    const spelled = SPELLED_OUT.get(name);
    if (NTH.test(name)) throw new Error(`:${name} needs a number in brackets`);
    return spelled === undefined ? null : { kind: "is", of: parseSelector(spelled) };
  }
  if (name === "lang") return { kind: "lang", css: cssOf(pseudo) };
  if (name === "contains" || name === "icontains")
    return { kind: "contains", text: data, anyCase: name !== "contains" };
  const [, last, among] = NTH.exec(name) ?? [];
  if (among === undefined) return null;
  const [, formula = data, of] = (among === "child" && /^(.*?\S)\s+of\s+(.+)$/is.exec(data)) || [];
  return {
    kind: "nth",
    accepts: (load("nth-check") as typeof NthCheck).default(formula),
    fromEnd: last !== undefined,
    among: among === "child" ? (of === undefined ? null : parseSelector(of)) : "type",
  };
}
