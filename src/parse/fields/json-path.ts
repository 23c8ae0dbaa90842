import { compactJson, type Json } from "../files/json.js";

/** A key, a place in a list (from its end if negative), or null for every member. */
export type PathStep = string | number | null;

/** Where a field comes from, if not from a CSS selector. */
export interface JsonPath {
  source: "json" | "jsonld";
  steps: PathStep[];
}

const PREFIX = /^(json(?:-?ld)?):\s*/i;
const STEP = /\.?\[\s*(?:(-?\d+)|"([^"]*)"|'([^']*)'|\*?)\s*\]|\.([^.[\]]+)/gy;
export function isJsonPath(text: string): boolean {
  return PREFIX.test(text);
}

/** Null if it is not written as `json:items[0].name` or `jsonld:offers.price` is. */
export function parseJsonPath(text: string): JsonPath | null {
  const [prefix, name] = PREFIX.exec(text) ?? [];
  const written = text.slice(prefix?.length).trim();
  if (name === undefined || written === "") return null;
  const path = written.replace(/^\$(?=$|[.[])|^\.$/, "").replace(/^(?=[^.[])/, ".");
  const steps: PathStep[] = [];
  let read = 0;
  for (const [whole, place, double, single, key] of path.matchAll(STEP)) {
    steps.push(place === undefined ? (double ?? single ?? (key === "*" ? null : (key ?? null))) : Number(place));
    read += whole.length;
  }
  return read === path.length ? { source: name.length === 4 ? "json" : "jsonld", steps } : null;
}

/** Why a path cannot be used, to follow its text in a sentence; null if it can. */
export function pathProblem(text: string): string | null {
  return parseJsonPath(text)
    ? null
    : 'is not a path that can be used; write keys with dots between them, as in offers.price, items[0].name or ["a.b"]';
}

/** What a value is as a field: a string as it is, a number as it was written, and anything larger as JSON. */
export function fieldText(value: Json): string {
  return typeof value === "string" ? value : compactJson(value);
}

/**
 * The values that `steps` lead to. A key goes into each member of a list, and a list at the end gives its members.
 * `resolve` gives what a value stands for, and `budget` counts down the values that may still be met.
 */
export function valuesAt(
  starts: readonly Json[],
  steps: readonly PathStep[],
  resolve = (value: Json) => value,
  budget = { left: Number.POSITIVE_INFINITY },
): Json[] {
  let values = starts;
  const gather = (from: readonly Json[], take: (value: Json, into: Json[]) => void): Json[] => {
    const into: Json[] = [];
    for (const value of from) if (budget.left > 0) take(resolve(value), into);
    return into;
  };
  const add = (value: Json | undefined, into: Json[]): void => {
    if (budget.left-- > 0 && value !== undefined && value !== null) into.push(value);
  };
  const take = (value: Json, step: PathStep, into: Json[]): void => {
    if (Array.isArray(value)) {
      const isPlace = typeof step === "number" || /^\d+$/.test(step ?? "");
      if (isPlace) return add(value.at(Number(step)), into);
      for (const member of value) {
        if (budget.left-- <= 0) return;
        if (step === null) add(member, into);
        else take(resolve(member), step, into);
      }
    } else if (value instanceof Map && (step === null || value.has(String(step)))) {
      for (const member of step === null ? value.values() : [value.get(String(step))]) add(member, into);
    } else if (step === 0 || step === -1 || step === "0") {
      // Sites give one value where they could give a list of one.
      add(value, into);
    }
  };
  for (const step of steps) values = gather(values, (value, into) => take(value, step, into));
  return gather(values, (value, into) => {
    for (const member of Array.isArray(value) ? value : [value]) add(resolve(member), into);
  });
}
