import type { FieldSetting, SelectorSetting } from "../model/settings.js";
import { isJsonPath, pathProblem } from "../parse/fields/json-path.js";
import { selectorProblem } from "../parse/html/selectors.js";
import { type Kind, word } from "./kinds.js";
import { pattern } from "./rule-kinds.js";
import { parsed, problemIn } from "./schema.js";

const FIELD = /^(?:((?:[/*]|https?:|[\w-]+\.)\S*)\s+)?([\p{L}_][\p{L}\p{N}_-]*)(\[\])?\s*=\s*(.+)$/u;
const WITH_ATTRIBUTE = /^(.*?)\s*@([\w:.-]+)$/u;

export const selector: Kind<string, string> = { ...word, placeholder: "CSS", problemOf: selectorProblem };

/** `* p` and `div.post p` are selectors, so a pattern must hold a `/` to be told from one. */
const PATTERN_FIRST = /^((?:[/*]|https?:|[\w-]+\.)[^\s["']*)\s+(.+)$/su;

export const patternSelector: Kind<SelectorSetting, string> = {
  placeholder: "[PATTERN ]CSS",
  idOf: (rule) => rule.pattern ?? "",
  problemOf: (rule) => selectorProblem(rule.selector),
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
  problemOf: fieldProblem,
  schema: parsed<FieldSetting>((text) => {
    const [, where = null, name, all, source] = FIELD.exec(text) ?? [];
    if (!name || !source) return { problem: "needs a name and a selector, as in price=.price or images[]=img@src" };
    if (name === "__proto__") return { problem: "has a name that is reserved" };
    const [, selector = source, attribute = null] = (!isJsonPath(source) && WITH_ATTRIBUTE.exec(source)) || [];
    const rule = { pattern: where, name, all: all !== undefined, selector: selector || ":scope", attribute };
    return where === null ? rule : (problemIn(pattern.schema, where) ?? rule);
  }),
};

function fieldProblem({ name, all, selector, attribute }: FieldSetting): string | null {
  if (isJsonPath(selector)) return pathProblem(selector);
  if (selector.startsWith("$.")) return `is a path and not a selector; write ${name}=json:${selector.slice(2)}`;
  // XPath's `//a/@href` has been split as `a@href` would be.
  const typed = attribute !== null && selector.endsWith("/") ? `${selector}@${attribute}` : selector;
  return selectorProblem(typed, (css, taken) => {
    const ending = taken ?? attribute;
    return `${name}${all ? "[]" : ""}=${css}${ending === null ? "" : `@${ending}`}`;
  });
}
