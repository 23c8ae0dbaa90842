import { shown } from "../../config/names.js";
import { checkAs } from "../../config/options.js";
import type { SelectorSetting } from "../../model/settings.js";
import { selectAll } from "../../parse/html/selectors.js";
import { compileUrlPattern } from "../../parse/pattern.js";
import { splitUrl } from "../../parse/url.js";
import { ignoresLine } from "../../policy/change/ignored-text.js";
import { Extractions } from "../../policy/extraction-rules.js";
import type { StoredChange } from "../../store/history.js";
import type { StoredPage } from "../../store/pages.js";
import { PageView } from "../page-view.js";
import type { Source } from "../source.js";
import type { ChangeOptions } from "./change.js";
import { Compared, type Versions } from "./compared.js";
import { hiddenIn, pagesAround, sitewideByOrigin, successorsIn } from "./sitewide.js";

type TriedRules = Pick<ChangeOptions, "ignoreText" | "ignoreSelector" | "changeSelector">;

/** A selector that is being tried, and how far it has got. */
interface Tried extends SelectorSetting {
  flag: string;
  appliesTo: (url: string) => boolean;
  reached: "no page" | "no HTML" | "no element" | "an element";
}

const WHY_IDLE = {
  "no page": "is for none of the pages whose changes were tried",
  "no HTML": "could not be tried, since the HTML of those versions was not kept",
  "no element": "matches nothing on any page that it was tried on",
};

/** Rules that are tried on the stored versions, on top of the crawl's own. It changes nothing. */
export class Trial {
  readonly isEmpty: boolean;
  readonly #source: Source;
  readonly #own: Extractions;
  readonly #withRules: Extractions;
  readonly #selectors: Tried[];
  readonly #reaches: ((url: string) => boolean)[];
  readonly #successors = new Map<string, (line: string) => string>();
  #sitewide: Promise<Map<string, StoredChange[]>> | undefined;
  #hasTried = false;

  constructor(source: Source, rules: TriedRules) {
    const texts = checkAs("ignoreText", rules.ignoreText, "--ignore-text");
    const ignored = checkAs("ignoreSelector", rules.ignoreSelector, "--ignore-selector");
    const watched = checkAs("changeSelector", rules.changeSelector, "--change-selector");
    const { settings } = source;
    this.#reaches = [...texts, ...ignored, ...watched].map(({ pattern }) => compileUrlPattern(pattern ?? "/"));
    this.isEmpty = this.#reaches.length === 0;
    this.#source = source;
    this.#own = new Extractions(settings);
    this.#withRules = new Extractions({
      ...settings,
      ignoreTexts: [...settings.ignoreTexts, ...texts],
      ignoreSelectors: [...settings.ignoreSelectors, ...ignored],
      changeSelectors: [...settings.changeSelectors, ...watched],
    });
    const tried = (flag: string) => (rule: SelectorSetting) =>
      ({ ...rule, flag, appliesTo: compileUrlPattern(rule.pattern ?? "/"), reached: "no page" }) satisfies Tried;
    this.#selectors = [...ignored.map(tried("--ignore-selector")), ...watched.map(tried("--change-selector"))];
  }

  /** The versions as the rules would have them compared; null if no change is then left. */
  compare(versions: Versions): Compared | null {
    const { change, before, after } = versions;
    const isEdit = change.kind === "changed";
    if (isEdit) this.#lookIn(change.url, [after, before]);
    const compared = new Compared(versions, this.#withRules.for(change.url));
    const isTried = isEdit && this.#reaches.some((matches) => matches(change.url));
    return !isTried || compared.isLeft ? compared : null;
  }

  /** Picks the lines of a `sitewide` change that the rules would have quieted. Selectors are tried on the page that it names. */
  async quietedIn(change: StoredChange): Promise<(line: string) => boolean> {
    const { url } = change;
    const rules = { wide: this.#own.for(url), narrow: this.#withRules.for(url) };
    const ignores = ignoresLine(rules.narrow.ignoreText);
    if (!this.#selectors.some(({ appliesTo }) => appliesTo(url))) return ignores;
    const pages = await pagesAround(this.#source.store, change);
    this.#lookIn(url, pages);
    const isHidden = hiddenIn(pages, rules, await this.#successorsOn(splitUrl(url).origin));
    return (line) => ignores(line) || isHidden(line);
  }

  async #successorsOn(origin: string): Promise<(line: string) => string> {
    const byOrigin = await (this.#sitewide ??= sitewideByOrigin(this.#source.store));
    const successorOf = this.#successors.get(origin) ?? successorsIn(byOrigin.get(origin) ?? []);
    this.#successors.set(origin, successorOf);
    return successorOf;
  }

  /** A sentence for each selector that has had no effect on the changes tried so far. */
  get warnings(): string[] {
    return this.#selectors.flatMap(({ flag, pattern, selector, reached }) => {
      if (reached === "an element" || !this.#hasTried) return [];
      return `${flag} ${shown(pattern === null ? selector : `${pattern} ${selector}`)} ${WHY_IDLE[reached]}`;
    });
  }

  /** Notes what the selectors find in these versions of a page. One that has found something is not looked for again. */
  #lookIn(url: string, pages: readonly StoredPage[]): void {
    this.#hasTried = true;
    const open = this.#selectors.filter(({ reached, appliesTo }) => reached !== "an element" && appliesTo(url));
    if (open.length === 0) return;
    const documents = pages.flatMap((page) => new PageView(page).htmlDocument() ?? []);
    for (const tried of open) {
      if (documents.some((root) => selectAll(root, tried.selector).length > 0)) tried.reached = "an element";
      else if (documents.length > 0) tried.reached = "no element";
      else if (tried.reached === "no page") tried.reached = "no HTML";
    }
  }
}
