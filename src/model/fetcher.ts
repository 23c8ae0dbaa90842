import type { FailureCode } from "./failure.js";
import type { Headers } from "./page.js";

/** A download is never paused below this size, so ordinary pages keep coming while large ones wait for memory. */
export const LARGE_BODY_BYTES = 512 * 1024;

/** Takes the next piece of a body. If it throws, the download fails. */
export type BodySink = (chunk: Uint8Array) => void;

/** One request. A fetcher follows no redirect, keeps no cookie and retries no failure: the crawl does all three. */
export interface FetchRequest {
  url: string;
  /** GET if it is left out. A page is always asked for by GET, but its scripts and a sign-in may use other methods. */
  method?: string | undefined;
  body?: Uint8Array | undefined;
  /** Names are in lower case. The fetcher adds `accept-encoding` for what it can decode. */
  headers: Readonly<Record<string, string>>;
  /** Whether the address connected to may be loopback, private or link-local. */
  allowPrivate: boolean;
  /** The same for another host, from which an intermediate certificate that the site leaves out is to be fetched. */
  allowPrivateIssuers?: boolean;
  /** Asked once the headers are in: the most bytes of decoded body to accept. 0 leaves the body undownloaded. */
  bodyLimit(status: number, headers: Headers): number;
  /**
   * Asked after `bodyLimit`. If it gives a sink, the decoded body should go there as it arrives, and the response then has
   * none. A fetcher that does not ask gives the body as usual.
   */
  bodySink?: ((status: number, headers: Headers) => BodySink | null) | undefined;
  /** Keep the start of a body that passes its limit, in place of failing with `too-large`. */
  truncate?: boolean;
  /** If this aborts while the body is arriving, give what there is of it as the response. It is for a stream with no end. */
  cut?: AbortSignal | undefined;
  /** To be called when the request goes on the wire, so that the time spent connecting shortens no polite gap. */
  onSent?(): void;
  /**
   * To be called as the body arrives, so that a slow download is not taken for a host that hangs. If it gives a promise,
   * the crawl is short of memory, and the download should pause until that resolves.
   */
  onData?(bytes: number): Promise<void> | void;
  /** Never send it a second time: fail with `mayResend` instead. The crawl sets this, so that a resend waits its turn. */
  sendOnce?: boolean;
}

export interface FetchResponse {
  kind: "response";
  status: number;
  headers: Headers;
  /** With its content coding undone; null if it was not downloaded. */
  body: Uint8Array | null;
}

export interface FetchFailure {
  kind: "failure";
  code: FailureCode;
  /** One short line for a person, such as "connection refused (ECONNREFUSED)". Holds no secret. */
  message: string;
  /**
   * Only under `sendOnce`: the failure says nothing about the page, and the same request is likely to work now. The server
   * closed an idle connection as the request set out on it, or its answer needs the lenient parser.
   */
  mayResend?: boolean;
  /** Set if the failure came after the headers. */
  status?: number;
  headers?: Headers;
}

export type FetchResult = FetchResponse | FetchFailure;

/** How a crawl reaches the network. */
export interface Fetcher {
  /** `signal` aborts at the request's deadline or when the crawl stops; the result is then a `timeout`. */
  fetch(request: FetchRequest, signal: AbortSignal): Promise<FetchResult>;
  close?(): Promise<void>;
}
