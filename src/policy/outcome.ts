import { STATUS_CODES } from "node:http";
import type { Failure, FailureKind } from "../model/failure.js";
import type { FetchResult } from "../model/fetcher.js";
import { LIMITS } from "../model/limits.js";
import type { Headers, Validators } from "../model/page.js";
import type { Settings } from "../model/settings.js";
import type { PageClaim } from "../model/work.js";
import { formatOf } from "../parse/files/format.js";
import { headerValue } from "../parse/http/headers.js";
import { declaredType, isHtml, sniffType } from "../parse/http/media-type.js";
import { formatSize } from "../parse/units.js";
import { escapeHeaderBytes, redirectTarget } from "../parse/url.js";

/** What the last try at a page came to. */
export type Outcome =
  /** `html` is null for any other type; `pdf` or `file` is then set if that is to be read. */
  | {
      kind: "content";
      status: number;
      type: string | null;
      headers: Headers;
      html: Uint8Array | null;
      pdf?: Uint8Array;
      /** The body, if its type is that of a text file and it is within `--max-body`. `fileOf` reads it. */
      file?: Uint8Array;
    }
  | { kind: "unmodified"; headers: Headers }
  /** With `wall`, it is followed like any other and yet is a failure. */
  | { kind: "redirect"; status: number; to: string | null; wall?: Failure }
  | { kind: "missing"; status: number }
  | { kind: "failed"; status: number | null; failure: Failure };

export const PDF = "application/pdf";

type Reads = Pick<Settings, "maxBodyBytes" | "pdf">;

const REDIRECTS = new Set([300, 301, 302, 303, 307, 308]);
const REFUSALS = new Set([401, 403, 405, 429, 503]);
/** A seed of any other type may be a sitemap or a feed. */
const NEVER_A_SITEMAP = /^(?:image|video|audio|font)\/|^application\/(?:pdf|zip)$/;

export function isSuccess(status: number): boolean {
  return status >= 200 && status < 300;
}

/** What an error or a notice is sent as, where it is not HTML. */
export function isMessageType(type: string | null): boolean {
  return /^(?:text\/plain|application\/(?:problem\+)?json|(?:application|text)\/xml|)$/.test(type ?? "");
}

export function isPermanent(status: number | null): boolean {
  return status === 301 || status === 308;
}

/** Where a response redirects to, if that is an http(s) URL. */
export function redirectOf(result: FetchResult, url: string): string | null {
  if (result.kind !== "response" || !REDIRECTS.has(result.status)) return null;
  return redirectTarget(headerValue(result.headers, "location") ?? "", url);
}

export function validatorsOf(headers: Headers): Validators {
  return { etag: headerValue(headers, "etag") || null, lastModified: headerValue(headers, "last-modified") || null };
}

/** One line for a result that is no success. It starts with the kind of failure. */
export function errorOf(result: FetchResult): string {
  if (result.kind === "failure") return `${result.code}: ${result.message}`;
  return `HTTP ${result.status} ${STATUS_CODES[result.status] ?? ""}`.trim();
}

export function failureOf(result: FetchResult): Failure {
  return { kind: result.kind === "failure" ? result.code : "http", message: errorOf(result) };
}

/** A failure whose line starts with its kind. */
export function failure(kind: FailureKind, detail: string): Failure {
  return { kind, message: `${kind}: ${detail}` };
}

/** How much of a page's body to download. */
export function pageBodyLimit(
  claim: PageClaim,
  status: number,
  headers: Headers,
  { maxBodyBytes, pdf }: Reads,
): number {
  if (!isSuccess(status)) return refusalBodyLimit(status);
  const type = declaredType(headers);
  if (claim.seedId !== null && !NEVER_A_SITEMAP.test(type ?? "")) return Math.max(maxBodyBytes, LIMITS.sitemapBytes);
  const isRead = type === null || isHtml(type) || formatOf(type, claim.url) || (pdf && mayBePdf(type, claim.url));
  return isRead ? maxBodyBytes : 0;
}

/** The body of a refusal may show it to be a bot wall or a sign-in page. */
export function refusalBodyLimit(status: number): number {
  return REFUSALS.has(status) ? LIMITS.refusalBytes : 0;
}

export function mayBePdf(type: string | null, url: string): boolean {
  return (
    /^application\/(?:x-)?pdf$/.test(type ?? "") ||
    (/octet-stream|download/.test(type ?? "") && /\.pdf(?:$|\?)/i.test(url))
  );
}

export function outcomeOf(
  claim: PageClaim,
  result: FetchResult,
  conditional: boolean,
  { maxBodyBytes, pdf }: Reads,
): Outcome {
  const status = result.status ?? null;
  const failed = (why: Failure): Outcome => ({ kind: "failed", status, failure: why });
  const tooLarge = (): Outcome =>
    failed(failure("too-large", `the page is over --max-body (${formatSize(maxBodyBytes)})`));

  if (result.kind === "failure") {
    if (result.code !== "too-large") return failed(failureOf(result));
    const { headers = {} } = result;
    const type = declaredType(headers);
    return type === null || isHtml(type) || (pdf && mayBePdf(type, claim.url))
      ? tooLarge()
      : { kind: "content", status: status ?? 200, type, headers, html: null };
  }
  const { headers, body } = result;
  if (isSuccess(result.status)) {
    const type = declaredType(headers) ?? (body?.length ? sniffType(body) : null);
    if (pdf && body && mayBePdf(type, claim.url))
      return { kind: "content", status: result.status, type: PDF, headers, html: null, pdf: body };
    if (body && body.length <= maxBodyBytes && formatOf(type, claim.url))
      return { kind: "content", status: result.status, type, headers, html: null, file: body };
    const html = isHtml(type) ? body : null;
    return html && html.length > maxBodyBytes
      ? tooLarge()
      : { kind: "content", status: result.status, type, headers, html };
  }
  if (status === 304 && conditional) return { kind: "unmodified", headers };
  if (status === 404 || status === 410) return { kind: "missing", status };
  if (!REDIRECTS.has(result.status)) return failed(failureOf(result));

  const location = headerValue(headers, "location")?.trim();
  if (!location || !URL.parse(escapeHeaderBytes(location), claim.url))
    return failed({ kind: "http", message: `${errorOf(result)} with no valid Location` });
  if (claim.hops >= LIMITS.redirectHops)
    return failed(failure("redirect", `more than ${LIMITS.redirectHops} in a row`));
  return { kind: "redirect", status: result.status, to: redirectOf(result, claim.url) };
}
