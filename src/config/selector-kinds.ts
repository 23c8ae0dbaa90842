import type { FieldSetting, SelectorSetting } from "../model/settings.js";
import { selectorProblem } from "../parse/html/selectors.js";
import { type Kind, word } from "./kinds.js";
import { pattern } from "./rule-kinds.js";
import { parsed, problemIn } from "./schema.js";

const FIELD =
  /^(?:((?:[/*]|https?:|[\w-]+\.)\S*)\s+)?([\p{L}_][\p{L}\p{N}_-]*)(\[\])?\s*=\s*(.+?)(?:\s*@([\w:.-]+))?$/u;

function whyUnusable(text: string): string | null {
  const problem = selectorProblem(text);
  return problem === null ? null : `is not a CSS selector that can be used (${problem})`;
}

export const selector: Kind<string, string> = { ...word, placeholder: "CSS", problemOf: whyUnusable };

/** `* p` and `div.post p` are selectors, so a pattern must hold a `/` to be told from one. */
const PATTERN_FIRST = /^((?:[/*]|https?:|[\w-]+\.)[^\s["']*)\s+(.+)$/su;

export const patternSelector: Kind<SelectorSetting, string> = {
  placeholder: "[PATTERN ]CSS",
  idOf: (rule) => rule.pattern ?? "",
  problemOf: (rule) => whyUnusable(rule.selector),
  schema: parsed<SelectorSetting>((text) => {
    const [, where = "", rest = ""] = PATTERN_FIRST.exec(text) ?? [];
    if (!where.includes("/") || where.startsWith("//")) return { pattern: null, selector: text };
    return problemIn(pattern.schema, where) ?? { pattern: where, selector: rest };
  }),
};

export const field: Kind<FieldSetting, string | Readonly<Record<string, string>>> = {
  placeholder: "NAME=SELECTOR[@attr]",
  joiner: "=",
  idOf: (rule) => (rule.pattern === null ? rule.name : `${rule.pattern} ${rule.name}`),
  problemOf: (rule) => whyUnusable(rule.selector),
  schema: parsed<FieldSetting>((text) => {
    const [, where = null, name, all, selector, attribute = null] = FIELD.exec(text) ?? [];
    if (!name || !selector) return { problem: "needs a name and a selector, as in price=.price or images[]=img@src" };
    if (name === "__proto__") return { problem: "has a name that is reserved" };
    const rule = { pattern: where, name, all: all !== undefined, selector, attribute };
    return where === null ? rule : (problemIn(pattern.schema, where) ?? rule);
  }),
};
