import { cpSync, mkdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { Cli, ROOT } from "../support/cli.js";
import { links } from "../support/crawl.js";
import { startSite } from "../support/site.js";
import { json } from "./support.js";

const EXAMPLES = Array.from(
  readFileSync(join(ROOT, "docs/library.md"), "utf8").matchAll(/^```ts\n(import .*?)^```/gms),
  ([, code = ""]) => code,
);

function link(cli: Cli, target: string, name: string): void {
  const path = cli.path(`node_modules/${name}`);
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path, "junction");
}

/** A project that has the package's declarations and its dependencies, and nothing that is only for development. */
function bareProject(): Cli {
  const cli = new Cli();
  cli.write("package.json", '{ "type": "module" }');
  cli.write("node_modules/crawlite/package.json", JSON.stringify(manifest));
  const filter = (path: string): boolean => path.endsWith(".d.ts") || statSync(path).isDirectory();
  cpSync(join(ROOT, "dist"), cli.path("node_modules/crawlite/dist"), { recursive: true, filter });
  for (const name of Object.keys(manifest.dependencies)) link(cli, join(ROOT, "node_modules", name), name);
  return cli;
}

test.each([
  ["the examples, with the compiler's defaults", EXAMPLES, {}],
  [
    "the dashboard alone, with no DOM",
    ['export { serveDashboard } from "crawlite/dashboard";'],
    { lib: ["es2023"], module: "nodenext", exactOptionalPropertyTypes: true },
  ],
])("the types compile in a bare project: %s", async (_, programs, compilerOptions) => {
  const cli = bareProject();
  programs.forEach((program, index) => cli.write(`program-${index}.ts`, program));
  cli.write("tsconfig.json", JSON.stringify({ compilerOptions }));
  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  expect(await cli.spawn(process.execPath, tsc, "--noEmit").ended).toMatchObject({ stdout: "", code: 0 });
});

test("the example of steering does what the page says", async () => {
  const site = await startSite({
    "/api/products?page=1": json({ products: [{ url: "/products/kettle" }], next: "?page=2" }),
    "/api/products?page=2": json({ products: [{ url: "/products/teapot" }], next: null }),
    "/products/kettle": `<p class="price">12.5</p>${links("/about", "/products/cup")}`,
    "/products/teapot": '<p class="price">8</p>',
    "/products/cup": '<p class="price">3</p>',
  });
  const cli = new Cli();
  link(cli, ROOT, "crawlite");
  cli.write("crawlite.toml", 'delay = "0"\nmin-free = "0"\n');
  const example = EXAMPLES.find((code) => code.includes("enqueue")) ?? "";
  cli.write("main.mjs", example.replaceAll("https://shop.example", site.origin));
  expect(await cli.spawn(process.execPath, "main.mjs").ended).toMatchObject({ code: 0, stderr: "" });
  expect(cli.read("prices.csv").replaceAll(site.origin, "").trim().split("\n").sort()).toEqual([
    "/products/cup,3",
    "/products/kettle,12.5",
    "/products/teapot,8",
    "url,fields.price",
  ]);
  expect(site.pageRequests).not.toContain("/about");
});
