import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { type Found, StaticFolder, typeOfFile } from "../fetch/folder/static-folder.js";
import type { Fetcher, FetchResult } from "../model/fetcher.js";
import type { StopReason } from "../model/run.js";
import { parsePage } from "../parse/html/page.js";
import { isHtml } from "../parse/http/media-type.js";
import { CSS_TYPE } from "../parse/references/css.js";
import { Routes } from "../parse/routes.js";
import { compileUrlPattern } from "../parse/pattern.js";
import { splitUrl } from "../parse/url.js";
import { isCommand, marksOf } from "../policy/actions/links.js";
import { ScopeRules } from "../policy/scope.js";
import { PageView } from "../report/page-view.js";
import type { Store } from "../store/store.js";
import { NOT_ASKED, NOT_REACHED } from "./answers.js";
import { type Crawls, ofOwnOrigin } from "./crawls.js";
import type { Exclusions } from "./exclusions.js";
import { type Answer, type Document, OWN_ORIGIN, type Site, unchecked } from "./site.js";
import type { FolderTarget } from "./target.js";

/** A folder, read straight from the disk. Only the pages that are to be rendered go through a crawl. */
export class FolderSite implements Site {
  readonly routes = Routes.NONE;
  readonly sitemaps = new Map<string, string[]>();
  readonly #folder: StaticFolder;
  /** The base URL less its scheme, since a host serves both. */
  readonly #place: string;
  readonly #renders: ((url: string) => boolean)[];
  /** Outside links that their markup shows to be actions. */
  readonly #actions = new Set<string>();
  readonly #notes: string[] = [];
  #rendered: Store | null = null;
  #stoppedBy: StopReason = "done";

  constructor(
    private readonly target: FolderTarget,
    private readonly crawls: Crawls,
    private readonly exclusions: Exclusions,
  ) {
    this.#folder = new StaticFolder(target.path);
    this.#place = withoutScheme(target.base);
    this.#renders = crawls.parts.settings.render.map(compileUrlPattern);
  }

  async *pages(): AsyncGenerator<Document> {
    const { settings } = this.crawls.parts;
    const { only } = this.target;
    const names = only === null ? [...this.#folder.files()].filter((name) => isHtml(typeOfFile(name))) : [only];
    const all = names.map((name) => this.#urlOf(name)).filter((url) => only !== null || this.exclusions.wantsPage(url));
    const urls = all.slice(0, settings.maxPages);
    if (urls.length < all.length) this.#stoppedBy = "max-pages";
    await this.#render(urls.filter((url) => this.#isRendered(url)));
    const scope = new ScopeRules(settings);
    for (const url of urls) {
      if (this.crawls.elapsedMs > settings.maxTimeMs) return void (this.#stoppedBy = "max-time");
      const page = await this.page(url);
      if (!page) continue;
      for (const [to, links] of settings.checkExternal ? parsePage({ ...page, ...FOR_MARKS }).marked : [])
        if (scope.actionRule(to, marksOf(to, links)) !== null) this.#actions.add(to);
      yield page;
      // Lets a signal in.
      await setImmediate();
    }
  }

  async answer(url: string): Promise<Answer> {
    const found = this.#find(url);
    switch (found?.kind) {
      case undefined:
        if (url.startsWith(`${OWN_ORIGIN}/`)) return unchecked("it leads out of --base-url");
        return this.#actions.has(url) ? unchecked(NOT_ASKED.action) : { kind: "outside" };
      case "file":
        return { kind: "ok", document: this.#urlOf(found.name) };
      case "folder":
        return { kind: "redirect", to: url.replace(/\?|$/, "/$&") };
      case "elsewhere":
        return unchecked("a symbolic link leads out of the folder");
      case "missing":
        return { kind: "broken", status: 404, reason: found.why };
    }
  }

  async page(url: string): Promise<Document | null> {
    if (!this.#isRendered(url)) return this.#read(url, isHtml);
    const stored = await this.#rendered?.pages.page(ownUrl(url));
    const response = stored?.state === "ok" ? new PageView(stored).response : null;
    return response && { ...response, url, isRendered: true, copyOf: null };
  }

  async styleSheet(url: string): Promise<Document | null> {
    return this.#read(url, (type) => type === CSS_TYPE);
  }

  nameOf(url: string): string {
    const found = this.#find(url);
    return found?.kind === "file" ? join(this.target.shownAs, found.name) : url;
  }

  async ending(): ReturnType<Site["ending"]> {
    const { include, exclude } = this.crawls.parts.settings;
    const which = include.length + exclude.length > 0 ? " that --include and --exclude let in" : "";
    const whyEmpty = `${this.target.shownAs || "."} has no HTML file${which}`;
    return { stoppedBy: this.#stoppedBy, notes: this.#notes, whyEmpty: this.#notes[0] ?? whyEmpty };
  }

  /** Null if it is not under the base URL. */
  #find(url: string): Found | null {
    const [place = ""] = withoutScheme(url).split("?", 1);
    if (`${place}/` === this.#place) return { kind: "folder" };
    return place.startsWith(this.#place) ? this.#folder.find(place.slice(this.#place.length)) : null;
  }

  #urlOf(name: string): string {
    // The URL parser escapes the rest, as it does in a link.
    return new URL(`./${name.replace(/[%?#\\\t\n\r]/g, encodeURIComponent)}`, this.target.base).href;
  }

  #read(url: string, isWanted: (type: string) => boolean): Document | null {
    const found = this.#find(url);
    if (found?.kind !== "file" || !isWanted(typeOfFile(found.name))) return null;
    const headers = { "content-type": typeOfFile(found.name) };
    return { url, headers, bytes: this.#folder.read(found.name), isRendered: false, copyOf: null };
  }

  #isRendered(url: string): boolean {
    return this.#renders.some((matches) => matches(url) || matches(url.replace(/(?<=\/)index\.html?$/, "")));
  }

  /** They are crawled under our own origin, so that the base URL names no host that may then be private. */
  async #render(urls: readonly string[]): Promise<void> {
    if (urls.length === 0) return;
    const { store, summary } = await this.crawls.run({
      store: null,
      seeds: urls.map(ownUrl),
      settings: { ...ofOwnOrigin(this.crawls.parts.settings), render: ["/"], maxDepth: 0, ignoreRobots: true },
      fetcher: (network): Fetcher => ({
        fetch: async (request, signal) => this.#serve(request.url) ?? network.fetch(request, signal),
      }),
    });
    this.#rendered = store;
    if (summary.stoppedBy !== "done") this.#stoppedBy = summary.stoppedBy;
    for (const url of urls) {
      const record = await store.urls.url(ownUrl(url));
      if (record?.state === "ok" || record?.state === "redirect") continue;
      if (this.#stoppedBy === "done") this.#stoppedBy = "offline";
      this.#notes.push(`${this.nameOf(url)} was not rendered: ${record?.error ?? NOT_REACHED}`);
    }
  }

  /** Null for what is not ours to serve. */
  #serve(asked: string): FetchResult | null {
    const { origin, target } = splitUrl(asked);
    const url = origin === OWN_ORIGIN ? splitUrl(this.target.base).origin + target : asked;
    const found = this.#find(url);
    if (!found && origin !== OWN_ORIGIN) return null;
    if (found?.kind === "folder")
      return { kind: "response", status: 301, headers: { location: asked.replace(/\?|$/, "/$&") }, body: null };
    const file = this.#read(url, () => true);
    return { kind: "response", status: file ? 200 : 404, headers: file?.headers ?? {}, body: file?.bytes ?? null };
  }
}

const FOR_MARKS = { agent: "", text: false, isCommand };

function withoutScheme(url: string): string {
  return url.slice(url.indexOf(":"));
}

function ownUrl(url: string): string {
  return OWN_ORIGIN + splitUrl(url).target;
}
