// @ts-check
// node .scripts/bundle.mjs FOLDER
// The command and its workers are each built into one file, which starts in half the time of their many modules.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { build } from "esbuild";

const outdir = process.argv[2];
/** Every start needs these, and they are slow to load: they are many files, or exist only as ES modules. */
const BUILT_IN = ["entities", "lru-cache", "p-limit", "pg-connection-string", "tinyqueue", "undici", "yargs", "zod"];
const { dependencies } = JSON.parse(fs.readFileSync("package.json", "utf8"));

/**
 * yargs needs string-width only for help, and loading it takes longer than all the rest of yargs.
 * @type {import("esbuild").Plugin}
 */
const lazyStringWidth = {
  name: "lazy-string-width",
  setup(bundler) {
    bundler.onResolve({ filter: /^string-width$/, namespace: "file" }, ({ resolveDir }) => ({
      namespace: "lazy",
      path: path.relative(".", resolveDir),
    }));
    bundler.onLoad({ filter: /./, namespace: "lazy" }, ({ path: importer }) => ({
      contents: 'export default (...args) => require("string-width").default(...args);',
      resolveDir: path.resolve(importer),
    }));
  },
};

/**
 * undici is CommonJS, from which esbuild cannot drop what is unused. Only its `Client` is used, and loading the rest
 * (fetch, WebSocket, caches, mocks) would take four times as long.
 * @type {import("esbuild").Plugin}
 */
const onlyUndiciClient = {
  name: "only-undici-client",
  setup(bundler) {
    const index = createRequire(import.meta.url).resolve("undici");
    bundler.onResolve({ filter: /^\.\/lib\// }, ({ importer, path: part }) =>
      importer === index && !part.endsWith("/client") ? { namespace: "unused", path: "undici" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "unused" }, () => ({
      contents: "module.exports = new Proxy({}, { get: () => class {} });",
    }));
  },
};

/** @param {string} folder */
function licenceIn(folder) {
  const file = fs.readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `/* Includes ${path.basename(folder)}:\n\n${fs.readFileSync(`${folder}/${file}`, "utf8")}*/\n`;
}

/**
 * Each file ends with the licences of the packages in it.
 * @param {import("esbuild").BuildOptions} options
 */
async function bundle(options) {
  const { metafile } = await build({ outdir, bundle: true, logLevel: "warning", ...options, metafile: true });
  for (const [file, { inputs }] of Object.entries(metafile.outputs)) {
    const folders = Object.keys(inputs).flatMap((input) => /^[^:]*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []);
    fs.appendFileSync(file, [...new Set(folders)].map(licenceIn).join(""));
  }
}

await bundle({
  entryPoints: {
    crawlite: "src/cli/entry.ts",
    "extract-worker": "src/crawl/extract/worker.ts",
    "pdf-worker": "src/crawl/extract/pdf-worker.ts",
  },
  outExtension: { ".js": ".cjs" },
  platform: "node",
  target: "node20.19",
  external: Object.keys(dependencies).filter((name) => !BUILT_IN.includes(name)),
  plugins: [lazyStringWidth, onlyUndiciClient],
  // V8 checks a literal pattern as it reads the file, and string-width's pattern of every emoji takes it long.
  supported: { "regexp-set-notation": false },
  define: { "import.meta.url": "ownUrl" },
  banner: { js: '"use strict";\nconst ownUrl = require("node:url").pathToFileURL(__filename).href;' },
});

// The library too is spared loading the parts of zod that it has no use for.
await bundle({ entryPoints: { "config/zod": "src/config/zod.ts" }, format: "esm", target: "node20.19" });

// What the dashboard sends to the browser.
await bundle({
  entryPoints: ["src/dashboard/client/app.ts", "src/dashboard/client/styles/app.css"],
  entryNames: "dashboard/[name]",
  minify: true,
  target: "es2022",
});
