import type { Param } from "../database.js";

/** A piece of a WHERE clause that can stand beside an AND, and its parameters. */
export interface Condition {
  test: string;
  params: Param[];
}

export const ALWAYS: Condition = { test: "TRUE", params: [] };

const joinedBy =
  (operator: string) =>
  (conditions: readonly Condition[]): Condition => ({
    test: `(${conditions.map(({ test }) => test).join(` ${operator} `)})`,
    params: conditions.flatMap(({ params }) => params),
  });

/** These two take one condition or more. */
export const allOf = joinedBy("AND");
export const anyOf = joinedBy("OR");
