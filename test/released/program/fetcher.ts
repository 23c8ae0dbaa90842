import assert from "node:assert/strict";
import * as api from "crawlite";
import { all, object } from "./check.js";
import * as options from "./options.js";
import * as results from "./results.js";

export async function useBuiltInFetcher(origin: string): Promise<void> {
  const { signal } = new AbortController();
  const least: api.FetchRequest = { url: `${origin}/`, headers: {}, allowPrivate: true, bodyLimit: () => 1 << 20 };
  for (const given of options.each(options.HttpFetcherOptions)) {
    const fetcher: Required<api.Fetcher> = await api.createHttpFetcher(given);
    const url = given.lookup ? least.url.replace("127.0.0.1", "site.test") : least.url;
    const result = await fetcher.fetch({ ...least, url }, signal);
    assert(result.kind === "response" && result.status === 200);
    object(results.FetchResponse)(result);
    await fetcher.close();
  }

  const http = await api.createHttpFetcher();
  let sent = 0;
  const cut = await http.fetch(
    {
      ...least,
      method: "POST",
      body: new Uint8Array(1),
      bodyLimit: () => 5,
      truncate: true,
      onSent: () => sent++,
    },
    signal,
  );
  assert(cut.kind === "response");
  assert.deepEqual([cut.body?.length, cut.headers["content-type"], sent], [5, "text/html", 1]);
  for (const [change, code] of [
    [{ bodyLimit: () => 5 }, "too-large"],
    [{ allowPrivate: false }, "private-address"],
  ] as const) {
    const failure = await http.fetch({ ...least, ...change }, signal);
    assert(failure.kind === "failure" && failure.code === code);
    object(results.FetchFailure)(failure);
  }
  await http.close();
}

/** A program's own fetcher builds the results, so these can never gain a field that is required. */
export async function useOwnFetcherAndClock(): Promise<void> {
  const headers: api.Headers = { "content-type": "text/html", "set-cookie": ["a=1"] as const, etag: undefined };
  const body = new TextEncoder().encode('<title>Own</title><a href="/a">a</a><a href="/b">b</a>');
  const answers: Record<string, api.FetchResponse | api.FetchFailure> = {
    "/": { kind: "response", status: 200, headers, body },
    "/a": { kind: "failure", code: "too-large", message: "too large", status: 200, headers },
    "/b": { kind: "failure", code: "decode", message: "garbled" },
  };
  const requests: api.FetchRequest[] = [];
  const crawler = await api.openCrawler({
    db: "own.db",
    seeds: ["http://site.test/"],
    delay: 0,
    minFree: 0,
    retries: 0,
    clock: { ...options.Clock, now: () => Date.UTC(2030, 0, 1) },
    fetcher: {
      async fetch(request, signal) {
        requests.push(request);
        return answers[new URL(request.url).pathname] ?? options.Fetcher.fetch(request, signal);
      },
    },
  });
  await crawler.crawl();
  const pages = await all(crawler.pages());
  assert.deepEqual(
    pages.map(({ state }) => state),
    ["ok", "failed", "failed"],
  );
  assert.deepEqual([pages[0]?.title, pages[0]?.lastCrawledAt], ["Own", "2030-01-01T00:00:00.000Z"]);
  for (const request of requests) object(results.FetchRequest)(request);
  await crawler.close();
}
