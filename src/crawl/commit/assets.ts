import { LIMITS } from "../../model/limits.js";
import { UNASKED } from "../../model/link-marks.js";
import type { PageClaim } from "../../model/work.js";
import type { CssLoads } from "../../parse/references/css.js";
import type { Rules } from "../../rules.js";
import type { Asset } from "../../store/batch.js";
import type { Extracted } from "../extract/extract.js";
import type { FileResult } from "../result.js";
import type { Outlinks } from "./outlinks.js";

type AssetRoute = Pick<Asset, "depth" | "foundOn" | "hops">;
type Wanted = FileResult["wanted"];

/** Gathers the URLs of one batch that are to be checked as assets, or stored as files. */
export class Assets {
  readonly all: Asset[] = [];

  constructor(
    private readonly rules: Pick<Rules, "scope" | "settings">,
    private readonly outlinks: Outlinks,
  ) {}

  /** Adds what a page loads, and gives the URLs that were added. A tool's assets may be checked, but are not stored. */
  addOfPage(
    { id, depth }: PageClaim,
    { assets, media }: Pick<Extracted, "assets" | "media">,
    isContent: boolean,
  ): string[] {
    if (assets.length + media.length === 0) return assets;
    const route = { depth: depth + 1, foundOn: id, hops: 0 };
    return [...this.#addLoaded(assets, isContent, route), ...this.#addLoaded(media, false, route)];
  }

  /**
   * Adds what a style sheet loads. Only its imports are read as style sheets, even if the server gives CSS for an
   * image.
   */
  addOfSheet({ imports, others }: CssLoads, isNeeded: boolean, route: AssetRoute): string[] {
    if (route.hops > LIMITS.sheetHops) return [];
    return [
      ...this.#addLoaded(imports, isNeeded, route),
      ...this.#addLoaded(others, isNeeded, { ...route, hops: LIMITS.sheetHops }),
    ];
  }

  /** With `isNeeded`, `--assets` stores these as files. Gives the URLs that were added. */
  #addLoaded(urls: readonly string[], isNeeded: boolean, route: AssetRoute): string[] {
    const { scope, settings } = this.rules;
    const wantedOf = (url: string): Wanted =>
      isNeeded && settings.assets ? "file" : scope.downloads(url) ? "download" : "asset";
    return urls.filter((url) => this.add(url, wantedOf(url), route));
  }

  /** Gives false if it is not taken. An action is recorded as a link would be, so that `why` can explain it. */
  add(url: string, wanted: Wanted, route: AssetRoute): boolean {
    const { scope, settings } = this.rules;
    if (url.length > LIMITS.urlLength || (wanted === "asset" && !settings.checkAssets)) return false;
    if (scope.actionRule(url) !== null) {
      this.outlinks.add(url, { ...route, doubtful: false, marks: UNASKED });
      return false;
    }
    const isFile = wanted !== "asset";
    // A file that is excluded is noted all the same, so that it is found should that change.
    const kind = isFile && scope.isExcluded(url) ? (settings.checkAssets ? "asset" : "unused") : wanted;
    this.all.push({ url, ...route, kind, isFile });
    return true;
  }
}
