import { UsageError } from "../model/errors.js";
import * as z from "./zod.js";

/** Takes text as it would be typed. Its messages finish a sentence that starts with the setting and its value. */
export type Schema<Value> = z.ZodMiniType<Value, string>;

export interface Problem {
  problem: string;
}

/** Gives the value, or throws the first problem as one line that starts with `subject`. */
export function check<Value>(schema: z.ZodMiniType<Value>, input: unknown, subject: string): Value {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  throw new UsageError(`${subject} ${result.error.issues[0]?.message}`);
}

export function problemIn(schema: Schema<unknown>, text: string): Problem | undefined {
  const issue = schema.safeParse(text).error?.issues[0];
  return issue && { problem: issue.message };
}

/** The schema of a parser that gives a value or says what is wrong. */
export function parsed<Value>(parse: (text: string) => Value | Problem): Schema<Value> {
  return z.pipe(
    z.string(),
    z.transform((input: string, { issues }) => {
      const value = parse(input);
      if (isProblem(value)) issues.push({ code: "custom", input, message: value.problem });
      // zod gives out no value that has an issue.
      return value as Value;
    }),
  );
}

function isProblem(value: unknown): value is Problem {
  return typeof value === "object" && value !== null && "problem" in value;
}

/** A check that refuses text in which `wrong` is found. */
export function not(wrong: RegExp, problem: string) {
  return z.refine<string>((text) => !wrong.test(text), problem);
}
