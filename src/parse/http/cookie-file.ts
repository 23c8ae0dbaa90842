import { domainToASCII } from "node:url";
import { splitCells } from "../cells.js";
import { notPlainText } from "../text-file.js";
import { SECOND } from "../units.js";

export interface FileCookie {
  /** In lower case and punycode, with no leading dot. */
  domain: string;
  subdomains: boolean;
  path: string;
  secure: boolean;
  /** It is kept from the scripts of a rendered page. */
  httpOnly?: boolean;
  /** Null for a session cookie. */
  expiresAt: number | null;
  name: string;
  value: string;
}

interface CookieFile {
  cookies: FileCookie[];
  /** These quote nothing from the file: on a damaged line any field may be the secret. */
  problems: { line: number; problem: string }[];
}

const LAST_INSTANT = Date.UTC(9999, 11, 31);
const SPACED_FIELDS = /^(\S+)\s+(\S+)\s+(\S+)\s+(\S+)\s+(\S+)\s+(\S+)\s*(.*)$/s;

/** Reads a Netscape cookie file, as curl, wget and browser extensions write it. */
export function parseCookieFile(text: string): CookieFile {
  const isJson = /^\s*(?:\{|\[\s*[{\]])/.test(text);
  const problem = notPlainText(text) ?? (isJson && "this is JSON; export the cookies in Netscape (cookies.txt) format");
  if (problem) return { cookies: [], problems: [{ line: 1, problem }] };
  const file: CookieFile = { cookies: [], problems: [] };
  for (const [index, written] of text.split(/\r\n?|\n/).entries()) {
    const unquoted = written.startsWith('"') ? splitCells(written, "\t").join("\t") : written;
    const line = unquoted.trimStart().replace(/^#HttpOnly_/i, "");
    if (!line || line.startsWith("#")) continue;
    const cookie = parseLine(line);
    if (typeof cookie === "string") file.problems.push({ line: index + 1, problem: cookie });
    else file.cookies.push(line === unquoted.trimStart() ? cookie : { ...cookie, httpOnly: true });
  }
  return file;
}

/** The cookie, or what is wrong with the line. */
function parseLine(line: string): FileCookie | string {
  const tabbed = line.split("\t").map((field) => field.trim());
  const isTabbed = tabbed.length >= 6 && tabbed[1] && !tabbed.slice(7).some(Boolean);
  const fields = isTabbed ? tabbed : SPACED_FIELDS.exec(line.trim())?.slice(1);
  if (!fields) return "expected seven fields between tabs: domain, subdomains, path, secure, expiry, name and value";
  const [host = "", subdomains = "", path = "", secure = "", expiry = "", name = "", value = ""] = fields;

  const bareHost = host.replace(/^\./, "").replace(/^([^:]+|\[.*\]):\d+$/, "$1");
  const isBareIpv6 = /^[\da-f]*:[\da-f:]+$/i.test(bareHost);
  const domain = /[/?#\\]/.test(host) ? "" : domainToASCII(isBareIpv6 ? `[${bareHost}]` : bareHost);
  if (!domain || domain.startsWith(".")) return "the first field is not a domain";
  if (!/^(?:true|false)$/i.test(subdomains)) return "the second field (subdomains) must be TRUE or FALSE";
  if (path && !path.startsWith("/")) return "the third field (path) must start with /";
  if (!/^(?:true|false)$/i.test(secure)) return "the fourth field (secure) must be TRUE or FALSE";
  if (!/^(?:-?\d+(?:\.\d+)?(?:e\+?\d+)?)?$/i.test(expiry))
    return "the fifth field (expiry) must be seconds since 1970, or 0";
  if (/[=;\p{Cc}]/u.test(name) || !(name || value)) return "the sixth field is not a cookie name";
  if (/[;\p{Cc}]/u.test(value)) return "the value holds a semicolon or a control character";
  return {
    domain,
    subdomains: subdomains.toLowerCase() === "true",
    path: path || "/",
    secure: secure.toLowerCase() === "true",
    // Browser automation tools write -1 for a session cookie.
    expiresAt: Number(expiry) > 0 ? Math.min(Math.round(Number(expiry) * SECOND), LAST_INSTANT) : null,
    name,
    value,
  };
}
