import { LIMITS } from "../../model/limits.js";
import type { Json } from "../files/json.js";
import { type PathStep, valuesAt } from "./json-path.js";

/** The keys of JSON-LD that only wrap a value. */
const WRAPPERS = ["@value", "@list", "@set"];
/** Where a page's subject is, if not at the top: within an item for the page itself, or for a group of products. */
const HOLDERS = ["mainEntity", "hasVariant"];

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
