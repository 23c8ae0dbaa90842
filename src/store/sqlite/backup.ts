import { existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { dirname } from "node:path";
import { UsageError } from "../../model/errors.js";
import { explain } from "./connect.js";

/** Has `fill` make a database of an empty file, which gets its name only once it is whole and on the disk. */
export async function writeBackup(path: string, fill: (partial: string) => Promise<void>): Promise<void> {
  if (existsSync(path)) {
    const what = statSync(path).isDirectory() ? "is a folder" : "already exists";
    throw new UsageError(`${path} ${what}. Give the backup the name of a new file.`);
  }
  const partial = `${path}.${process.pid}.partial`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(partial, "", { mode: 0o600 });
    await fill(partial);
    const file = await open(partial, "r+");
    await file.sync().finally(() => file.close());
    renameSync(partial, path);
  } catch (error) {
    if (existsSync(partial)) rmSync(partial);
    throw explain(error, path);
  }
}
