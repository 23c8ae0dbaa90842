import type { Fetcher, FetchRequest, FetchResult } from "../../model/fetcher.js";
import { LIMITS } from "../../model/limits.js";
import { BufferBudget } from "./body-buffer.js";
import { Dialer } from "./dialer.js";
import type { Lookup } from "./dns-cache.js";
import { Exchange, type Network } from "./exchange.js";
import { FetchError } from "./failure.js";
import { ConnectionPool } from "./pool.js";
import { createProxyChooser } from "./proxy.js";
import { createSystemLookup } from "./system-lookup.js";

export interface HttpFetcherOptions {
  /** The URL of a proxy for every request. */
  proxy?: string | undefined;
  /** Where HTTP_PROXY, HTTPS_PROXY and NO_PROXY are read; `process.env` by default. */
  env?: NodeJS.ProcessEnv;
  lookup?: Lookup;
  /** The time allowed for a lookup, and again for connecting, with any tunnel and TLS. */
  connectTimeoutMs?: number;
  /** The bytes that large downloads may hold together before all but the oldest are paused. */
  bufferBytes?: number;
  /** Certificates (PEM) to trust in place of Node's. */
  ca?: string;
}

const ABORTED = "no complete answer in time";

/** The fetcher of an ordinary crawl. Throws a UsageError if a proxy URL is unusable. */
export function createHttpFetcher(options: HttpFetcherOptions = {}): Required<Fetcher> {
  const { lookup = createSystemLookup(), connectTimeoutMs = LIMITS.connectSeconds * 1000, ca } = options;
  const chooseProxy = createProxyChooser(options.proxy, options.env ?? process.env);
  const network: Network = {
    dialer: new Dialer({ lookup, timeoutMs: connectTimeoutMs, ca }),
    pool: new ConnectionPool(),
    budget: new BufferBudget(options.bufferBytes ?? LIMITS.bufferBytes),
    sloppyOrigins: new Set(),
  };
  const running = new Set<Exchange>();

  function fetch(request: FetchRequest, signal: AbortSignal): Promise<FetchResult> {
    return new Promise((resolve) => {
      if (signal.aborted) return resolve({ kind: "failure", code: "timeout", message: ABORTED });
      const url = parseHttpUrl(request.url);
      if (!url) return resolve({ kind: "failure", code: "protocol", message: "not an http or https URL" });

      const abort = () => exchange.fail(new FetchError("timeout", ABORTED));
      const destination = { url, proxy: chooseProxy(url), allowPrivate: request.allowPrivate };
      const exchange = new Exchange(network, request, destination, (result) => {
        signal.removeEventListener("abort", abort);
        running.delete(exchange);
        resolve(result);
      });
      signal.addEventListener("abort", abort);
      running.add(exchange);
      exchange.start();
    });
  }

  async function close(): Promise<void> {
    for (const exchange of running) exchange.fail(new FetchError("timeout", "the fetcher was closed"));
    network.pool.close();
    network.dialer.close();
  }

  return { fetch, close };
}

function parseHttpUrl(text: string): URL | null {
  try {
    const url = new URL(text);
    return url.protocol === "http:" || url.protocol === "https:" ? url : null;
  } catch {
    return null;
  }
}
