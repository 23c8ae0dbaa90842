import { expect, onTestFinished, test } from "vitest";
import { PdfExtractor } from "../../src/crawl/extract/pdf.js";
import { CrawliteError } from "../../src/model/errors.js";
import { startCrawler } from "../support/crawl.js";
import { crawledSite } from "../support/history.js";
import { cjkPdf, pdf, pdfOf } from "../support/pdf.js";
import { startSite } from "../support/site.js";

const broken = { headers: { "content-type": "application/pdf" }, body: "%PDF-1.4 and no more" };

test("a PDF gives its title and text, is found by search, and reports its edits", async () => {
  const routes = { "/a.pdf": pdf("Tariff", "Ferries leave at nine", "Bring a coat"), "/b.pdf": pdf("", "Minutes") };
  const { site, crawler, nextDay, changes } = await crawledSite(Object.keys(routes), routes, { pdf: true, speed: 1 });
  expect(await crawler.records(site)).toMatchObject({
    "/a.pdf": {
      state: "ok",
      contentType: "application/pdf",
      title: "Tariff",
      text: "Ferries leave at nine\nBring a coat",
    },
    "/b.pdf": { title: "Minutes" },
  });
  expect(await crawler.search("ferries")).toMatchObject([{ url: site.url("/a.pdf") }]);

  site.serve({ "/a.pdf": pdf("Tariff", "Ferries leave at ten", "Bring a coat") });
  expect((await nextDay()).news).toEqual(["changed /a.pdf"]);
  expect((await changes({ kind: "changed", diff: true }))[0].diff).toContain("+Ferries leave at ten");
});

test("a PDF in Chinese, Japanese or Korean gives its text", async () => {
  const cases = [
    ["GB1", "GBK-EUC-H", "d6d0cec4", "中文"],
    ["GB1", "UniGB-UCS2-H", "6f6e6c50", "潮汐"],
    ["CNS1", "ETen-B5-H", "a4a4a4e5", "中文"],
    ["Japan1", "90ms-RKSJ-H", "93fa967b8cea", "日本語"],
    ["Japan1", "UniJIS-UTF16-V", "65e5672c", "日本"],
    ["Japan1", "Identity-H", "034b034d", "あい"],
    ["Korea1", "KSCms-UHC-H", "c7d1b1db", "한글"],
  ];
  const pdfs = new PdfExtractor({ read: () => 0 });
  onTestFinished(() => pdfs.close());
  for (const [ordering, cmap, codes, text] of cases)
    expect(await pdfs.read(cjkPdf(ordering, cmap, codes).body), cmap).toMatchObject({ lines: [text], usesCMaps: true });
});

test("a broken PDF costs one record, and keeps the text that it had", async () => {
  const routes = { "/bad.pdf": broken, "/good.pdf": pdf("Good", "All is well") };
  const { site, crawler, nextDay } = await crawledSite(Object.keys(routes), routes, { pdf: true, speed: 1 });
  expect(await crawler.records(site)).toMatchObject({
    "/bad.pdf": { state: "failed", error: expect.stringMatching(/^pdf: it cannot be read/) },
    "/good.pdf": { state: "ok" },
  });
  site.serve({ "/good.pdf": broken });
  expect((await nextDay()).news).toEqual([]);
  expect((await crawler.records(site))["/good.pdf"]).toMatchObject({ state: "failed", text: "All is well" });
});

test("without the flag a PDF has no text, and turning it on reads it at the next visit", async () => {
  const reply = pdf("Late", "Read at last");
  const routes = {
    "/a.pdf": ({ headers }) =>
      headers["if-none-match"] ? { status: 304 } : { ...reply, headers: { ...reply.headers, etag: '"1"' } },
  };
  const { site, crawler, nextDay } = await crawledSite(["/a.pdf"], routes, { speed: 1 });
  expect((await crawler.records(site))["/a.pdf"]).toMatchObject({ state: "ok", text: null });
  expect((await nextDay({ pdf: true })).news).toEqual([]);
  expect((await crawler.records(site))["/a.pdf"].text).toBe("Read at last");
});

test("a PDF that needs too much memory or time is given up, and the next is read", async () => {
  let now = 0;
  const pdfs = new PdfExtractor({ read: () => now }, { ms: 1000, bytes: 250 * 2 ** 20 });
  onTestFinished(() => pdfs.close());
  const bomb = pdfOf(Buffer.alloc(300 * 2 ** 20, " "));
  expect(await pdfs.read(bomb)).toEqual({ problem: expect.stringContaining("needed more than 250") });

  const slow = pdfs.read(bomb);
  await Promise.resolve();
  now = 1000;
  expect(await slow).toEqual({ problem: "it was not read within 1s" });
  expect(await pdfs.read(pdf("Next", "Fine").body)).toEqual({ title: "Next", lines: ["Fine"], usesCMaps: false });
});

/** Runs `work` while `fork` takes this program for Node. */
async function withNodeAt(path: string, work: () => Promise<unknown>): Promise<unknown> {
  const { execPath } = process;
  process.execPath = path;
  return work().finally(() => (process.execPath = execPath));
}

test.for([
  ["is not there", "/absent/node"],
  ["makes fork throw", "no\0de"],
  ["ends at once", "false"],
])("a process that %s is not the fault of the PDF, and is tried again", async ([, path]) => {
  const pdfs = new PdfExtractor({ read: () => 0 });
  onTestFinished(() => pdfs.close());
  const read = () => pdfs.read(pdf("Next", "Fine").body);
  const failed = withNodeAt(path, read);
  await expect(failed).rejects.toThrow(CrawliteError);
  await expect(failed).rejects.toThrow(/^cannot start the process that reads PDFs/);
  expect(await read()).toEqual({ title: "Next", lines: ["Fine"], usesCMaps: false });
});

test("a run that cannot start the process stops, and leaves the PDF due", async () => {
  const site = await startSite({ "/a.pdf": pdf("Tariff", "Ferries") });
  const crawler = await startCrawler({ seeds: [site.url("/a.pdf")], pdf: true });
  await expect(withNodeAt("/absent/node", () => crawler.crawl())).rejects.toThrow(/cannot start the process/);
  expect(await crawler.status()).toMatchObject({ queued: 1, crawled: 0 });
  await crawler.crawl();
  expect(await crawler.records(site)).toMatchObject({ "/a.pdf": { state: "ok", title: "Tariff" } });
});
