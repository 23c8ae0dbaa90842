import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { build, type Plugin } from "esbuild";
import { expect, test } from "vitest";
import { Cli, ROOT } from "../support/cli.js";
import released from "./api.json" with { type: "json" };
import * as options from "./program/options.js";
import * as results from "./program/results.js";
import * as unions from "./program/unions.js";

const PROGRAM = join(ROOT, "test/released/program");

/** Stands between the program and the package, and writes down each function and method that is called. */
const RECORDER = `
  import { appendFileSync } from "node:fs";
  const recorded = (name, target, self) => {
    if (typeof target !== "function") {
      if (typeof target !== "object") return target;
      return new Proxy({}, { get: (_, key) => recorded(name + String(key) + ".", target[key], target) });
    }
    return (...args) => {
      appendFileSync("calls.txt", name.slice(0, -1) + "\\n");
      const result = target.apply(self, args);
      return name === "openCrawler." ? result.then((crawler) => recorded("", crawler)) : result;
    };
  };`;

const recordCalls: Plugin = {
  name: "record-calls",
  setup(bundler) {
    bundler.onResolve({ filter: /^crawlite/ }, ({ path, namespace }) =>
      namespace === "recorded" ? { path, external: true } : { path, namespace: "recorded" },
    );
    bundler.onLoad({ filter: /./, namespace: "recorded" }, ({ path }) => {
      const functions = released.functions.map((name) => `export const ${name} = recorded("${name}.", real.${name});`);
      const values = released.values.map((name) => `export const ${name} = real.${name};`);
      return { contents: [`import * as real from "${path}";`, RECORDER, ...functions, ...values].join("\n") };
    });
  },
};

test("the program type-checks against the declarations that the package exports", async () => {
  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  const { code, stdout } = await new Cli().spawn(process.execPath, tsc, "-p", PROGRAM, "--listFiles").ended;
  expect(stdout.split("\n").filter((line) => !/\.[cm]?ts$|^$/.test(line))).toEqual([]);
  expect(code).toBe(0);
  expect(stdout).toContain(join(ROOT, "dist/"));
  expect(stdout).not.toContain(join(ROOT, "src/"));
});

test("the program runs, and calls every released function and method", async () => {
  const cli = new Cli();
  mkdirSync(cli.path("node_modules"));
  symlinkSync(ROOT, cli.path("node_modules/crawlite"), "junction");
  await build({
    entryPoints: [join(PROGRAM, "main.ts")],
    outfile: cli.path("main.mjs"),
    bundle: true,
    platform: "node",
    format: "esm",
    plugins: [recordCalls],
  });
  const { code, stdout, stderr } = await cli.spawn(process.execPath, "main.mjs").ended;
  expect([code, stdout], stderr).toEqual([0, "all used"]);
  const calls = cli.read("calls.txt").split("\n");
  expect([...released.functions, ...released.methods].filter((name) => !calls.includes(name))).toEqual([]);
});

test("the program names every released export", () => {
  const source = readdirSync(PROGRAM)
    .map((file) => readFileSync(join(PROGRAM, file), "utf8"))
    .join("\n");
  const names = [...released.values, ...Object.keys(released.types)];
  expect(names.filter((name) => !new RegExp(`\\b(api|dashboard)\\.${name}\\b`).test(source))).toEqual([]);
});

test("the program has every field, option and member of every released type", () => {
  const tables: Record<string, object> = { ...results, ...options, ...unions };
  const missing = Object.entries(released.types).flatMap(([type, members]: [string, string[]]) => {
    const table = tables[type] ?? {};
    const used = Array.isArray(table) ? table : Object.keys(table);
    return members.filter((member) => !used.includes(member)).map((member) => `${type}.${member}`);
  });
  expect(missing).toEqual([]);
});
