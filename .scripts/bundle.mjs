// @ts-check
// node .scripts/bundle.mjs FOLDER
// The command and its workers are each built into one file, which starts in half the time of their many modules.
import fs from "node:fs";
import nodeModule from "node:module";
import path from "node:path";
import v8 from "node:v8";
import vm from "node:vm";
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
    const index = nodeModule.createRequire(import.meta.url).resolve("undici");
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

/**
 * Compiling the command anew at each start would be a sixth of a short recrawl.
 * @param {string} file
 */
function storeBytecode(file) {
  // One character beyond ASCII would have the whole source decoded, and held at two bytes a character. Those that esbuild
  // leaves are in comments and patterns.
  /** @param {string} char */
  const escape = (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace(/[\u0080-\uffff]/g, escape));
  v8.setFlagsFromString("--no-lazy");
  const script = new vm.Script(nodeModule.wrap(fs.readFileSync(file, "utf8")), { filename: path.basename(file) });
  // Bytecode is accepted only under the flags with which it was stored.
  v8.setFlagsFromString("--lazy");
  fs.writeFileSync(`${file}.bytecode`, script.createCachedData());
}

/** @type {import("esbuild").BuildOptions} */
const FOR_NODE = {
  outExtension: { ".js": ".cjs" },
  platform: "node",
  target: "node20.19",
  external: Object.keys(dependencies).filter((name) => !BUILT_IN.includes(name)),
  plugins: [lazyStringWidth, onlyUndiciClient],
  define: { "import.meta.url": "ownUrl" },
  banner: { js: '"use strict";\nconst ownUrl = require("node:url").pathToFileURL(__filename).href;' },
};

// `import()` does not work in stored bytecode, so it becomes `require`. V8 checks a literal pattern as it reads the
// source, and string-width's pattern of every emoji takes it long.
const supported = { "dynamic-import": false, "regexp-set-notation": false };
await bundle({ ...FOR_NODE, entryPoints: { crawlite: "src/cli/entry.ts" }, supported });
storeBytecode(path.join(outdir, "crawlite.cjs"));

await bundle({
  ...FOR_NODE,
  entryPoints: {
    "extract-worker": "src/crawl/extract/worker.ts",
    "pdf-worker": "src/crawl/extract/pdf-worker.ts",
    "report-worker": "src/report/threads/worker.ts",
  },
});

// Adobe's tables of character codes, without which many PDFs in Chinese, Japanese and Korean have no text. They come
// from pdfjs-dist 2.12, none of whose code runs. Version 5.6 has the same bytes, but brings in a native canvas.
fs.cpSync("node_modules/pdfjs-cmaps/cmaps", path.join(outdir, "cmaps"), { recursive: true });

// The content model stays out of the bundles, since most commands never need it.
fs.copyFileSync("src/parse/content/model/weights.json", path.join(outdir, "weights.json"));

// The library too is spared loading the parts of zod that it has no use for.
await bundle({ entryPoints: { "config/zod": "src/config/zod.ts" }, format: "esm", target: "node20.19" });

// What the dashboard sends to the browser.
await bundle({
  entryPoints: ["src/dashboard/client/app.tsx", "src/dashboard/client/styles/app.css"],
  entryNames: "dashboard/[name]",
  minify: true,
  target: "es2022",
});
