// How often a search for a name that a manual defines gives the place of that definition first.
import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { inflateSync } from "node:zlib";
import { builds, crawlite, emptyFolder, FLAT_OUT, here, printTable } from "./measure.mjs";
import { withNginx } from "./nginx.mjs";

/** Of each kind of name, about so many are tried, evenly spread. */
const SAMPLE = 500;

const MANUALS = [
  { root: "/usr/share/doc/python3.11/html", from: "python3.11-doc", namesIn: pythonNames },
  { root: "/usr/share/doc/postgresql-doc-15/html", from: "postgresql-doc-15", namesIn: postgresNames },
];

/** From Sphinx's own inventory, which the crawl does not read. */
function pythonNames(root) {
  const file = readFileSync(join(root, "objects.inv"));
  const lines = inflateSync(file.subarray(file.indexOf("zlib.\n") + 6))
    .toString()
    .split("\n");
  const entries = lines.flatMap((line) => {
    const [, name, role, target] = /^(.+?) (\w+:\w+) -?\d+ (\S+) /.exec(line) ?? [];
    return name ? { name, role, target: target.replace(/\$$/, name) } : [];
  });
  const of = (roles) => entries.filter(({ role }) => roles.test(role));
  return {
    "Python: functions, classes and methods": of(/^py:(?!module)/),
    "Python: modules": of(/^py:module/).map(({ name, target }) => ({ name, target: target.split("#")[0] })),
    "Python: C API": of(/^c:(?:function|type|macro)$/),
    "Python: glossary and variables": of(/^std:(?:term|envvar)/),
  };
}

/** From the book's index and its list of commands. */
function postgresNames(root) {
  const index = readFileSync(join(root, "bookindex.html"), "utf8");
  const entries = Array.from(
    index.matchAll(/<dt id="ientry[^"]*">([^<]+), <a class="indexterm" href="([^"]+)">[^<]*<\/a><\/dt>/g),
    ([, name, target]) => ({ name, target }),
  );
  const commands = readdirSync(root).filter((file) => /^sql-(?!commands|syntax|keywords|expressions)/.test(file));
  return {
    "PostgreSQL: settings": entries
      .filter(({ name }) => name.endsWith(" configuration parameter"))
      .map(({ name, target }) => ({ name: name.split(" ")[0], page: target.split("#")[0] }))
      .map(({ name, page }) => ({ name, target: `${page}#GUC-${name.toUpperCase().replaceAll("_", "-")}` }))
      .filter(({ target }) =>
        readFileSync(join(root, target.split("#")[0]), "utf8").includes(`id="${target.split("#")[1]}"`),
      ),
    "PostgreSQL: commands": commands.map((target) => ({
      name: /<title>([^<]*)/.exec(readFileSync(join(root, target), "utf8"))[1],
      target,
    })),
    "PostgreSQL: functions, views and others": entries
      .filter(({ name }) => /^\w+$/.test(name) && /_|[a-z][A-Z]|^PQ/.test(name))
      .map(({ name, target }) => ({ name, target: target.split("#")[0] })),
  };
}

export async function names(options) {
  const rows = [];
  for (const { root: manual, from, namesIn } of MANUALS) {
    if (!existsSync(manual)) {
      console.log(`\nLeft out, since Debian's ${from} is not installed: ${manual}`);
      continue;
    }
    for (const { suffix, root = here("../..") } of builds(options)) {
      const cwd = emptyFolder(join(options.scratch, "work"));
      await withNginx(realpathSync(manual), options.scratch, ({ url }) =>
        crawlite(["crawl", url, ...FLAT_OUT], { cwd, root }),
      );
      const { openCrawler } = await import(pathToFileURL(join(root, "dist/index.js")).href);
      const crawler = await openCrawler({ cwd, db: join(cwd, "data/crawl.db") });
      for (const [kind, all] of Object.entries(namesIn(manual)))
        rows.push([kind + suffix, ...(await score(crawler, all))]);
      await crawler.close();
    }
  }
  printTable("Searches for a defined name", [["", "names", "its page first", "and its anchor"], ...rows]);
}

async function score(crawler, all) {
  const sample = all.filter((_, n) => n % Math.ceil(all.length / SAMPLE) === 0);
  let [pages, anchors] = [0, 0];
  for (const { name, target } of sample) {
    const [hit] = await crawler.search(name, { limit: 1 });
    const [path, anchor] = target.split("#");
    if (!hit || new URL(hit.url).pathname !== `/${path}`) continue;
    pages++;
    if (hit.anchor === anchor) anchors++;
  }
  const share = (count) => `${((100 * count) / sample.length).toFixed(1)}%`;
  return [sample.length, share(pages), sample.every(({ target }) => target.includes("#")) ? share(anchors) : ""];
}
