// The Markdown mirror of a manual, beside the crawl that it comes from.
import { cpSync, existsSync, readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { builds, crawlite, emptyFolder, FLAT_OUT, median, printTable } from "./measure.mjs";
import { withNginx } from "./nginx.mjs";

const MANUAL = "/usr/share/doc/python3.11/html";
const PAGES = 526;
/** Between them they are a third larger than five pages of average size. */
const EDITED = ["library/json", "library/os.path", "library/re", "tutorial/classes", "howto/logging"];
const STEPS = ["crawl", "mirror", "mirror, five pages changed", "mirror, nothing changed"];

export async function mirror(options) {
  if (!existsSync(MANUAL)) return console.log("\nMirror: left out, since Debian's python3.11-doc is not installed");
  const site = join(options.scratch, "site");
  cpSync(realpathSync(MANUAL), site, { recursive: true });
  const contenders = builds(options).map((build) => ({ ...build, runs: [] }));
  let edits = 0;
  await withNginx(site, options.scratch, async ({ url }) => {
    for (let run = 0; run < options.runs; run++) {
      for (const { root, runs } of contenders) {
        const place = { cwd: emptyFolder(join(options.scratch, "work")), root };
        const write = () => crawlite(["export", "--format", "markdown", "--output", "mirror"], place);
        const results = [await crawlite(["crawl", url, ...FLAT_OUT], place), await write()];
        const news = `Now with ${"more and ".repeat(++edits)}more`;
        // nginx tells the time of a file to the second.
        await sleep(1000);
        for (const name of EDITED) edit(join(site, `${name}.html`), `<p>${news} on ${name}.</p>`);
        await crawlite(["crawl", "--recrawl-after", "0"], place);
        results.push(await write(), await write());
        check(join(place.cwd, "mirror"), news);
        runs.push(results);
      }
    }
  });
  const rows = contenders.flatMap(({ suffix, runs }) =>
    STEPS.map((step, n) => {
      const middle = (of) => median(runs.map(of)).toFixed(2);
      return [
        step + suffix,
        middle((run) => run[n].seconds),
        middle((run) => run[n].seconds / run[0].seconds),
        middle((run) => run[n].cpuSeconds),
        median(runs.map((run) => run[n].megabytes)).toFixed(0),
      ];
    }),
  );
  printTable(`The mirror of the Python 3.11 manual, ${PAGES} pages`, [
    ["", "seconds", "x the crawl's", "CPU s", "peak MB"],
    ...rows,
  ]);
}

function edit(file, html) {
  writeFileSync(file, readFileSync(file, "utf8").replace("</h1>", `</h1>${html}`));
}

function check(folder, news) {
  const files = readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((file) => statSync(file).isFile());
  const edited = files.filter((file) => readFileSync(file, "utf8").includes(news));
  if (files.length !== PAGES || edited.length !== EDITED.length)
    throw new Error(`the mirror has ${files.length} of ${PAGES} pages, and ${edited.length} of ${EDITED.length} edits`);
}
