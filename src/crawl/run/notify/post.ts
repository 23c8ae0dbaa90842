import { unescape } from "node:querystring";
import type { Clock } from "../../../model/clock.js";
import type { FailureCode } from "../../../model/failure.js";
import type { Fetcher, FetchRequest, FetchResult } from "../../../model/fetcher.js";
import { retryAfterMs } from "../../../parse/http/headers.js";
import { formatDuration, SECOND } from "../../../parse/units.js";
import { isSuccess } from "../../../policy/outcome.js";
import type { Message } from "./services.js";

interface Poster {
  fetcher: Fetcher;
  userAgent: string;
  clock: Clock;
  signal: AbortSignal;
}

const TIMEOUT_MS = 10 * SECOND;
const BACKOFFS_MS = [0.5 * SECOND, SECOND, 2 * SECOND];
/** No try starts later than this after the first. The next run tries again in any case. */
const PATIENCE_MS = 15 * SECOND;

/** A fetcher's own message may name the host, unless it is about TLS, and any part of the URL may be the secret. */
const FAILURES: Partial<Record<FailureCode, string>> = {
  dns: "has a host name that was not found",
  connect: "could not be connected to",
  proxy: "could not be reached through the proxy",
  timeout: "did not answer in time",
  reset: "broke off the connection",
};

/** Tries again after a failure that may pass, and follows no redirect. Gives what went wrong, with no part of the URL. */
export async function post(url: string, message: Message, poster: Poster): Promise<string | null> {
  const { clock, signal } = poster;
  const request = requestOf(new URL(url), message, poster.userAgent);
  const startedAt = clock.monotonic();
  for (let tries = 1; !signal.aborted; tries++) {
    const result = await within(TIMEOUT_MS, poster, (deadline) => poster.fetcher.fetch(request, deadline));
    if (result.kind === "response" && isSuccess(result.status)) return null;
    if (signal.aborted) break;
    const askedMs = (result.headers && retryAfterMs(result.headers, clock.now())) ?? 0;
    const waitMs = Math.max(askedMs, BACKOFFS_MS[tries - 1] ?? Number.POSITIVE_INFINITY);
    if (!mayPass(result) || clock.monotonic() + waitMs - startedAt > PATIENCE_MS) {
      const asked = askedMs > 0 ? ` and asked for a wait of ${formatDuration(askedMs)}` : "";
      return `${problemOf(result)}${asked}${tries > 1 ? ` (${tries} tries)` : ""}`;
    }
    await within(waitMs, poster, (over) => new Promise((done) => over.addEventListener("abort", done)));
  }
  return "was not posted to, since the run was stopped";
}

function requestOf(url: URL, { body, headers, query = {} }: Message, userAgent: string): FetchRequest {
  const login = Buffer.from(`${unescape(url.username)}:${unescape(url.password)}`).toString("base64");
  const authorization = url.username + url.password !== "" && { authorization: `Basic ${login}` };
  Object.assign(url, { username: "", password: "" });
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  return {
    url: url.href,
    method: "POST",
    body: Buffer.from(body),
    headers: { "user-agent": userAgent, ...authorization, ...headers },
    // The guard is against addresses that sites give. This one is the user's.
    allowPrivate: true,
    bodyLimit: () => 0,
    sendOnce: true,
  };
}

/** Lends `work` a signal that aborts after so long, or when the run is stopped. */
async function within<T>(ms: number, { clock, signal }: Poster, work: (over: AbortSignal) => Promise<T>): Promise<T> {
  const timer = new AbortController();
  const cancel = clock.after(ms, () => timer.abort());
  try {
    return await work(AbortSignal.any([signal, timer.signal]));
  } finally {
    cancel();
  }
}

function mayPass(result: FetchResult): boolean {
  if (result.kind === "failure") return result.code !== "tls";
  return result.status === 408 || result.status === 429 || result.status >= 500;
}

function problemOf(result: FetchResult): string {
  if (result.kind === "failure" && result.code === "tls")
    return `has a certificate or TLS setup that was not accepted: ${result.message}`;
  if (result.kind === "failure") return FAILURES[result.code] ?? "gave an answer that could not be read";
  const { status } = result;
  const answered = `answered HTTP ${status}`;
  if (status < 400) return `${answered}, a redirect, which is not followed; give the URL that it leads to`;
  if (status === 400 || status === 415 || status === 422) return `${answered}; check --webhook-format`;
  return [401, 403, 404, 410].includes(status) ? `${answered}; check that its URL is whole and still valid` : answered;
}
