// ARTICLES=FOLDER, which holds ground-truth.json and html/ID.html.gz as Zyte's article extraction benchmark does.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { contentOf } from "../../dist/parse/content/content.js";
import { linesIn } from "../../dist/parse/content/tree.js";
import { printTable } from "./measure.mjs";

function shinglesOf(text) {
  const words = text.match(/[\p{L}\p{N}_]+/gu) ?? [];
  return words.slice(0, Math.max(1, words.length - 3)).map((_, n) => words.slice(n, n + 4).join(" "));
}

export function scoreOf(text, truth) {
  const [got, wanted] = [shinglesOf(text), shinglesOf(truth)];
  const left = new Map();
  for (const shingle of wanted) left.set(shingle, (left.get(shingle) ?? 0) + 1);
  const shared = got.filter((shingle) => left.get(shingle) > 0 && left.set(shingle, left.get(shingle) - 1)).length;
  return { precision: shared / got.length, recall: shared / wanted.length };
}

export function articles() {
  const folder = process.env.ARTICLES;
  if (!folder) throw new Error("set ARTICLES to the folder of the article extraction benchmark");
  let ms = 0;
  const scores = Object.entries(JSON.parse(readFileSync(join(folder, "ground-truth.json"), "utf8"))).map(
    ([id, { articleBody, url }]) => {
      const bytes = gunzipSync(readFileSync(join(folder, "html", `${id}.html.gz`)));
      const headers = { "content-type": "text/html; charset=utf-8" };
      const startedAt = performance.now();
      const text = linesIn(contentOf({ url, headers, bytes }).root).join("\n");
      ms += performance.now() - startedAt;
      return scoreOf(text, articleBody);
    },
  );
  const row = (name, some) => {
    const mean = (key) =>
      some
        .map((score) => score[key])
        .filter(Number.isFinite)
        .reduce((sum, value, _, all) => sum + value / all.length, 0);
    const [precision, recall] = [mean("precision"), mean("recall")];
    return [
      name,
      ...[precision, recall, (2 * precision * recall) / (precision + recall)].map((value) => value.toFixed(3)),
    ];
  };
  printTable(`Main text of ${scores.length} articles, ${(ms / scores.length).toFixed(0)} ms each`, [
    ["", "precision", "recall", "F1"],
    row("all", scores),
  ]);
}
