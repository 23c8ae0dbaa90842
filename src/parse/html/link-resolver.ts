import { LIMITS } from "../../model/limits.js";
import { encodeQuery, encodesQueries } from "../encodings.js";
import { Routes } from "../routes.js";
import { dropNoiseParameters, isHttp, normalizeParsed, routeIn } from "../url.js";

/**
 * A path and query that the URL parser would leave as they are: no character that it escapes or rewrites, no `;` or
 * `:` in the path, and no segment that starts with a dot, plain or escaped.
 */
const PLAIN_TARGET = /(?:\/(?!\.|%2[eE])[\w!$%&()*+,.=@~-]*)+(?:\?[\w!$%&()*+,./:;=?@[\]~-]*)?$/y;
/** Longer links take the slow path, which keeps the pattern's backtracking stack small. */
const MAX_PLAIN_LENGTH = 2048;
const NOT_ASCII = /[\u0080-\uffff]/;
const [HASH, SLASH, QUESTION_MARK] = [0x23, 0x2f, 0x3f];
/** Stands for a valid URL that is not http(s). */
const OTHER_SCHEME = "";

export interface ResolvedLinks {
  urls: string[];
  others: number;
  /** Which of `urls` a link that was among those given leads to. */
  urlOf(href: string): string | null;
}

/** Resolves the links of one page. The results share no memory with the links as written. */
export class LinkResolver {
  private readonly base: string;
  /** Empty if the base is not http(s). */
  private readonly origin: string = "";
  private readonly folder: string = "";

  constructor(
    pageUrl: string,
    baseHref: string | undefined,
    private readonly encoding: string,
    private readonly routes = Routes.NONE,
    private readonly resolved = { chars: 0 },
  ) {
    const declared = baseHref === undefined ? null : URL.parse(this.withEncodedQuery(baseHref), pageUrl);
    const base = declared === null || /^(?:data|javascript):/.test(declared.protocol) ? URL.parse(pageUrl) : declared;
    this.base = base?.href ?? "about:blank";
    if (base !== null && isHttp(base)) {
      const { pathname } = base;
      this.origin = base.origin;
      this.folder = pathname.slice(0, pathname.lastIndexOf("/") + 1);
    }
  }

  /** For a `srcdoc`, which inherits the base of the page around it and is always in UTF-8. */
  forFrame(baseHref: string | undefined): LinkResolver {
    return new LinkResolver(this.base, baseHref, "utf-8", this.routes, this.resolved);
  }

  /** The normalised URL, or null if it is invalid or not http(s). */
  resolve(href: string): string | null {
    return this.classify(this.withoutAnchor(href)) || null;
  }

  /** The first `limit` distinct http(s) URLs in order, and how many links had another scheme. */
  resolveAll(hrefs: readonly string[], limit: number): ResolvedLinks {
    const urls = new Set<string>();
    const seen = new Map<string, string | null>();
    let others = 0;
    for (const written of hrefs) {
      const href = this.withoutAnchor(written);
      let url = seen.get(href);
      if (url === undefined) {
        // A long base multiplies with every link, so the characters are bounded as well as the count.
        if (urls.size === limit || this.resolved.chars > LIMITS.resolvedLinkBytes) break;
        this.resolved.chars += this.base.length + href.length;
        url = this.classify(href);
        seen.set(href, url);
        if (url) urls.add(url);
      }
      if (url === OTHER_SCHEME) others++;
    }
    return { urls: [...urls], others, urlOf: (href) => seen.get(this.withoutAnchor(href)) || null };
  }

  private withoutAnchor(href: string): string {
    return this.routes.isEmpty || routeIn(href) === "" ? withoutFragment(href) : href;
  }

  private classify(href: string): string | null {
    if (this.routes.isEmpty) return this.documentOf(href);
    const url = this.documentOf(withoutFragment(href));
    return url && this.routes.pageOf(url + routeIn(href));
  }

  private documentOf(href: string): string | null {
    const plain = this.resolvePlain(href);
    if (plain !== null) return plain;
    const url = URL.parse(this.withEncodedQuery(href), this.base);
    if (url === null) return null;
    return isHttp(url) ? normalizeParsed(url) : OTHER_SCHEME;
  }

  /** Joins strings where that gives what the URL parser would, at a fraction of its cost. Otherwise null. */
  private resolvePlain(href: string): string | null {
    const { origin } = this;
    const first = href.charCodeAt(0);
    if (origin === "" || href === "" || href.length > MAX_PLAIN_LENGTH) return null;
    if (first === HASH || first === QUESTION_MARK || href.startsWith("//")) return null;

    let target = href.endsWith("#") ? href.slice(0, -1) : href;
    if (first !== SLASH) {
      const onThisSite = target[origin.length] === "/" && target.startsWith(origin);
      target = onThisSite ? target.slice(origin.length) : this.fromFolder(target);
    }
    // Matching makes V8 copy the parts into one string, which frees the result from the page.
    const url = origin + target;
    PLAIN_TARGET.lastIndex = origin.length;
    return PLAIN_TARGET.test(url) ? dropNoiseParameters(url) : null;
  }

  private fromFolder(path: string): string {
    const { folder } = this;
    let folderEnd = folder.length;
    let start = path.startsWith("./") ? 2 : 0;
    for (; path.startsWith("../", start); start += 3) {
      if (folderEnd > 1) folderEnd = folder.lastIndexOf("/", folderEnd - 2) + 1;
    }
    return folder.slice(0, folderEnd) + path.slice(start);
  }

  private withEncodedQuery(href: string): string {
    if (!encodesQueries(this.encoding) || !NOT_ASCII.test(href)) return href;
    const start = href.indexOf("?") + 1;
    const hash = href.indexOf("#");
    let end = hash < 0 ? href.length : hash;
    // The URL parser trims the ends and drops tabs and line breaks before it encodes anything.
    if (hash < 0) while (end > start && href.charCodeAt(end - 1) <= 0x20) end--;
    if (start === 0 || start > end) return href;
    return href.slice(0, start) + encodeQuery(this.encoding, href.slice(start, end).replace(/[\t\n\r]/g, ""));
  }
}

/** The `#` stays, because a space before it is part of the URL and a space at the very end is not. */
function withoutFragment(href: string): string {
  const hash = href.indexOf("#");
  return hash < 0 ? href : href.slice(0, hash + 1);
}
