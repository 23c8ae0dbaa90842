import { LIMITS } from "../../model/limits.js";
import { compactJson, type Json } from "../files/json.js";

/** A key, a place in a list (from its end if negative), or null for every member. */
type PathStep = string | number | null;

/** Where a field comes from, if not from a CSS selector. */
export interface JsonPath {
  source: "json" | "jsonld";
  steps: PathStep[];
}

const PREFIX = /^(json(?:-?ld)?):\s*/i;
const STEP = /\.?\[\s*(?:(-?\d+)|"([^"]*)"|'([^']*)'|\*?)\s*\]|\.([^.[\]]+)/gy;
/** The keys of JSON-LD that only wrap a value. */
const WRAPPERS = ["@value", "@list", "@set"];
/** Where a page's subject is, if not at the top: within an item for the page itself, or for a group of products. */
const HOLDERS = ["mainEntity", "hasVariant"];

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

type Item = Map<string, Json>;

/** The JSON-LD of a page as one graph. */
export class LinkedData {
  /** Those at the top of a block or of a `@graph`. */
  readonly #top: Item[] = [];
  readonly #all: Item[] = [];
  readonly #byId = new Map<Json | undefined, Item>();
  /** References may lead round in a ring, or many to one long list. */
  readonly #budget = { left: LIMITS.linkedValues as number };

  constructor(blocks: readonly Json[]) {
    for (const block of blocks) this.#add(block, true);
  }

  /** A path starts at any item at the top, or with the name of a type at any item of that type. */
  valuesAt(steps: readonly PathStep[]): Json[] {
    const [first, ...rest] = steps;
    if (first === "@graph") return this.valuesAt(rest);
    const typed = typeof first === "string" ? this.#all.filter((item) => typesOf(item).includes(first)) : [];
    if (typed.length > 0) return this.valuesFrom(typed, rest);
    const found = this.valuesFrom([this.#top], steps);
    if (found.length > 0 || typeof first !== "string") return found;
    return HOLDERS.flatMap((holder) => this.valuesFrom([this.#top], [holder, ...steps]));
  }

  valuesFrom(starts: readonly Json[], steps: readonly PathStep[]): Json[] {
    return valuesAt(starts, steps, (value) => this.#resolve(value), this.#budget);
  }

  #resolve(value: Json): Json {
    if (!(value instanceof Map)) return value;
    if (value.has("@id") && isReference(value)) return this.#byId.get(value.get("@id")) ?? value;
    return value.get(WRAPPERS.find((key) => value.has(key)) ?? "@value") ?? value;
  }

  #add(value: Json, isTop: boolean): void {
    if (Array.isArray(value)) for (const member of value) this.#add(member, isTop);
    if (!(value instanceof Map)) return;
    if (isTop && (value.has("@type") || !value.has("@graph"))) this.#top.push(value);
    const id = value.get("@id");
    if (id === undefined || !isReference(value)) {
      this.#all.push(value);
      if (typeof id === "string" && !this.#byId.has(id)) this.#byId.set(id, value);
    }
    for (const [key, inner] of value) if (key !== "@context") this.#add(inner, isTop && key === "@graph");
  }
}

/** It says nothing of its own, and names an item that is given elsewhere. */
function isReference(item: Item): boolean {
  return item.size === 1 || (item.size === 2 && item.has("@type"));
}

/** `https://schema.org/Product` and `schema:Product` are `Product`. */
function typesOf(item: Item): string[] {
  return [item.get("@type") ?? []].flat().flatMap((type) => {
    if (typeof type !== "string") return [];
    return type.slice(Math.max(type.lastIndexOf("/"), type.lastIndexOf("#"), type.lastIndexOf(":")) + 1);
  });
}
