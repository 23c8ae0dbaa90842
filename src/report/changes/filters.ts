import { shown } from "../../config/names.js";
import { suggestion } from "../../config/suggestion.js";
import { checkAs } from "../../config/options.js";
import { UsageError } from "../../model/errors.js";
import type { Fields } from "../../model/page.js";
import { compileUrlPattern } from "../../parse/pattern.js";
import { splitUrl } from "../../parse/url.js";
import { folded, ignoresLine } from "../../policy/change/ignored-text.js";
import type { StoredChange } from "../../store/history.js";
import { FIELD_PREFIX } from "../columns.js";
import { PageView } from "../page-view.js";
import { type ChangeOptions, isOutage } from "./change.js";
import type { Compared } from "./compared.js";
import { movementOf } from "./figures.js";

/**
 * Which changes a reader wants. A change must pass each filter that is given, by any one of its values. `down` and `up`
 * pass those that look at words and numbers, since a site that is down cannot show what is being waited for.
 */
export class Filters {
  readonly isEmpty: boolean;
  /** It takes more than a change's own row to decide. */
  readonly readsVersions: boolean;
  readonly #include: { page: Matches; site: Matches }[];
  readonly #exclude: { page: Matches; site: Matches }[];
  readonly #words: string[];
  readonly #moves: { name: string; way: "fell" | "rose" }[];

  constructor(options: ChangeOptions, fields: readonly { name: string }[]) {
    this.#include = checkAs("include", options.include, "--include").map((pattern) => ({
      page: compileUrlPattern(pattern),
      site: reachesSite(pattern),
    }));
    this.#exclude = checkAs("exclude", options.exclude, "--exclude").map((pattern) => ({
      page: compileUrlPattern(pattern),
      site: coversSite(pattern),
    }));
    this.#words = checkAs("notifyMatch", options.match, "--match").map(folded);
    const names = [...new Set(fields.map(({ name }) => name))];
    this.#moves = (["fell", "rose"] as const).flatMap((way) =>
      [options[way] ?? []].flat().map((typed) => ({ name: checkField(`--${way}`, String(typed), names), way })),
    );
    this.readsVersions = this.#words.length + this.#moves.length > 0;
    this.isEmpty = !this.readsVersions && this.#include.length + this.#exclude.length === 0;
  }

  /** Whether it may pass, by all that needs no version. */
  admits({ url, kind, detail }: StoredChange): boolean {
    if (this.#moves.length > 0 && !isOutage({ kind }) && kind !== "changed" && kind !== "back") return false;
    const as = kind === "sitewide" || (isOutage({ kind }) && detail.outage?.scope !== "seed") ? "site" : "page";
    const isIncluded = this.#include.length === 0 || this.#include.some((pattern) => pattern[as](url));
    return isIncluded && !this.#exclude.some((pattern) => pattern[as](url));
  }

  /** For a change that has no versions behind it, and at most `lines` of its own. */
  passesAlone({ kind }: StoredChange, lines: readonly string[]): boolean {
    return isOutage({ kind }) || (this.#moves.length === 0 && this.#matches(() => lines));
  }

  passes(compared: Compared): boolean {
    return this.#hasMoved(compared) && this.#matches(() => textsOf(compared));
  }

  #matches(texts: () => readonly string[]): boolean {
    if (this.#words.length === 0) return true;
    return texts()
      .map(folded)
      .some((text) => this.#words.some((word) => text.includes(word)));
  }

  #hasMoved({ versions: { before, after }, extraction }: Compared): boolean {
    if (this.#moves.length === 0) return true;
    const [was, is] = [before, after].map((page) => new PageView(page).fields(extraction));
    return this.#moves.some(({ name, way }) => movementOf(was?.[name], is?.[name])[way]);
  }
}

type Matches = (url: string) => boolean;

/** Whether a pattern can match some URL of a site. One that names no host can on any. */
function reachesSite(pattern: string): Matches {
  if (pattern.startsWith("/")) return () => true;
  const matches = [pattern, /^(?:[a-z*]+:\/\/)?[^/]*\/?/i.exec(pattern)?.[0] ?? pattern].map(compileUrlPattern);
  return (url) => matches.some((each) => each(url));
}

/** Whether it matches all URLs of a site, which a pattern with an open end does if it matches the root. */
function coversSite(pattern: string): Matches {
  const matches = compileUrlPattern(pattern);
  return (url) => !pattern.endsWith("$") && matches(`${splitUrl(url).origin}/`);
}

function checkField(flag: string, typed: string, names: readonly string[]): string {
  const name = names.find((known) => typed === known || typed === FIELD_PREFIX + known || typed === `${known}[]`);
  if (name !== undefined) return name;
  const advice =
    names.length === 0
      ? "; the crawl has none, so name one first, as in `crawlite config set extract price=.price`"
      : suggestion(typed, names) || `; its fields are ${names.join(", ")}`;
  throw new UsageError(`${flag} ${shown(typed)} is not a field of this crawl${advice}`);
}

/** The lines and the values of fields that came or went. With a page itself, all of its text does. */
function textsOf(compared: Compared): string[] {
  const { versions, extraction } = compared;
  const { kind } = versions.change;
  const edits = kind === "changed" || kind === "back" ? compared.edits : null;
  const edited = edits ? [...edits.removed, ...edits.added] : [];
  if (kind === "changed" && edits) {
    const { fieldsBefore, fieldsAfter } = compared.differences;
    return [...edited, ...compared.changedFields.flatMap((name) => editedValues(fieldsBefore, fieldsAfter, name))];
  }
  // Where an edit's two versions cannot be compared, any line of what is kept may be the one.
  const pages = kind === "changed" ? [versions.before, versions.after] : [versions.after];
  const ignores = ignoresLine(extraction.ignoreText);
  const whole = pages.flatMap((page) => {
    const view = new PageView(page);
    const lines = view.mainLines(extraction);
    return [page.content?.title ?? "", ...lines, ...Object.values(view.fields(extraction) ?? {}).flatMap(valuesIn)];
  });
  return [...edited, ...whole.filter((line) => !ignores(line))];
}

/** Of a list, only the values that one side lacks. */
function editedValues(before: Fields | null | undefined, after: Fields | null | undefined, name: string): string[] {
  const [was, is] = [new Set(valuesIn(before?.[name])), new Set(valuesIn(after?.[name]))];
  return [...was, ...is].filter((value) => was.has(value) !== is.has(value));
}

function valuesIn(value: Fields[string] | undefined): string[] {
  return [value ?? []].flat();
}
