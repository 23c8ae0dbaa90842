import { unescape } from "node:querystring";
import { LIMITS } from "../model/limits.js";

/** Parameters that only say where a visitor came from or which session they hold. None of them selects content. */
const NOISE_NAMES = [
  "utm_\\w+|mtm_\\w+|pk_(?:campaign|kwd|keyword|source|medium)|_openstat",
  "gclid|gclsrc|dclid|gbraid|wbraid|gad_source|gad_campaignid|srsltid|_ga|_gl",
  "fbclid|igshid|msclkid|twclid|ttclid|yclid|ysclid|li_fat_id|s_kwcid",
  "mc_cid|mc_eid|mkt_tok|_hsenc|_hsmi|__hssc|__hstc|__hsfp|hsctatracking|vero_id|vero_conv|oly_anon_id|oly_enc_id",
  "jsessionid|phpsessid|aspsessionid[a-z]{8}|oscsid|zenid",
].join("|");
/** These names also number stories and conference talks, so they go only when the value is a session token. */
const SESSION_TOKEN = "(?:sid|sessid|session_?id)=[0-9a-f]{32}";
const NOISE = `(?:(?:${NOISE_NAMES})(?:=|&|$)|${SESSION_TOKEN}(?:&|$))`;
const NOISE_PARAMETER = new RegExp(`^${NOISE}`, "i");
const NOISE_IN_QUERY = new RegExp(`[?&]${NOISE}`, "i");
const SESSION_IN_PATH = /;(?:jsessionid|phpsessid)=[^/;]*/gi;

/**
 * Resolves a URL as a browser does, less its fragment, credentials and tracking or session parameters.
 * Gives null if it is invalid or not http(s). Normalising the result again changes nothing.
 */
export function normalizeUrl(input: string, base?: string): string | null {
  const url = URL.parse(input, base);
  return url !== null && isHttp(url) ? normalizeParsed(url) : null;
}

/** A name longer than DNS allows is no host's, and would not fit in an index. */
export function isHttp(url: URL): boolean {
  return (url.protocol === "https:" || url.protocol === "http:") && url.hostname.length <= LIMITS.hostLength;
}

/** `normalizeUrl` for an http(s) URL that is already parsed. It may change `url`. */
export function normalizeParsed(url: URL): string {
  if (url.username !== "" || url.password !== "") {
    url.username = "";
    url.password = "";
  }
  // Through the setter, because what is left of a segment may be "..".
  if (url.pathname.includes(";")) url.pathname = url.pathname.replace(SESSION_IN_PATH, "");
  const { href } = url;
  const hash = href.indexOf("#");
  return dropNoiseParameters(hash < 0 ? href : href.slice(0, hash));
}

/**
 * The hash route in a link, such as `#/guide` or `#!/guide?page=2`, as a browser spells it; empty if it has none. An
 * anchor after it is no part of it, and a bare `#/` is where a page starts anyway.
 */
export function routeIn(href: string): string {
  const mark = href.indexOf("#");
  if (mark < 0 || !(href.startsWith("#/", mark) || href.startsWith("#!/", mark))) return "";
  const [, path = ""] = (URL.parse(href.slice(mark), "http://host/")?.hash ?? "").split("#", 2);
  const route = dropNoiseParameters(`#${path}`);
  return route === "#/" || route === "#!/" ? "" : route;
}

/** What a server knows of a normalised URL, or of its target. */
export function withoutRoute(url: string): string {
  const mark = url.indexOf("#");
  return mark < 0 ? url : url.slice(0, mark);
}

/** Takes tracking and session parameters out of a URL, and leaves the rest as written. */
export function dropNoiseParameters(url: string): string {
  if (!url.includes("?") || !NOISE_IN_QUERY.test(url)) return url;
  return withoutParameters(url, (parameter) => NOISE_PARAMETER.test(parameter));
}

/** A normalised URL less the query parameters with these names, which may be written with escapes or without. */
export function dropParameters(url: string, names: readonly string[]): string {
  if (names.length === 0 || !url.includes("?")) return url;
  return withoutParameters(url, (parameter) => {
    const [name = ""] = parameter.split("=", 1);
    return names.includes(name) || names.includes(unescape(name));
  });
}

function withoutParameters(url: string, isDropped: (parameter: string) => boolean): string {
  // A route may have a query of its own.
  const route = url.indexOf("#");
  if (route > 0)
    return [url.slice(0, route), url.slice(route)].map((part) => withoutParameters(part, isDropped)).join("");
  const mark = url.indexOf("?");
  if (mark < 0) return url;
  const parameters = url.slice(mark + 1).split("&");
  const kept = parameters.filter((parameter) => !isDropped(parameter));
  if (kept.length === parameters.length) return url;
  const query = kept.join("&");
  return query === "" ? url.slice(0, mark) : `${url.slice(0, mark)}?${query}`;
}

/** Splits a normalised URL. `host` has no port (an IPv6 address keeps its brackets); `target` is path, query and any route. */
export function splitUrl(url: string): { origin: string; host: string; target: string } {
  const hostStart = url.indexOf(":") + 3;
  const pathStart = url.indexOf("/", hostStart);
  const origin = url.slice(0, pathStart);
  const portMark = origin.indexOf(":", url[hostStart] === "[" ? origin.indexOf("]") : hostStart);
  return { origin, host: origin.slice(hostStart, portMark < 0 ? pathStart : portMark), target: url.slice(pathStart) };
}

/** Where a Location header points, given its latin1 value. Null if it is empty, invalid or not http(s). */
export function redirectTarget(location: string, base: string): string | null {
  return /^[ \t]*$/.test(location) ? null : normalizeUrl(escapeHeaderBytes(location), base);
}

/** Browsers send the raw bytes of a URL in a header back as they came, whatever encoding the server meant. */
export function escapeHeaderBytes(value: string): string {
  return value.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
}
