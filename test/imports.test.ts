// Imports run one way, type imports included. docs/architecture.md draws the same order.
import { readdirSync, readFileSync } from "node:fs";
import { posix, sep } from "node:path";
import { expect, test } from "vitest";

/** Top first. A part may import those on lower lines, but none beside it. A file belongs to the longest name that fits. */
const LAYERS = [
  ["cli/"],
  ["dashboard/"],
  ["index.ts"],
  ["crawler.ts"],
  ["api/"],
  ["check/"],
  ["crawl/run/"],
  ["crawl/frontier/", "crawl/visit/", "crawl/commit/", "admin/", "report/"],
  ["crawl/"],
  ["crawl/extract/"],
  ["config/", "rules.ts", "store/", "fetch/"],
  ["policy/"],
  ["parse/", "system/"],
  ["model/", "built.ts"],
];

type Imports = Record<string, string[]>;

function partOf(file: string) {
  const parts = LAYERS.flatMap((names, layer) => names.map((name) => ({ name, layer })));
  const [part] = parts.filter(({ name }) => file.startsWith(name)).sort((a, b) => b.name.length - a.name.length);
  if (!part) throw new Error(`${file} is in no layer`);
  return part;
}

function importsIn(file: string, text: string): string[] {
  return [...text.matchAll(/(?:from|import)\s*\(?\s*"(\.[^"]*)\.js"/g)].map(([, path]) =>
    posix.join(posix.dirname(file), `${path}.ts`),
  );
}

function wrongWay(imports: Imports): string[] {
  return Object.entries(imports).flatMap(([file, targets]) => {
    const from = partOf(file);
    const isWrong = (to: typeof from) => to.name !== from.name && to.layer <= from.layer;
    return targets.filter((target) => isWrong(partOf(target))).map((target) => `${file} -> ${target}`);
  });
}

function cycles(imports: Imports): string[] {
  const found: string[] = [];
  const done = new Set<string>();
  const walk = (file: string, path: string[]) => {
    if (path.includes(file)) found.push([...path.slice(path.indexOf(file)), file].join(" -> "));
    else if (!done.has(file)) for (const target of new Set(imports[file])) walk(target, [...path, file]);
    done.add(file);
  };
  for (const file of Object.keys(imports)) walk(file, []);
  return found;
}

const SOURCE: Imports = Object.fromEntries(
  readdirSync("src", { recursive: true, encoding: "utf8" })
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => file.replaceAll(sep, "/"))
    .map((file) => [file.replace(/x$/, ""), importsIn(file, readFileSync(`src/${file}`, "utf8"))]),
);

test("no part imports one above or beside it", () => {
  expect(SOURCE["crawl/visit/visit.ts"]).toContain("policy/failure.ts");
  expect(wrongWay(SOURCE)).toEqual([]);
});

test("no files import each other in a ring", () => {
  expect(cycles(SOURCE)).toEqual([]);
});

test.each([
  'import type { Frontier } from "../frontier/frontier.js";',
  'export { Frontier } from "../frontier/frontier.js";',
  'type F = import("../frontier/frontier.js").Frontier;',
  'await import("../frontier/frontier.js");',
])("the check sees %s", (line) => {
  const file = "crawl/visit/visit.ts";
  const imports = { [file]: importsIn(file, line), "crawl/frontier/frontier.ts": [] as string[] };
  expect(wrongWay(imports)).toEqual([`${file} -> crawl/frontier/frontier.ts`]);
  expect(cycles({ ...imports, "crawl/frontier/frontier.ts": [file] })).toHaveLength(1);
});
