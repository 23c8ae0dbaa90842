import type { Fetcher, FetchRequest, FetchResult } from "../../model/fetcher.js";
import { LIMITS } from "../../model/limits.js";
import { PassingSet } from "../../model/passing.js";
import type { Settings } from "../../model/settings.js";
import type { FetchIssuers } from "../tls/chain.js";
import { Issuers } from "../tls/issuers.js";
import { Trust } from "../tls/trust.js";
import { BufferBudget } from "./body-buffer.js";
import { Connections } from "./connections.js";
import { ACCEPT_ENCODING } from "./decode.js";
import { type Destination, Dialer } from "./dialer.js";
import type { Lookup } from "./dns-cache.js";
import { Download } from "./download.js";
import { FetchError } from "./failure.js";
import { createProxyChooser, type Proxy } from "./proxy.js";
import { systemLookup } from "./system-lookup.js";
import type { Message } from "./transport.js";

export interface HttpFetcherOptions {
  /** The URL of a proxy for every request. */
  proxy?: string | undefined;
  /** Where HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and NO_PROXY are read; `process.env` by default. */
  env?: NodeJS.ProcessEnv;
  lookup?: Lookup;
  /** The time allowed for a lookup, and again for connecting, with any tunnel and TLS. */
  connectTimeoutMs?: number;
  /** The bytes that large downloads may hold together before all but the oldest are paused. */
  bufferBytes?: number;
  /** Certificates (PEM) to trust in place of Node's and the system's. */
  ca?: string;
  /** The path of a file with more certificate authorities, as PEM, DER or PKCS #7. */
  caFile?: string | undefined;
}

const ABORTED = "no complete answer in time";
/** One after a stale connection, and one with the lenient parser. */
const MAX_RESENDS = 2;

/** The fetcher of an ordinary crawl. Throws a UsageError if a proxy URL or `caFile` is unusable. */
export function createHttpFetcher(options: HttpFetcherOptions = {}): Required<Fetcher> {
  const { lookup = systemLookup, connectTimeoutMs = LIMITS.connectSeconds * 1000 } = options;
  const chooseProxy = createProxyChooser(options.proxy, options.env ?? process.env);
  const connections = new Connections(new Dialer(lookup, connectTimeoutMs, new Trust(options.ca, options.caFile)));
  const budget = new BufferBudget(options.bufferBytes ?? LIMITS.bufferBytes);
  const running = new PassingSet<Download>();
  const issuers = new Issuers((request, signal) => send(request, null, signal), connectTimeoutMs);

  function fetch(request: FetchRequest, signal: AbortSignal): Promise<FetchResult> {
    return send(request, (url) => issuers.at(url, request), signal);
  }

  async function send(
    request: FetchRequest,
    fetchIssuers: FetchIssuers | null,
    signal: AbortSignal,
  ): Promise<FetchResult> {
    const url = URL.parse(request.url);
    if (!url || !/^https?:$/.test(url.protocol))
      return { kind: "failure", code: "protocol", message: "not an http or https URL" };
    const destination = { url, proxy: chooseProxy(url), allowPrivate: request.allowPrivate, fetchIssuers };

    for (let resends = 0; !signal.aborted; resends++) {
      const { result, breakage } = await tryOnce(request, destination, signal);
      if (result.kind === "response") return result;
      if (!connections.prepareResend(destination, breakage) || resends === MAX_RESENDS) return result;
      if (request.sendOnce) return { kind: "failure", code: result.code, message: result.message, mayResend: true };
    }
    return { kind: "failure", code: "timeout", message: ABORTED };
  }

  async function tryOnce(request: FetchRequest, destination: Destination, signal: AbortSignal) {
    // An https request passes through a proxy unread.
    const forwarder = destination.url.protocol === "http:" ? destination.proxy : null;
    const download = new Download(request, forwarder, budget);
    const abort = () => download.fail(new FetchError("timeout", ABORTED));
    signal.addEventListener("abort", abort);
    running.add(download);
    connections.send(destination, messageOf(request, destination.url, forwarder), download, download.dialing);
    const result = await download.result;
    running.delete(download);
    signal.removeEventListener("abort", abort);
    return { result, breakage: download.breakage };
  }

  async function close(): Promise<void> {
    for (const download of running) download.fail(new FetchError("timeout", "the fetcher was closed"));
    connections.close();
  }

  return { fetch, close };
}

/** The same, as a crawl's settings ask for it. */
export function fetcherFor({ proxy, caFile }: Pick<Settings, "proxy" | "caFile">): Required<Fetcher> {
  return createHttpFetcher({ proxy: proxy ?? undefined, caFile: caFile ?? undefined });
}

function messageOf({ method = "GET", body, headers }: FetchRequest, url: URL, forwarder: Proxy | null): Message {
  // `pathname + search` would lose the "?" of an empty query.
  const { href } = url;
  const fragment = href.indexOf("#");
  const path = href.slice(href.indexOf("/", url.protocol.length + 2), fragment < 0 ? undefined : fragment);
  const all = Object.assign({ host: url.host, "accept-encoding": ACCEPT_ENCODING }, headers, forwarder?.headers);
  return { method, body, path: forwarder ? url.origin + path : path, headers: all };
}
