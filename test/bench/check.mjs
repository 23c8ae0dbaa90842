// A check of a manual's folder, beside a crawl of the same pages from nginx on loopback.
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { crawlite, emptyFolder, FLAT_OUT, median, printTable } from "./measure.mjs";
import { withNginx } from "./nginx.mjs";
import { MANUALS } from "./speed.mjs";

const FOUND_BROKEN = 5;

export async function check({ runs, scratch }) {
  for (const { title, root, pages, from } of MANUALS) {
    if (!existsSync(root)) {
      console.log(`\n${title}: left out, since Debian's ${from} is not installed`);
      continue;
    }
    const [folder, cwd] = [realpathSync(root), join(scratch, "work")];
    const results = { crawl: [], "check FOLDER": [], "check URL": [] };
    await withNginx(folder, scratch, async ({ url }) => {
      const commands = {
        crawl: ["crawl", url, ...FLAT_OUT],
        "check FOLDER": ["check", folder],
        "check URL": ["check", url, ...FLAT_OUT],
      };
      for (let run = 0; run < runs; run++) {
        for (const [name, args] of Object.entries(commands)) {
          const result = await crawlite(args, { cwd: emptyFolder(cwd), okCodes: [0, FOUND_BROKEN] });
          const seen = Number(/([\d,]+) (?:visited|pages) in/.exec(result.stdout)?.[1].replaceAll(",", ""));
          if (!(seen >= pages)) throw new Error(`${name} saw ${seen} of ${pages} pages`);
          results[name].push(result);
        }
      }
    });
    const middle = (name, key) => median(results[name].map((result) => result[key]));
    printTable(`${title}, checked and crawled`, [
      ["", "seconds", "x the crawl's", "CPU s", "x the crawl's", "peak MB"],
      ...Object.keys(results).map((name) => [
        name,
        ...["seconds", "cpuSeconds"].flatMap((key) =>
          [middle(name, key), middle(name, key) / middle("crawl", key)].map((figure) => figure.toFixed(2)),
        ),
        middle(name, "megabytes").toFixed(0),
      ]),
    ]);
  }
}
