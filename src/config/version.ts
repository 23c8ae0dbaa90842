import { createRequire } from "node:module";
import { builtFile } from "../built.js";

/** package.json is one folder above what the build makes. */
export const VERSION = (createRequire(builtFile("index.js"))("../package.json") as { version: string }).version;
