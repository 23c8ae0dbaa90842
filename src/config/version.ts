import { createRequire } from "node:module";

/** This file is two folders below package.json in both src and dist. */
export const VERSION = (createRequire(import.meta.url)("../../package.json") as { version: string }).version;
