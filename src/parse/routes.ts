import { compileUrlPattern } from "./pattern.js";
import { normalizeUrl, routeIn, withoutRoute } from "./url.js";

/** Which hash routes are pages of their own: those that are rendered, since only a script can tell one from another. */
export class Routes {
  static readonly NONE = new Routes([]);
  readonly isEmpty: boolean;
  readonly #rendered: ((url: string) => boolean)[];

  /** `patterns` are those of `--render`. */
  constructor(patterns: readonly string[]) {
    this.isEmpty = patterns.length === 0;
    this.#rendered = patterns.map(compileUrlPattern);
  }

  /** The page that a normalised URL with any route stands for. */
  pageOf(url: string): string {
    return url.includes("#") && !this.#rendered.some((matches) => matches(url)) ? withoutRoute(url) : url;
  }

  /** `normalizeUrl`, but a route that is a page stays. */
  normalize(input: string, base?: string): string | null {
    const url = normalizeUrl(input, base);
    return url && this.pageOf(url + routeIn(input));
  }
}
