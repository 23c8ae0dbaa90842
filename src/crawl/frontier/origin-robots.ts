import type { StoredRobots } from "../../model/origin.js";
import type { Settings } from "../../model/settings.js";
import type { FoundSitemap } from "../../model/work.js";
import { parseRobots, type Robots } from "../../parse/robots.js";
import { MINUTE } from "../../parse/units.js";
import { normalizeUrl } from "../../parse/url.js";
import type { HostSeeds } from "../../policy/host-seeds.js";
import { ROBOTS_MS } from "../../policy/recrawl.js";
import type { Rules } from "../../rules.js";

/** The robots.txt that is in force for one origin, and what remains to be done about a new one. */
export class OriginRobots {
  #file: StoredRobots | null = null;
  #rules: Robots | null = null;
  #sitemaps: readonly string[] = [];
  #unsaved: StoredRobots | null = null;
  #isChanged = false;

  /** Null where it forbids nothing, or is ignored. */
  get rules(): Robots | null {
    return this.#rules;
  }

  get crawlDelayMs(): number {
    return this.#rules?.crawlDelayMs ?? 0;
  }

  get isPrivate(): boolean {
    return this.#file?.state === "private";
  }

  /** It differs from the stored one, and the URLs which that one blocked have yet to be looked at again. */
  get isChanged(): boolean {
    return this.#isChanged;
  }

  /** Whether it has to be read before the origin's next request. */
  isDue(settings: Settings, hostSeeds: HostSeeds, now: number): boolean {
    if (!this.#file) return !settings.ignoreRobots || settings.sitemaps;
    if (this.isPrivate && (settings.allowPrivate || hostSeeds.named)) return true;
    const ageMs = now - this.#file.readAt;
    return ageMs >= ROBOTS_MS || ageMs < -MINUTE;
  }

  /** Puts a file in force. With `isNews` it is also to be stored. */
  adopt(file: StoredRobots, isNews: boolean, { agent, settings }: Rules): void {
    if (isNews) {
      this.#isChanged ||= this.#file !== null && file.state !== "private" && !isSameFile(this.#file, file);
      this.#unsaved = file;
    }
    const parsed = file.body && parseRobots(file.body, agent);
    this.#file = file;
    this.#rules = settings.ignoreRobots ? null : parsed;
    this.#sitemaps = parsed?.sitemaps ?? [];
  }

  reconsidered(): void {
    this.#isChanged = false;
  }

  /**
   * A changed file is stored only after its blocked URLs have been reconsidered, so that a kill cannot hide the change.
   */
  takeUnsaved(): StoredRobots | null {
    const file = this.#isChanged ? null : this.#unsaved;
    if (file) this.#unsaved = null;
    return file;
  }

  /**
   * The sitemaps that it names, or else the usual address as a guess; and `/llms.txt`, if it mentions that or
   * `asksForLlmsTxt`. `owner` is the origin's home page.
   */
  sitemaps(owner: string, asksForLlmsTxt: boolean): FoundSitemap[] {
    const urls = new Set(this.#sitemaps.flatMap((written) => normalizeUrl(written, owner) ?? []));
    const source = urls.size > 0 ? "sitemap" : "guess";
    if (urls.size === 0) urls.add(`${owner}sitemap.xml`);
    const found = Array.from(urls, (url): FoundSitemap => ({ url, source, owner, nesting: 0, foundOn: null }));
    const url = `${owner}llms.txt`;
    // It has no line of its own, so sites name it in a comment, an `Allow` or a field that they have made up.
    const isMentioned = Buffer.from(this.#file?.body ?? []).includes("/llms.txt");
    if ((asksForLlmsTxt || isMentioned) && !urls.has(url))
      found.push({ url, source: "guess", owner, nesting: 0, foundOn: null });
    return found;
  }
}

function isSameFile(a: StoredRobots, b: StoredRobots): boolean {
  const none = new Uint8Array();
  return a.state === b.state && Buffer.compare(a.body ?? none, b.body ?? none) === 0;
}
