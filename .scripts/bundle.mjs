// @ts-check
// node .scripts/bundle.mjs FOLDER
// The command and its workers are each built into one file, which starts in half the time of their many modules.
import fs from "node:fs";
import { buildSync } from "esbuild";

const outdir = process.argv[2];
/** Every start needs these, and they exist only as ES modules, whose loader is slow to start. */
const BUILT_IN = ["entities", "p-limit", "pg-connection-string", "tinyqueue", "yargs-parser", "yocto-queue"];
const { dependencies } = JSON.parse(fs.readFileSync("package.json", "utf8"));

/** @param {string[]} packages */
const licences = (packages) =>
  packages
    .map((name) => {
      const file = fs.readdirSync(`node_modules/${name}`).find((entry) => /^licen[cs]e/i.test(entry));
      return `/* Includes ${name}:\n\n${fs.readFileSync(`node_modules/${name}/${file}`, "utf8")}*/`;
    })
    .join("\n");

buildSync({
  entryPoints: {
    crawlite: "src/cli/entry.ts",
    "extract-worker": "src/crawl/extract/worker.ts",
    "pdf-worker": "src/crawl/extract/pdf-worker.ts",
  },
  outdir,
  outExtension: { ".js": ".cjs" },
  bundle: true,
  platform: "node",
  target: "node20.19",
  external: Object.keys(dependencies).filter((name) => !BUILT_IN.includes(name)),
  define: { "import.meta.url": "ownUrl" },
  banner: { js: '"use strict";\nconst ownUrl = require("node:url").pathToFileURL(__filename).href;' },
  footer: { js: licences(BUILT_IN) },
  logLevel: "warning",
});

// The library too is spared loading the parts of zod that it has no use for.
buildSync({
  entryPoints: { "config/zod": "src/config/zod.ts" },
  outdir,
  allowOverwrite: true,
  bundle: true,
  format: "esm",
  target: "node20.19",
  footer: { js: licences(["zod"]) },
  logLevel: "warning",
});

// What the dashboard sends to the browser.
buildSync({
  entryPoints: ["src/dashboard/client/app.ts", "src/dashboard/client/styles/app.css"],
  entryNames: "dashboard/[name]",
  outdir,
  bundle: true,
  minify: true,
  target: "es2022",
  footer: { js: licences(["d3-hierarchy", "uplot"]), css: licences(["uplot"]) },
  logLevel: "warning",
});
