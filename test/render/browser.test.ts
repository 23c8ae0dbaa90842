import { expect, onTestFinished, test } from "vitest";
import { Browser } from "../../src/fetch/browser/browser.js";
import type { RenderJob } from "../../src/fetch/browser/render-job.js";
import { CookieJar } from "../../src/fetch/cookies.js";
import type { FetchResponse } from "../../src/model/fetcher.js";
import { neededBrowser } from "../support/needs.js";
import { app } from "./support.js";

function answer(body: string): FetchResponse {
  return { kind: "response", status: 200, headers: { "content-type": "text/html" }, body: Buffer.from(body) };
}

function job(parts: Partial<RenderJob>): RenderJob {
  return {
    url: "http://127.0.0.1/",
    response: answer(app('fetch("/data").then((r) => r.text()).then((text) => { app.textContent = text })')),
    userAgent: "test",
    cookies: new CookieJar(null, [], Date.now),
    waitFor: null,
    needs: [],
    timeoutMs: 30_000,
    delayMs: 0,
    serve: async () => null,
    isSpoiled: () => false,
    now: () => performance.now(),
    ...parts,
  };
}

test.skipIf(!neededBrowser())("pages that break the browser do not use up the tries of one beside them", async () => {
  const browser = new Browser();
  onTestFinished(() => browser.close());
  const breaking = job({
    isSpoiled() {
      throw new Error("broken");
    },
  });
  const others: Promise<unknown>[] = [];
  const serve = async (): Promise<FetchResponse> => {
    if (others.length < 2) await (others[others.length] = browser.render(breaking));
    return answer("Built");
  };
  expect(await browser.render(job({ serve }))).toMatchObject({ html: expect.stringContaining(">Built<") });
  expect(await Promise.all(others)).toMatchObject([{ failure: "reset" }, { failure: "reset" }]);
});
