import type { FieldSetting } from "../model/settings.js";
import { selectorProblem } from "../parse/html/selectors.js";
import { type Kind, refuse } from "./kinds.js";
import { pattern } from "./rule-kinds.js";

const FIELD =
  /^(?:((?:[/*]|https?:|[\w-]+\.)\S*)\s+)?([\p{L}_][\p{L}\p{N}_-]*)(\[\])?\s*=\s*(.+?)(?:\s*@([\w:.-]+))?$/u;

function checkSelector(text: string): void {
  const problem = selectorProblem(text);
  if (problem !== null) refuse(`is not a CSS selector that can be used (${problem})`);
}

export const selector: Kind<string, string> = { placeholder: "CSS", read: (text) => text, check: checkSelector };

export const field: Kind<FieldSetting, string | Readonly<Record<string, string>>> = {
  placeholder: "NAME=SELECTOR[@attr]",
  joiner: "=",
  idOf: (rule) => (rule.pattern === null ? rule.name : `${rule.pattern} ${rule.name}`),
  check: (rule) => checkSelector(rule.selector),
  read(text) {
    const [, where, name, all, selector, attribute = null] = FIELD.exec(text) ?? [];
    if (!name || !selector) return refuse("needs a name and a selector, as in price=.price or images[]=img@src");
    if (name === "__proto__") refuse("has a name that is reserved");
    return { pattern: where ? pattern.read(where) : null, name, all: all !== undefined, selector, attribute };
  },
};
