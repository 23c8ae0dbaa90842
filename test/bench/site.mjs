import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { emptyFolder } from "./measure.mjs";

export function seededRandom(seed) {
  return () => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return seed / 2 ** 32;
  };
}

/** Gives a function that writes word-like text, whose words are as unevenly common as a language's. */
export function writer(random) {
  const pick = (letters) => letters[Math.floor(random() * letters.length)];
  const syllable = () => pick("bcdfghklmnprstvw") + pick("aeiou") + pick(["", "", "n", "r", "s"]);
  const words = Array.from({ length: 20_000 }, (_, n) =>
    Array.from({ length: n < 60 ? 1 : 2 + (n % 2) }, syllable).join(""),
  );
  return (count) => Array.from({ length: count }, () => words[Math.floor(words.length ** random()) - 1]).join(" ");
}

/** A folder of pages of 16 KB, each with 20 navigation links and 20 others. All can be reached from index.html. */
export function generatedSite(cache, size) {
  const root = join(cache, `site-${size}`);
  if (existsSync(join(root, "complete"))) return root;
  emptyFolder(root);
  const random = seededRandom(1);
  const text = writer(random);
  const name = (n) => (n === 0 ? "index.html" : `page-${n}.html`);
  const link = (n) => `<a href="/${name(n)}">${text(2)}</a>`;
  const navigation = Array.from({ length: 20 }, (_, n) => `<li>${link(n)}</li>`).join("");
  for (let n = 0; n < size; n++) {
    let html = `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>${text(5)}</title></head>
<body><nav><ul>${navigation}</ul></nav><main><h1>${text(5)}</h1>\n`;
    for (let k = 0; k < 20; k++)
      html += `<p>${text(45)} ${link(k === 0 ? (n + 1) % size : Math.floor(random() * size))} ${text(45)}.</p>\n`;
    while (html.length < 16_100) html += `<p>${text(60)}.</p>\n`;
    writeFileSync(join(root, name(n)), `${html}</main></body></html>\n`);
  }
  writeFileSync(join(root, "complete"), "");
  return root;
}
