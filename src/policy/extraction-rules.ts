import { type Crawled, VOID } from "../model/page.js";
import type { Placed, Ruled, Settings } from "../model/settings.js";
import { CONTENT_VERSION } from "../parse/content/content.js";
import type { ExtractionRules } from "../parse/content/page-content.js";
import { formatOf } from "../parse/files/format.js";
import { shortHash } from "../parse/hash.js";
import { isHtml } from "../parse/http/media-type.js";
import { compileUrlPattern } from "../parse/pattern.js";
import { splitUrl } from "../parse/url.js";
import { storesFiles } from "./files.js";
import { rulesForHost } from "./host-rules.js";
import { mayBePdf } from "./outcome.js";

/** Changes whenever a release takes more from a response, so that a page has to be fetched again. */
const CAPTURE_VERSION = "1";
/** The version of the main content in databases of format 1. */
const REGIONS_VERSION = 1;
/** Changes whenever a release takes more from the browser. */
const RENDERED = "rendered-2";
const KEEPS = ["none", "text", "html"];

/** How a page was rendered; empty if it was not. Versions that differ in this cannot be compared. */
export function renderingOf(capture: string | null): string {
  return /\brendered\S*$/.exec(capture ?? "")?.[0] ?? "";
}

/** How one page is to be read and kept. */
export interface PageExtraction extends ExtractionRules {
  /** Names what is taken from a response, so that a page is read afresh when a later run wants more. */
  capture: string;
  /** The name that these rules have in a database of format 1, if they can be there. */
  formerName: string | null;
  /** The part of `capture` that stands for the files that are wanted of it; null if none are. */
  files: string | null;
  requireSelector: string | null;
  ignoreText: readonly string[];
  /** It is loaded in a browser. */
  renders: boolean;
}

export class Extractions {
  readonly #settings: Settings;
  readonly #patterns: Map<string, (url: string) => boolean>;
  readonly #hosts: Ruled<null>[];
  /** By the patterns and host rules that match. */
  readonly #made = new Map<string, PageExtraction>();

  constructor(settings: Settings) {
    this.#settings = settings;
    const { extract, contentSelectors, changeSelectors, ignoreSelectors, requireSelectors, ignoreTexts } = settings;
    const ruled: Placed[] = [
      extract,
      contentSelectors,
      changeSelectors,
      ignoreSelectors,
      requireSelectors,
      ignoreTexts,
    ].flat();
    const patterns = [
      ...ruled.flatMap(({ pattern }) => pattern ?? []),
      ...settings.render,
      ...(settings.assets ? settings.treatAsContent : []),
    ];
    this.#patterns = new Map(patterns.map((pattern) => [pattern, compileUrlPattern(pattern)]));
    this.#hosts = [...new Set(ruled.flatMap(({ host }) => host ?? []))].map((rule) => ({ rule, value: null }));
  }

  for(url: string): PageExtraction {
    const matching: string[] = [];
    for (const [text, matches] of this.#patterns) if (matches(url)) matching.push(text);
    const hosts = this.#hosts.length === 0 ? [] : rulesForHost(this.#hosts, splitUrl(url).host).map(({ rule }) => rule);
    const key = `${hosts.join()}\n${matching.join("\n")}`;
    const extraction = this.#made.get(key) ?? this.#make(matching, hosts.reverse());
    this.#made.set(key, extraction);
    return extraction;
  }

  /** Whether the settings now ask for something of a page that its last good visit did not take. */
  wantsMore(
    url: string,
    { capture, contentType, ownRole }: Pick<Crawled, "capture" | "contentType" | "ownRole">,
  ): boolean {
    if (capture === null) return false;
    if (capture.startsWith(VOID)) return true;
    const { pdf, checkAssets, feeds, store, ignoreNofollow } = this.#settings;
    const [had, now] = [capture.split(" "), this.for(url)];
    const kept = had.includes("none") ? "none" : had.includes("text") ? "text" : "html";
    const hasNewSelector =
      (now.fields.length > 0 || Boolean(now.contentSelector)) && had[0] !== now.name && had[0] !== now.formerName;
    if (!isHtml(contentType)) {
      if (pdf && !had.includes("pdf") && mayBePdf(contentType, url)) return true;
      return kept === "none" && formatOf(contentType, url) !== null && (store !== "none" || hasNewSelector);
    }
    return (
      (checkAssets && !had.includes("assets")) ||
      (now.files !== null && !had.includes(now.files)) ||
      (feeds && had.includes("no-feeds")) ||
      (now.renders && renderingOf(capture) !== renderingOf(now.capture)) ||
      KEEPS.indexOf(store) > KEEPS.indexOf(kept) ||
      (kept !== "html" && hasNewSelector) ||
      // A page with no role was visited by an early release, which kept no links of a page that says nofollow.
      (ignoreNofollow && ownRole === null)
    );
  }

  /** Of two rules for one thing, that with the longer pattern holds, and then that of the later of `hosts`. */
  #make(matching: readonly string[], hosts: readonly string[]): PageExtraction {
    const settings = this.#settings;
    const { extract, store, feeds, checkAssets, pdf, render, waitFor, downloads, dropParams } = settings;
    const rankOf = ({ host }: Placed): number => (host === undefined ? -1 : hosts.indexOf(host));
    const applying = <Rule extends Placed>(rules: readonly Rule[]): Rule[] =>
      rules
        .filter(({ pattern }) => pattern === null || matching.includes(pattern))
        .filter(({ host }) => host === undefined || hosts.includes(host))
        .sort((a, b) => (a.pattern?.length ?? 0) - (b.pattern?.length ?? 0) || rankOf(a) - rankOf(b));
    const fields = [...new Map(applying(extract).map((rule) => [rule.name, rule])).values()];
    const contentSelector = applying(settings.contentSelectors).at(-1)?.selector ?? null;
    const changeSelector = applying(settings.changeSelectors).at(-1)?.selector ?? null;
    const ignored = new Set(applying(settings.ignoreSelectors).map(({ selector }) => selector));
    const ignoreSelector = [...ignored].join(", ") || null;
    const selectors = [changeSelector, ignoreSelector, fields, ...(contentSelector ? [contentSelector] : [])];
    const isPlain = !changeSelector && !ignoreSelector && !contentSelector && fields.length === 0;
    const suffix = isPlain ? "" : `-${shortHash(JSON.stringify(selectors))}`;
    const name = CONTENT_VERSION + suffix;
    const renders = render.some((pattern) => matching.includes(pattern));
    // A tool's assets are not stored, so one that is to be content has to be read again.
    const isContent = settings.assets && settings.treatAsContent.some((pattern) => matching.includes(pattern));
    const wanted = JSON.stringify([settings.assets, isContent, downloads, downloads.length > 0 && dropParams]);
    const files = storesFiles(settings) ? `files-${shortHash(wanted).slice(0, 8)}` : null;
    // With the HTML at hand, a new selector needs no new response.
    const wants = [
      store === "html" ? CAPTURE_VERSION : `${name} ${store}`,
      !feeds && "no-feeds",
      checkAssets && "assets",
      files,
      pdf && "pdf",
      renders && (waitFor === null ? RENDERED : `${RENDERED}-${shortHash(waitFor)}`),
    ];
    const formerName = contentSelector ? null : REGIONS_VERSION + suffix;
    const capture = wants.filter(Boolean).join(" ");
    return {
      name,
      formerName,
      files,
      requireSelector: applying(settings.requireSelectors).at(-1)?.selector ?? null,
      ignoreText: [...new Set(applying(settings.ignoreTexts).map(({ text }) => text))],
      changeSelector,
      ignoreSelector,
      contentSelector,
      fields,
      renders,
      capture,
    };
  }
}
