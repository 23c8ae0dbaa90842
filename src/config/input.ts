import { UsageError } from "../model/errors.js";
import { type Kind, toggle } from "./kinds.js";
import { type Named, shown } from "./names.js";
import { check } from "./schema.js";
import type { Setting } from "./table.js";
import * as z from "./zod.js";

/** Checked values as they would be typed, by the setting's key. Of entries with one id, the last counts. */
export type Texts = Record<string, string[]>;

type Scalar = string | number | boolean;
type Item = Scalar | Record<string, Scalar>;

const NUMBER = z.union([z.number(), z.literal(Number.POSITIVE_INFINITY)]);

/**
 * Checks a value and gives it as the texts that would be typed. `label` is what messages call the setting. In the
 * library a number means milliseconds for a duration; in a config file it needs its unit.
 */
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
  if (Array.isArray(input) && !setting.repeatable) throw new UsageError(`${label} takes one value, not several`);
  const texts = check(z.array(shapeOf(kind)), [input].flat(), label).flatMap((item) => {
    if (typeof item !== "object") return spell(item);
    return Object.entries(item).map(([name, value]) => `${name.trim()}${kind.joiner}${spell(value)}`);
  });
  for (const text of texts) {
    if (!text) throw new UsageError(`${label} needs a value`);
    const subject = kind.mask ? label : `${label} ${shown(text)}`;
    if (/[^\P{Cc}\t]/u.test(text) || (!kind.mask && text.includes("\t"))) {
      const advice = from === "file" ? "; to write a backslash, put the value in 'single quotes'" : "";
      throw new UsageError(`${subject} holds a line break or other control character${advice}`);
    }
    const value = check(kind.schema, text, subject);
    const problem = kind.problemOf?.(value);
    if (problem) throw new UsageError(`${subject} ${problem}`);
  }
  if (kind === toggle) return texts.map((text) => String(toggle.schema.parse(text) !== negated));
  return (from === "file" ? kind.gatherInFile?.(texts) : undefined) ?? kind.gather?.(texts) ?? texts;
}

/** What the library and the config file may give in place of text. */
function shapeOf(kind: Kind): z.ZodMiniType<Item> {
  const error = ({ input }: { input?: unknown }) => {
    const isShowable = !kind.mask && (typeof input === "boolean" || typeof input === "number");
    return `takes ${kind.placeholder || "true or false"}, not ${isShowable ? input : `this ${typeof input}`}`;
  };
  // A union of one shape gives that shape's message.
  const shapes: z.ZodMiniType<Item>[] = [z.string({ error })];
  if (kind.native === "number") shapes.push(NUMBER);
  if (kind.native === "boolean") shapes.push(z.literal([true, false, 0, 1]));
  if (kind.joiner) shapes.push(z.record(z.string(), z.union([z.string(), NUMBER])));
  return z.union(shapes, { error });
}

/** What tells an entry from the others of its setting. A setting that is not repeatable has just the one, "". */
export function entryId({ kind }: Setting, text: string): string {
  return kind.idOf?.(kind.schema.parse(text)) ?? "";
}

/** Where two entries have one id, the later takes the earlier's place. */
export function distinct(setting: Setting, ...lists: (readonly string[] | undefined)[]): string[] {
  return [...new Map(lists.flatMap((list = []) => list.map((text) => [entryId(setting, text), text]))).values()];
}
