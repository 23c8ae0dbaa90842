// npm run train -- FOLDER [--hold-out], where FOLDER is a checkout of WCXB. See docs/content.md.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { contentOf, NO_RULES } from "../../src/parse/content/content.js";
import { modelOf } from "../../src/parse/content/model/model.js";
import { linesIn } from "../../src/parse/content/tree.js";
import { developmentPages, isHeldOut, type LabelledPage, summaryOf, wordF1 } from "./data-set.js";
import { exampleOf } from "./examples.js";
import { fitModel } from "./fit-model.js";

const WEIGHTS = new URL("../../src/parse/content/model/weights.json", import.meta.url);
const TRAINED_ON = "The development split of WCXB, by Murrough Foley (CC BY 4.0)";

function train(pages: readonly LabelledPage[]): void {
  writeFileSync(WEIGHTS, `${JSON.stringify({ trainedOn: TRAINED_ON, ...fitModel(pages.map(exampleOf)) })}\n`);
  console.log(`Trained on ${pages.length} pages. If pages are now judged otherwise, raise CONTENT_VERSION.`);
}

function holdOut(pages: readonly LabelledPage[]): void {
  const model = modelOf(fitModel(pages.filter((page) => !isHeldOut(page)).map(exampleOf)));
  const scored = pages.filter(isHeldOut).map((page) => {
    const response = { url: page.url, headers: { "content-type": "text/html; charset=utf-8" }, bytes: page.html() };
    const { root } = contentOf(response, NO_RULES, { model: () => model });
    return { kind: page.kind, f1: wordF1(linesIn(root).join("\n"), page.truth) };
  });
  console.log(summaryOf(scored));
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { "hold-out": { type: "boolean" } } });
const [folder = ""] = positionals;
if (existsSync(join(folder, "dev", "ground-truth"))) (values["hold-out"] ? holdOut : train)(developmentPages(folder));
else {
  console.error("Name a checkout of WCXB, which has dev/ground-truth: npm run train -- FOLDER [--hold-out]");
  process.exitCode = 2;
}
