// The names of the fields that `onPage` has returned are listed as they come, so that a table can have a column for each
// with no pass over the pages.
import { LIMITS } from "../model/limits.js";

export const FIELD_NAMES_KEY = "returned-fields";

/** In the order in which they were first returned. `listed` is the value that is stored under the key. */
export function fieldNamesIn(listed: string | null): string[] {
  return JSON.parse(listed ?? "[]") as string[];
}

/** `fields` are objects, as JSON. */
export function withNamesOf(listed: string | null, fields: readonly string[]): string {
  const names = new Set([
    ...fieldNamesIn(listed),
    ...fields.flatMap((json) => Object.keys(JSON.parse(json) as object)),
  ]);
  return JSON.stringify([...names].slice(0, LIMITS.returnedFieldNames));
}
