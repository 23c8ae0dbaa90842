import { expect, test } from "vitest";
import { crawledSite } from "../support/history.js";
import { paragraph } from "./pages.js";

test("a diff leaves out a line that has only crossed the edge of the main content", async () => {
  const text = (fee) => `<p>${paragraph("bridge")}</p><p>The toll is ${fee} pence.</p>`;
  const { site, nextDay, changes } = await crawledSite(["/toll"], { "/toll": `<p>Quayside news</p>${text("ten")}` });
  site.serve({ "/toll": `<p>Quayside news</p><main>${text("twelve")}</main>` });
  expect((await nextDay()).news).toEqual(["changed /toll"]);
  const [{ diff }] = await changes({ kind: "changed", diff: true });
  expect(diff.match(/^[-+](?![-+]).*/gm)).toEqual(["-The toll is ten pence.", "+The toll is twelve pence."]);
});
