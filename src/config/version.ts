import { createRequire } from "node:module";
import { builtFile } from "../built.js";

/** This file is two folders below package.json in both src and dist. */
export const VERSION = (createRequire(builtFile("index.js"))("../package.json") as { version: string }).version;
