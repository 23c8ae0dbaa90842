import type { HTMLElement } from "node-html-parser";
import { LIMITS } from "../../model/limits.js";
import type { Fields } from "../../model/page.js";
import type { FieldRule } from "../../model/settings.js";
import { jsonLdTexts } from "../content/metadata.js";
import { type Json, parseJson } from "../files/json.js";
import { linesOf, linesOfEach } from "../selectors/text.js";
import { Matcher, ROOT } from "../selectors/matcher.js";
import { fieldText, type JsonPath, parseJsonPath, valuesAt } from "./json-path.js";
import { LinkedData } from "./linked-data.js";

/** What fields can be taken from. Each is called at most once, and only if a field needs it. */
export interface FieldSource {
  document(): HTMLElement | null;
  /** The body, if it is JSON. */
  json(): Json | undefined;
}

/** One match of `--each`. */
interface Row {
  fields: Fields;
  text(): string;
  /** Null for a value of JSON. */
  html(): string | null;
}

/** Where the fields of a row start. What is not named here is the whole page's. */
interface Place {
  element?: number;
  json?: Json;
  jsonld?: Json;
}

export function extractFields(document: HTMLElement, rules: readonly FieldRule[]): Fields {
  return new FieldReader({ document: () => document, json: () => undefined }).fields(rules);
}

/** Takes fields from one page or file. */
export class FieldReader {
  #matcher: Matcher | null | undefined;
  #linkedData: LinkedData | undefined;
  #json: Json[] | undefined;
  /** The fields that are the same for every row. */
  readonly #ofPage = new Map<FieldRule, Fields[string]>();
  readonly #paths = new Map<FieldRule, JsonPath | null>();

  constructor(private readonly source: FieldSource) {}

  fields(rules: readonly FieldRule[]): Fields {
    return this.#fieldsAt({}, rules);
  }

  /** `each` is a selector or a path, and the fields of the same sort are taken within each of its matches. */
  *rows(each: string, rules: readonly FieldRule[]): Generator<Row> {
    const path = parseJsonPath(each);
    if (path) {
      for (const value of this.#valuesAt(path, {})) {
        const fields = this.#fieldsAt({ [path.source]: value }, rules);
        yield { fields, text: () => fieldText(value), html: () => null };
      }
      return;
    }
    for (const [element, match] of this.#select(each, ROOT)) {
      const fields = this.#fieldsAt({ element }, rules);
      yield { fields, text: () => linesOf(match).join("\n"), html: () => match.toString() };
    }
  }

  #fieldsAt(place: Place, rules: readonly FieldRule[]): Fields {
    return Object.fromEntries(rules.map((rule) => [rule.name, this.#fieldAt(place, rule)]));
  }

  #fieldAt(place: Place, rule: FieldRule): Fields[string] {
    if (!this.#paths.has(rule)) this.#paths.set(rule, parseJsonPath(rule.selector));
    const path = this.#paths.get(rule);
    const isOfPage = place[path?.source ?? "element"] === undefined;
    const known = isOfPage ? this.#ofPage.get(rule) : undefined;
    if (known !== undefined) return known;
    const texts = path ? this.#pathTexts(path, rule.all, place) : this.#elementTexts(rule, place.element ?? ROOT);
    const value = rule.all ? texts : (texts[0] ?? null);
    if (isOfPage) this.#ofPage.set(rule, value);
    return value;
  }

  #elementTexts({ selector, attribute, all }: FieldRule, scope: number): string[] {
    const matches = this.#select(selector, scope).map(([, match]) => match);
    if (attribute) return matches.flatMap((match) => match.getAttribute(attribute) ?? []);
    return linesOfEach(all ? matches : matches.slice(0, 1)).map((lines) => lines.join("\n"));
  }

  #pathTexts(path: JsonPath, all: boolean, place: Place): string[] {
    const texts: string[] = [];
    let room: number = LIMITS.matchedChars;
    for (const value of this.#valuesAt(path, place)) {
      const text = fieldText(value);
      texts.push(text);
      if (!all || (room -= text.length) <= 0) break;
    }
    return texts;
  }

  #valuesAt({ source, steps }: JsonPath, { json, jsonld }: Place): Json[] {
    if (source === "json")
      return valuesAt(json === undefined ? (this.#json ??= [this.source.json() ?? null]) : [json], steps);
    this.#linkedData ??= new LinkedData(this.#blocks());
    return jsonld === undefined ? this.#linkedData.valuesAt(steps) : this.#linkedData.valuesFrom([jsonld], steps);
  }

  /** A JSON file may itself be JSON-LD. */
  #blocks(): Json[] {
    const root = this.#tree()?.index.root;
    if (!root) return (this.#json ??= [this.source.json() ?? null]);
    return jsonLdTexts(root).map((text) => parseJson(text) ?? null);
  }

  #select(css: string, scope: number): [number, HTMLElement][] {
    const matcher = this.#tree();
    if (!matcher) return [];
    const { elements, root } = matcher.index;
    return matcher.select(css, scope).map((at) => [at, elements[at] ?? root]);
  }

  #tree(): Matcher | null {
    if (this.#matcher === undefined) {
      const document = this.source.document();
      this.#matcher = document && new Matcher(document);
    }
    return this.#matcher;
  }
}
