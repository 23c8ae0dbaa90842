import { timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";

/** The page runs its own script and style and nothing else, and may not put a string where markup goes. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
];

export const SAFE_HEADERS = {
  "content-security-policy": POLICY.join("; "),
  "x-content-type-options": "nosniff",
  // The address holds the token.
  "referrer-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "cross-origin-opener-policy": "same-origin",
  "cache-control": "no-store",
};

/** Any port passes, since a tunnel may forward another. A name that a site has pointed at loopback does not. */
const LOOPBACK = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/i;

/** Why a request is turned away; null if it is not. The token is in no cookie, since those go to every port. */
export function refusalOf({ headers }: IncomingMessage, query: URLSearchParams, token: string): string | null {
  const { host = "", origin } = headers;
  if (!LOOPBACK.test(host)) return "The dashboard answers only as 127.0.0.1 or localhost.";
  if (origin !== undefined && origin !== `http://${host}`) return "The dashboard answers no other site.";
  const [given, wanted] = [Buffer.from(query.get("token") ?? ""), Buffer.from(token)];
  if (given.length === wanted.length && timingSafeEqual(given, wanted)) return null;
  return "Open the whole address that `crawlite ui` printed. Its token is new at each start.";
}
