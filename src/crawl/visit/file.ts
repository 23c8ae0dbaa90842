// The part of a visit that keeps the bytes of a file. It rides on the request of a check or of a page, so a URL that is
// both a page and a file is asked for once.
import { buffer } from "node:stream/consumers";
import { StoreError } from "../../model/errors.js";
import type { Failure } from "../../model/failure.js";
import type { FetchResult } from "../../model/fetcher.js";
import type { FileBytes, FileState, FileVersion } from "../../model/file.js";
import { LIMITS } from "../../model/limits.js";
import type { Headers } from "../../model/page.js";
import type { Settings } from "../../model/settings.js";
import type { CheckClaim, PageClaim } from "../../model/work.js";
import { declaredType, isHtml, SNIFFED_BYTES } from "../../parse/http/media-type.js";
import { CSS_TYPE, type CssLoads, cssLoads, decodeCss } from "../../parse/references/css.js";
import {
  ENDLESS,
  isCss,
  isEndless,
  isNamedAsPage,
  standInFor,
  storesFiles,
  tooLargeFile,
  typeOfFile,
  WEB_PAGE,
} from "../../policy/files.js";
import { failureOf, isSuccess, redirectOf, validatorsOf } from "../../policy/outcome.js";
import { wallInAnswer } from "../../policy/walls/answer.js";
import type { Rules } from "../../rules.js";
import type { FileStore } from "../../store/files.js";
import type { CurrentRules } from "../active-rules.js";
import { storedHeaders } from "../extract/headers.js";
import type { FetchItem } from "../fetch-item.js";
import type { FileResult } from "../result.js";
import type { Spool, Spools } from "../spool.js";
import type { DownloadRequest } from "./downloader.js";

export interface FileParts {
  active: Pick<CurrentRules, "rules" | "runAt">;
  clock: { now(): number };
  files: Pick<FileStore, "state" | "read">;
  spools: Pick<Spools, "open">;
}

/** Whether this item's bytes could be wanted at all, which spares all other visits a look into the store. */
export function mayBeFile({ claim }: FetchItem, { settings }: Rules): boolean {
  return claim.role === "page" ? storesFiles(settings) : claim.role === "check" && wantedOf(claim, settings) !== null;
}

/** The setting that gave a check its kind may be off by now. */
function wantedOf({ kind }: CheckClaim, { assets, downloads, checkAssets }: Settings): FileResult["wanted"] | null {
  if (kind === "download") return downloads.length > 0 ? kind : null;
  if (kind === "file" && assets) return kind;
  return kind !== "external" && checkAssets ? "asset" : null;
}

/** Null if its bytes are not wanted. */
export async function fileVisitFor(item: FetchItem, identity: string, parts: FileParts): Promise<FileVisit | null> {
  const { claim } = item;
  if (claim.role !== "page" && claim.role !== "check") return null;
  const { settings, scope } = parts.active.rules;
  const state = await parts.files.state(claim.id);
  const ofPage = scope.downloads(claim.url) ? "download" : state && !state.isUnused ? "file" : null;
  const wanted = claim.role === "page" ? ofPage : wantedOf(claim, settings);
  return wanted && new FileVisit(claim, wanted, state, identity, parts);
}

export class FileVisit {
  #spool: Spool | null = null;
  #bytes: FileBytes | null = null;
  /** The answer, before `received` made it what the check or the page asked for. */
  #answer: FetchResult | null = null;
  #ownLimit = 0;
  #isConditional = false;

  /**
   * If `kind` is `asset`, only the status is needed. A style sheet is kept all the same, so that what it loads can be
   * checked.
   */
  constructor(
    private readonly claim: PageClaim | CheckClaim,
    private readonly kind: FileResult["wanted"],
    private readonly state: FileState | null,
    private readonly identity: string,
    private readonly parts: FileParts,
  ) {}

  /** Makes the request of the check or the page bring the file as well. */
  request(own: DownloadRequest): DownloadRequest {
    const validators = this.#validators(own);
    this.#isConditional = Boolean(validators?.etag ?? validators?.lastModified);
    return {
      ...own,
      validators,
      // Picture hosts answer a request that prefers HTML with a page.
      headers: this.claim.role === "check" ? { accept: "*/*" } : {},
      bodyLimit: (status, headers) => {
        this.#ownLimit = own.bodyLimit(status, headers);
        if (!this.#takes(status, headers)) return this.#ownLimit;
        const { maxFileBytes, maxBodyBytes } = this.parts.active.rules.settings;
        return Math.max(this.#ownLimit, this.kind === "asset" ? maxBodyBytes : maxFileBytes);
      },
      bodySink: (status, headers) => {
        if (!this.#takes(status, headers)) return null;
        const spool = this.#newSpool();
        return (chunk) => spool.write(chunk);
      },
    };
  }

  /** Takes the file from the answer, and gives what the check or the page would have got by itself. */
  received(result: FetchResult): FetchResult {
    this.#answer = result;
    const { status = 0, headers = {} } = result;
    const isTaken = this.#takes(status, headers);
    // A program's own fetcher may know nothing of sinks.
    if (isTaken && result.kind === "response" && result.body) this.#newSpool().write(result.body);
    this.#bytes = this.#spool?.finish() ?? null;
    const plain = { kind: "response", status, headers, body: null } as const;
    if (status === 304 && this.#isConditional && this.claim.role === "check") return { ...plain, status: 200 };
    if (!isTaken) return result;
    if (result.kind === "failure") return result.code === "too-large" && this.#ownLimit === 0 ? plain : result;
    if (this.#ownLimit === 0 || !this.#spool || !this.#bytes) return plain;
    if (this.#bytes.size <= this.#ownLimit) return { ...plain, body: this.#spool.head(this.#ownLimit) };
    return { kind: "failure", code: "too-large", message: "the body is over its limit", status, headers };
  }

  /** What is to be stored; null if it has turned out to be no style sheet. The result owns the bytes from here on. */
  async result(): Promise<FileResult | null> {
    const { claim, kind: wanted, state, identity } = this;
    const answer = this.#answer;
    if (!answer || (wanted === "asset" && !this.#takes(200, answer.headers ?? {}) && !this.#isConditional)) return null;
    const { id, url, depth, hops } = claim;
    const at = this.parts.clock.now();
    const base = { kind: "file", claim: null, id, url, depth, hops, wanted, at } as const;
    const nothing = { ...base, failure: null, response: null, source: null, isNew: false, loads: null };
    const isUnmodified = answer.status === 304 && this.#isConditional;
    if (isUnmodified) return { ...nothing, loads: await this.#loadsOf(state?.latest ?? null) };

    const version = this.#versionIn(answer, at);
    if (version === null || "message" in version) return { ...nothing, failure: version };
    const latest = state?.latest;
    const isNew = latest?.bytes?.hash !== version.bytes?.hash || latest?.redirectTo !== version.redirectTo;
    const validators = validatorsOf(version.bytes ? (answer.headers ?? {}) : {});
    const response = { ...version, ...validators, identity, runAt: this.parts.active.runAt(at) };
    const loads = await this.#loadsOf(version);
    const source = isNew && version.bytes ? this.#spool : null;
    if (source) this.#spool = null;
    return { ...nothing, response, source, isNew, loads };
  }

  /** Lets go of the bytes, unless a result has them. */
  close(): void {
    this.#spool?.close();
  }

  /** Null for a page of the crawl that is a web page, and has never been anything else. */
  #versionIn(answer: FetchResult, at: number): FileVersion | Failure | null {
    const { url } = this.claim;
    const { scope, settings } = this.parts.active.rules;
    const { maxFileBytes } = settings;
    const before = this.state?.lastWithBytes ?? null;
    const isPage = this.claim.role === "page" && isHtml(declaredType(answer.headers ?? {}));
    if (isPage && !before && isSuccess(answer.status ?? 0)) return null;
    if (answer.kind === "failure") return answer.code === "too-large" ? tooLargeFile(maxFileBytes) : failureOf(answer);
    const wall = wallInAnswer(url, answer);
    if (wall) return wall;
    const { status, headers } = answer;
    const version = { at, status, redirectTo: redirectOf(answer, url), headers: storedHeaders(headers) };
    if (version.redirectTo !== null)
      return this.kind === "asset" ? null : { ...version, bytes: null, contentType: null };
    if (!isSuccess(status)) return failureOf(answer);
    if (isEndless(headers)) return ENDLESS;
    const bytes = this.#bytes;
    if (!bytes || !this.#spool) return isPage ? WEB_PAGE : null;
    if (bytes.size > maxFileBytes) return tooLargeFile(maxFileBytes);
    const head = this.#spool.head(SNIFFED_BYTES);
    const type = typeOfFile(url, headers, head);
    const isPageWanted = isNamedAsPage(url) && scope.downloads(url);
    return (
      standInFor({ isPageWanted, type, size: bytes.size, head }, before) ?? { ...version, bytes, contentType: type }
    );
  }

  /** What a style sheet names. One that has not changed is read again, since the settings may want more of that now. */
  async #loadsOf(version: FileVersion | null): Promise<CssLoads | null> {
    const { bytes, contentType, headers = "{}" } = version ?? {};
    if (contentType !== CSS_TYPE || !bytes || bytes.size > this.parts.active.rules.settings.maxBodyBytes) return null;
    try {
      const css = this.#spool?.head(bytes.size) ?? (await buffer(this.parts.files.read(bytes)));
      return cssLoads(decodeCss(css, JSON.parse(headers) as Headers), this.claim.url, LIMITS.linksPerPage);
    } catch (error) {
      // What it named stays wanted. One damaged file, which `verify` names, must not stop each run.
      if (error instanceof StoreError) return null;
      throw error;
    }
  }

  /** A 304 must not leave either the page or the file without its bytes. */
  #validators({ validators: own }: DownloadRequest): DownloadRequest["validators"] {
    const { claim, state } = this;
    const isHeld = Boolean(state?.latest?.bytes) && state?.identity === this.identity;
    if (claim.role === "check")
      return isHeld && (this.kind !== "asset" || state?.latest?.contentType === CSS_TYPE) ? state : null;
    const isSame = isHeld && own?.etag === state.etag && own.lastModified === state.lastModified;
    return isSame || isHtml(claim.previous?.contentType ?? null) ? own : null;
  }

  #takes(status: number, headers: Headers): boolean {
    if (!isSuccess(status) || isEndless(headers)) return false;
    if (this.kind === "asset") return isCss(this.claim.url, headers);
    return this.claim.role === "check" || !isHtml(declaredType(headers));
  }

  #newSpool(): Spool {
    this.close();
    return (this.#spool = this.parts.spools.open());
  }
}
