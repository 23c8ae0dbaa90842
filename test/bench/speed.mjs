// Whole crawls of one host, by crawlite and its peers in turns.
import { existsSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { builds, crawlite, emptyFolder, FLAT_OUT, median, printTable } from "./measure.mjs";
import { withNginx } from "./nginx.mjs";
import { installedPeers } from "./peers.mjs";
import { generatedSite } from "./site.mjs";

const FOUND_BROKEN = 5;
const MANUALS = [
  { title: "Python 3.11 manual", root: "/usr/share/doc/python3.11/html", pages: 526, from: "python3.11-doc" },
  {
    title: "PostgreSQL 15 manual",
    root: "/usr/share/doc/postgresql-doc-15/html",
    pages: 1169,
    from: "postgresql-doc-15",
  },
];

export function large(options) {
  return race(
    { title: "Generated pages of 16 KB", root: generatedSite(options.cache, 20_000), pages: 20_000 },
    options,
  );
}

export async function manuals(options) {
  for (const manual of MANUALS) {
    if (existsSync(manual.root)) await race({ ...manual, root: realpathSync(manual.root) }, options);
    else console.log(`\n${manual.title}: left out, since Debian's ${manual.from} is not installed`);
  }
}

async function race({ title, root, pages }, options) {
  const cwd = join(options.scratch, "work");
  const contenders = [
    ...builds(options).flatMap(({ suffix, root }) => [
      { name: `crawlite${suffix}`, crawl: (url) => crawlite(["crawl", url, ...FLAT_OUT], { cwd, root }) },
      {
        name: `crawlite${suffix}, recrawl`,
        status: 304,
        crawl: () => crawlite(["crawl", "--recrawl-after", "0"], { cwd, root }),
      },
    ]),
    ...installedPeers(options),
  ].map((contender) => ({ ...contender, results: [] }));
  let share = 0;
  await withNginx(root, options.scratch, async (server) => {
    for (let run = 0; run < options.runs; run++) {
      for (const { name, crawl, results, status = 200, slow } of contenders) {
        if (slow && run > 0) continue;
        if (status === 200) emptyFolder(cwd);
        const result = await crawl(server.url, cwd);
        const served = await server.takeServed(status);
        if (name.startsWith("crawlite") && served.pages !== pages)
          throw new Error(`${name} got ${served.pages} of ${pages} pages`);
        if (name === "crawlite") share = statSync(join(cwd, "data/crawl.db")).size / served.bytes;
        results.push({ ...result, pages: served.pages });
      }
    }
  });
  const middle = (results, key) => median(results.map((result) => result[key]));
  const ours = middle(contenders[0].results, "seconds");
  printTable(
    `${title}, ${pages.toLocaleString("en")} pages; the database is ${(100 * share).toFixed(1)}% of the HTML`,
    [
      ["", "pages", "seconds", "x crawlite's", "CPU s", "peak MB"],
      ...contenders.map(({ name, results }) => {
        const fewest = Math.min(...results.map((result) => result.pages));
        const seconds = middle(results, "seconds");
        const usage = results[0].megabytes
          ? [middle(results, "cpuSeconds").toFixed(2), middle(results, "megabytes").toFixed(0)]
          : [];
        return [
          name,
          fewest,
          seconds.toFixed(2),
          fewest < pages ? "missed pages" : (seconds / ours).toFixed(2),
          ...usage,
        ];
      }),
    ],
  );
}

/** A check of each manual, as a folder and by its URL, beside a crawl of the same pages. */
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
