import assert from "node:assert/strict";

/**
 * Checks a value twice. The compiler refuses a value whose declared type has become wider than `Value`, and the call
 * throws if what really came is not one.
 */
export type Check<Value> = (value: Value) => void;

/** With `satisfies`, a field that `Result` has lost is a compile error, and one that it has gained is not. */
export type Shape<Result> = { [Key in keyof Result]?: Check<Result[Key]> };

type AnyShape = Record<string, Check<never>>;
type Checked<Given> = Given extends Check<infer Value> ? Value : never;
type Optional<Given> = { [Key in keyof Given]: undefined extends Checked<Given[Key]> ? Key : never }[keyof Given];
type Described<Given> = { [Key in Exclude<keyof Given, Optional<Given>>]: Checked<Given[Key]> } & {
  [Key in Optional<Given>]?: Checked<Given[Key]>;
};

export const text: Check<string> = (value) => assert.equal(typeof value, "string");
export const number: Check<number> = (value) => assert.equal(typeof value, "number");
export const boolean: Check<boolean> = (value) => assert.equal(typeof value, "boolean");
export const time: Check<string> = (value) => assert.equal(new Date(value).toISOString(), value);
export const present: Check<unknown> = (value) => assert.notEqual(value, undefined);

export function nullable<Value>(check: Check<Value>): Check<Value | null> {
  return (value) => (value === null ? undefined : check(value));
}

export function optional<Value>(check: Check<Value>): Check<Value | undefined> {
  return (value) => (value === undefined ? undefined : check(value));
}

export function list<Value>(check: Check<Value>): Check<Value[]> {
  return (values) => values.forEach((value) => check(value));
}

/** A list that may not be empty, since nothing would then be checked. */
export function some<Value>(check: Check<Value>): Check<Value[]> {
  return (values) => {
    assert.notEqual(values.length, 0, "the list is empty");
    list(check)(values);
  };
}

export function object<Given extends AnyShape>(shape: Given): Check<Described<Given>> {
  return (value) => {
    for (const [key, check] of Object.entries(shape)) {
      try {
        check((value as Record<string, unknown>)[key] as never);
      } catch (error) {
        throw new Error(`field ${key}: ${(error as Error).message}`, { cause: error });
      }
    }
  };
}

export function rows<Given extends AnyShape>(shape: Given): Check<Described<Given>[]> {
  return some(object(shape));
}

export async function all<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const gathered: Item[] = [];
  for await (const item of items) gathered.push(item);
  return gathered;
}
