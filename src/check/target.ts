import { existsSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { parseNewSeeds } from "../admin/seeding.js";
import { typeOfFile } from "../fetch/folder/static-folder.js";
import { UsageError } from "../model/errors.js";
import type { SeedSpec } from "../model/seed.js";
import { isHtml } from "../parse/http/media-type.js";
import { baseOf, type CheckOptions } from "./options.js";

export interface FolderTarget {
  kind: "folder";
  path: string;
  /** The folder as findings name it. */
  shownAs: string;
  base: string;
  /** The one file to check, relative to the folder; null for all. */
  only: string | null;
}

type Target = FolderTarget | { kind: "site"; seed: SeedSpec };

/** A name that is no path has to have its scheme: a folder that was not built must not be looked for on the web. */
export function targetOf(typed: unknown, options: Pick<CheckOptions, "baseUrl" | "root">, cwd: string): Target {
  const text = typed instanceof URL ? typed.href : typed;
  if (typeof text !== "string" || text.trim() === "") throw new UsageError("a check takes a URL or a folder");
  const { baseUrl, root } = options;
  const [seed] = /^https?:/i.test(text) ? parseNewSeeds([text]) : [];
  if (seed) {
    if (baseUrl === undefined && root === undefined) return { kind: "site", seed };
    throw new UsageError(`${root === undefined ? "--base-url" : "--root"} is for files, and not for a URL`);
  }
  const given = /^file:\/\/\//i.test(text) ? fileURLToPath(text) : text;
  const path = resolve(cwd, given);
  if (!existsSync(path))
    throw new UsageError(`there is no folder or file ${given}. A URL has to start with http:// or https://`);
  const base = baseOf(baseUrl);
  if (statSync(path).isDirectory()) {
    if (root !== undefined) throw new UsageError("--root is for a single file. A folder is its own root.");
    return { kind: "folder", path, shownAs: given, base, only: null };
  }
  if (!isHtml(typeOfFile(path))) throw new UsageError(`${given} is neither a folder nor an HTML file`);
  const folder = root === undefined ? rootAbove(dirname(path)) : resolve(cwd, root);
  const only = relative(folder, path).replaceAll(sep, "/");
  if (only === "" || only.startsWith("../") || isAbsolute(only))
    throw new UsageError(`${given} is not in --root ${root}`);
  return { kind: "folder", path: folder, shownAs: isAbsolute(given) ? folder : relative(cwd, folder), base, only };
}

/** Climbs for as long as the folder above has an index.html, but not into a project's sources. */
function rootAbove(folder: string): string {
  const parent = dirname(folder);
  const has = (name: string): boolean => existsSync(join(parent, name));
  return parent !== folder && has("index.html") && !has("package.json") ? rootAbove(parent) : folder;
}
