import { createRequire } from "node:module";
import type * as Zod from "zod/mini";
import { UsageError } from "../model/errors.js";
import { BadValue, refuse, toggle } from "./kinds.js";
import { type Named, shown } from "./names.js";
import type { Setting } from "./table.js";

/** Checked values as they would be typed, by the setting's key. Of entries with one id, the last counts. */
export type Texts = Record<string, string[]>;

type Scalar = string | number | boolean;
type Item = Scalar | Record<string, Scalar>;

/** Runs `check`, and makes a refusal into one line that starts with `subject`. */
export function about<Result>(subject: string | (() => string), check: () => Result): Result {
  try {
    return check();
  } catch (error) {
    if (!(error instanceof BadValue)) throw error;
    throw new UsageError(`${typeof subject === "string" ? subject : subject()} ${error.message}`);
  }
}

/** `label` is what messages call the setting. A number is the kind's own unit only in the library. */
export function checkInput(
  { setting, negated }: Named,
  input: unknown,
  label: string,
  from: "code" | "file",
): string[] {
  const { kind } = setting;
  const spell = (value: Scalar) => {
    if (value === Number.POSITIVE_INFINITY) return kind.joiner ? "never" : "none";
    if (typeof value === "number" && from === "code" && kind.spell) return kind.spell(value);
    // Trimming would hide that the start of "\reports" was read as an escape.
    return kind.path ? String(value) : String(value).trim();
  };
  const texts = about(label, () => itemsOf(setting, input)).flatMap((item) => {
    if (typeof item !== "object") return spell(item);
    return Object.entries(item).map(([name, value]) => `${name.trim()}${kind.joiner}${spell(value)}`);
  });
  for (const text of texts) {
    about(kind.mask || !text ? label : `${label} ${shown(text)}`, () => {
      if (!text) refuse("needs a value");
      if (/[^\P{Cc}\t]/u.test(text) || (!kind.mask && text.includes("\t"))) {
        const advice = from === "file" ? "; to write a backslash, put the value in 'single quotes'" : "";
        refuse(`holds a line break or other control character${advice}`);
      }
      const value = kind.read(text);
      kind.check?.(value);
    });
  }
  if (kind === toggle) return texts.map((text) => String(toggle.read(text) !== negated));
  return kind.gather?.(texts) ?? texts;
}

function itemsOf(setting: Setting, input: unknown): Item[] {
  const items: unknown[] = Array.isArray(input) && setting.repeatable ? input : [input];
  // All that the command line passes has the right shape already, which spares it loading zod.
  const isPlain = (item: unknown): item is Scalar => typeof item === "string" || typeof item === setting.kind.native;
  if (items.every(isPlain)) return items;
  const { data } = shapeOf(setting).safeParse(items);
  if (data) return data;
  if (Array.isArray(input) && !setting.repeatable) refuse("takes one value, not several");
  const wanted = setting.kind === toggle ? "true or false" : setting.kind.placeholder;
  const wrong = items.find((item) => !isPlain(item));
  const isShowable = !setting.kind.mask && (typeof wrong === "boolean" || typeof wrong === "number");
  return refuse(`takes ${wanted}, not ${isShowable ? wrong : `this ${typeof wrong}`}`);
}

function shapeOf({ kind }: Setting): Zod.ZodMiniType<Item[]> {
  const z = createRequire(import.meta.url)("zod/mini") as typeof Zod;
  const number = z.union([z.number(), z.literal(Number.POSITIVE_INFINITY)]);
  const shapes: Zod.ZodMiniType<Item>[] = [z.string()];
  if (kind.native === "number") shapes.push(number);
  if (kind.native === "boolean") shapes.push(z.literal([0, 1]));
  if (kind.joiner) shapes.push(z.record(z.string(), z.union([z.string(), number])));
  return z.array(z.union(shapes));
}

/** What tells an entry from the others of its setting. A setting that is not repeatable has just the one, "". */
export function entryId({ kind }: Setting, text: string): string {
  return kind.idOf?.(kind.read(text)) ?? "";
}

/** Where two entries have one id, the later takes the earlier's place. */
export function distinct(setting: Setting, ...lists: (readonly string[] | undefined)[]): string[] {
  return [...new Map(lists.flatMap((list = []) => list.map((text) => [entryId(setting, text), text]))).values()];
}
