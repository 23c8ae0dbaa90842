import type { X509Certificate } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Fetcher, FetchRequest } from "../../model/fetcher.js";
import { LIMITS } from "../../model/limits.js";
import { MINUTE } from "../../parse/units.js";
import { isSuccess, redirectOf } from "../../policy/outcome.js";
import { readCertificates } from "./certificates.js";
import type { Unfetched } from "./chain.js";

/** For how long what was fetched is used. */
export const ISSUERS_KEPT_MS = 60 * MINUTE;
const FAILURES_KEPT_MS = MINUTE;

type Fetched = readonly X509Certificate[] | Unfetched;
type Asker = Pick<FetchRequest, "url" | "headers" | "allowPrivate" | "allowPrivateIssuers">;

/** Downloads the certificates that sites leave out. All who want one address share one download and its result. */
export class Issuers {
  readonly #fetched: LRUCache<string, Fetched, { url: URL; asker: Asker }>;

  /** `fetch` must not itself ask for issuers, or a download could wait for its own result. */
  constructor(
    private readonly fetch: Fetcher["fetch"],
    private readonly timeoutMs: number,
  ) {
    this.#fetched = new LRUCache({
      max: 256,
      ttl: ISSUERS_KEPT_MS,
      // One that is pushed out while it is under way still answers those who wait for it.
      ignoreFetchAbort: true,
      fetchMethod: async (_key, _stale, { options, context }) => {
        const fetched = await this.#download(context.url, context.asker);
        if (typeof fetched === "string") options.ttl = FAILURES_KEPT_MS;
        return fetched;
      },
    });
  }

  /** `asker` is the request whose site's certificate gives the address. */
  at(url: URL, asker: Asker): Promise<Fetched> {
    return this.#fetched.forceFetch(`${mayBePrivate(url, asker)} ${url.href}`, { context: { url, asker } });
  }

  async #download(first: URL, asker: Asker): Promise<Fetched> {
    const deadline = AbortSignal.timeout(this.timeoutMs);
    // Cookies and the user's headers are for the site alone.
    const userAgent = asker.headers["user-agent"];
    const headers: FetchRequest["headers"] = userAgent === undefined ? {} : { "user-agent": userAgent };
    const bodyLimit = (status: number) => (isSuccess(status) ? LIMITS.issuerBytes : 0);
    let url: string | null = first.href;
    for (let hops = 0; url !== null && hops <= LIMITS.issuerRedirectHops; hops++) {
      const allowPrivate = mayBePrivate(new URL(url), asker);
      const result = await this.fetch({ url, headers, allowPrivate, bodyLimit }, deadline);
      if (result.kind === "failure") return result.code === "private-address" ? "private" : "failed";
      const { certificates } = readCertificates(result.body ?? new Uint8Array());
      if (certificates.length > 0) return certificates;
      url = redirectOf(result, url);
    }
    return "failed";
  }
}

/** The site chooses this address. So a request that may reach the site's own private host may not reach another. */
function mayBePrivate({ hostname }: URL, { url, allowPrivate, allowPrivateIssuers = false }: Asker): boolean {
  return allowPrivateIssuers || (allowPrivate && hostname === new URL(url).hostname);
}
