import type { FieldSetting, SelectorSetting, TextSetting } from "../model/settings.js";
import { isJsonPath, pathProblem } from "../parse/fields/json-path.js";
import { selectorProblem } from "../parse/html/selectors.js";
import { isBlank } from "../policy/change/ignored-text.js";
import { type Kind, word } from "./kinds.js";
import { pattern } from "./rule-kinds.js";
import { parsed, problemIn } from "./schema.js";

const FIELD = /^(?:((?:[/*]|https?:|[\w-]+\.)\S*)\s+)?([\p{L}_][\p{L}\p{N}_-]*)(\[\])?\s*=\s*(.+)$/u;
const WITH_ATTRIBUTE = /^(.*?)\s*@([\w:.-]+)$/u;

export const selector: Kind<string, string> = { ...word, placeholder: "CSS", problemOf: selectorProblem };

/** `* p` and `div.post p` are selectors, so a pattern must hold a `/` to be told from one. */
const PATTERN_FIRST = /^((?:\/|https?:\/\/|localhost[:/])\S*|(?:\*|https?[:*]|[\w-]+\.)[^\s["']*)\s+(.+)$/su;
/** An escape, an argument or a comment, in which a selector too may hold a `/`. */
const SLASH_IN_CSS = /^\S*[\\(]|^\/\*\s.*\*\//s;

export const patternSelector: Kind<SelectorSetting, string> = {
  placeholder: "[PATTERN ]CSS",
  idOf: (rule) => rule.pattern ?? "",
  patternOf: (rule) => rule.pattern,
  problemOf: (rule) => selectorProblem(rule.selector),
  schema: parsed<SelectorSetting>((text) => {
    const [, where = "", rest = ""] = PATTERN_FIRST.exec(text) ?? [];
    const hasPattern = where.includes("/") && !where.startsWith("//");
    if (!hasPattern || (SLASH_IN_CSS.test(text) && !selectorProblem(text))) return { pattern: null, selector: text };
    return problemIn(pattern.schema, where) ?? { pattern: where, selector: rest };
  }),
};

/**
 * Selectors with a pattern add up. Of those without one, the last flag wins, but the entries of an array in the config
 * file are joined into one selector.
 */
export const addedSelector: Kind<SelectorSetting, string> = {
  ...patternSelector,
  idOf: (rule) => (rule.pattern === null ? "" : `${rule.pattern} ${rule.selector}`),
  gatherInFile(texts) {
    const plain = texts.filter((text) => patternSelector.schema.parse(text).pattern === null);
    return plain.length < 2 ? texts : [plain.join(", "), ...texts.filter((text) => !plain.includes(text))];
  },
};

const HOST = String.raw`(?:(?:\*\.)?(?:[a-z\d-]+\.)+[a-z][a-z\d-]+|localhost|\d+(?:\.\d+){3})(?::\d+)?`;
/** Text too may start with `*` and hold a `/`, so its first word is a pattern only if that is clearly an address. */
const ADDRESS_FIRST = new RegExp(
  String.raw`^((?:\/(?!\/)|(?:https?\*?|\*):\/\/|${HOST}\/|\*\/[\w-]*[a-z][\w-]*\/)\S*)\s+(.+)$`,
  "su",
);

export const patternText: Kind<TextSetting, string> = {
  placeholder: "[PATTERN ]TEXT",
  idOf: (rule) => `${rule.pattern ?? ""} ${rule.text}`,
  patternOf: (rule) => rule.pattern,
  schema: parsed<TextSetting>((typed) => {
    const [, where = null, text = typed] = ADDRESS_FIRST.exec(typed) ?? [];
    if (isBlank(text)) return { problem: "needs some text, as in 'Tip of the day:*'" };
    if (/^https?:\/\/[^\s*]*$/.test(typed))
      return { problem: "is a URL with no text after it; to ignore a line that holds this URL, put a * at each end" };
    return (where === null ? undefined : problemIn(pattern.schema, where)) ?? { pattern: where, text };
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
