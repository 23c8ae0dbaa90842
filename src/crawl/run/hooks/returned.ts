// What `onPage` returns. Before it could return fields, programs were free to return anything: the page itself, or a
// database's answer with `fields` of its own. So only an object that has `fields` and nothing else is taken for them.
import { isDeepStrictEqual } from "node:util";
import { messageOf, UsageError } from "../../../model/errors.js";
import type { HandedPage } from "./page.js";

/** The fields as JSON; null if there are to be none, and undefined if nothing was said of them. */
export function fieldsIn(returned: unknown, { page, extractedFields }: HandedPage): string | null | undefined {
  if (!isLiteral(returned) || Object.keys(returned).join() !== "fields") return undefined;
  const { fields } = returned;
  if (fields === null || fields === undefined) return fields;
  const refusal = (why: string, cause?: unknown): UsageError =>
    new UsageError(`the fields that onPage returned for ${page.url} cannot be stored: ${why}.`, { cause });
  let values: unknown;
  try {
    values = JSON.parse(JSON.stringify(fields, refuseLosses));
  } catch (error) {
    throw refusal(messageOf(error).replace(/\n.*/s, ""), error);
  }
  if (!isLiteral(values)) throw refusal("they are not an object of names and values");
  // A selector's value that is merely handed back must go on following its selector.
  const own = Object.entries(values).filter(([name, value]) => !isDeepStrictEqual(value, extractedFields?.[name]));
  return own.length === 0 ? null : JSON.stringify(Object.fromEntries(own));
}

/** Whether it looks like an attempt to return fields, which `fieldsIn` does not take for one. */
export function hasFieldsAmongOthers(returned: unknown, { page }: HandedPage): boolean {
  if (!isLiteral(returned) || Object.keys(returned).length < 2) return false;
  return isLiteral(returned.fields) && !isDeepStrictEqual(returned.fields, page.fields);
}

/** JSON would write each of these as `{}`. */
function refuseLosses(name: string, value: unknown): unknown {
  if (!(value instanceof Promise || value instanceof Map || value instanceof Set)) return value;
  throw new TypeError(`${name === "" ? "fields" : JSON.stringify(name)} is a ${value.constructor.name}`);
}

function isLiteral(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  // Not `Object.prototype`, since a test runner may load the program in a context with another.
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}
