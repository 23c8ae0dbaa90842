import type { Crawled } from "../model/page.js";
import type { Settings } from "../model/settings.js";
import type { ExtractionRules } from "../parse/content/page-content.js";
import { shortHash } from "../parse/hash.js";
import { isHtml } from "../parse/http/media-type.js";
import { compileUrlPattern } from "../parse/pattern.js";
import { mayBePdf } from "./outcome.js";

/** Changes whenever a release takes page content in another way. */
const FORMAT_VERSION = "1";

const RENDERED = "rendered";
const KEEPS = ["none", "text", "html"];

/** A page as it was sent cannot be compared with the same page as its scripts left it. */
export function wasRendered(capture: string | null): boolean {
  return capture?.endsWith(RENDERED) ?? false;
}

/** How one page is to be read and kept. */
export interface PageExtraction extends ExtractionRules {
  /** Names what is taken from a response, so that a page is read afresh when a later run wants more. */
  capture: string;
  /** It is loaded in a browser. */
  renders: boolean;
}

export class Extractions {
  readonly #settings: Settings;
  readonly #patterns: Map<string, (url: string) => boolean>;
  /** By the patterns that match. */
  readonly #made = new Map<string, PageExtraction>();

  constructor(settings: Settings) {
    this.#settings = settings;
    const patterns = [...settings.extract.flatMap(({ pattern }) => pattern ?? []), ...settings.render];
    this.#patterns = new Map(patterns.map((pattern) => [pattern, compileUrlPattern(pattern)]));
  }

  for(url: string): PageExtraction {
    const matching =
      this.#patterns.size === 0 ? [] : [...this.#patterns].flatMap(([text, matches]) => (matches(url) ? text : []));
    const key = matching.join("\n");
    const extraction = this.#made.get(key) ?? this.#make(matching);
    this.#made.set(key, extraction);
    return extraction;
  }

  /** Whether the settings now ask for something of a page that its last good visit did not take. */
  wantsMore(
    url: string,
    { capture, contentType, ownRole }: Pick<Crawled, "capture" | "contentType" | "ownRole">,
  ): boolean {
    if (capture === null) return false;
    const { pdf, checkAssets, feeds, store, ignoreNofollow } = this.#settings;
    const [had, now] = [capture.split(" "), this.for(url)];
    if (!isHtml(contentType)) return pdf && !had.includes("pdf") && mayBePdf(contentType, url);
    const kept = had.includes("none") ? "none" : had.includes("text") ? "text" : "html";
    return (
      (checkAssets && !had.includes("assets")) ||
      (feeds && had.includes("no-feeds")) ||
      (now.renders && !wasRendered(capture)) ||
      KEEPS.indexOf(store) > KEEPS.indexOf(kept) ||
      (kept !== "html" && now.fields.length > 0 && had[0] !== now.name) ||
      // The release that judged no roles kept no link of a page that says nofollow.
      (ignoreNofollow && ownRole === null)
    );
  }

  /** Of two rules for one field, that with the longer pattern holds. */
  #make(matching: readonly string[]): PageExtraction {
    const { extract, changeSelector, ignoreSelector, store, feeds, checkAssets, pdf, render } = this.#settings;
    const rules = extract
      .filter(({ pattern }) => pattern === null || matching.includes(pattern))
      .sort((a, b) => (a.pattern?.length ?? 0) - (b.pattern?.length ?? 0));
    const fields = [...new Map(rules.map((rule) => [rule.name, rule])).values()];
    const isPlain = !changeSelector && !ignoreSelector && fields.length === 0;
    const name = isPlain
      ? FORMAT_VERSION
      : `${FORMAT_VERSION}-${shortHash(JSON.stringify([changeSelector, ignoreSelector, fields]))}`;
    const renders = render.some((pattern) => matching.includes(pattern));
    // With the HTML at hand, a new selector needs no new response.
    const wants = [
      store === "html" ? FORMAT_VERSION : `${name} ${store}`,
      !feeds && "no-feeds",
      checkAssets && "assets",
      pdf && "pdf",
      renders && RENDERED,
    ];
    return { name, changeSelector, ignoreSelector, fields, renders, capture: wants.filter(Boolean).join(" ") };
  }
}
