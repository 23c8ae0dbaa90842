import { existsSync, statSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { UsageError } from "../../model/errors.js";
import { checkFileName } from "../../system/file-names.js";
import { writeWhole } from "../../system/whole-file.js";
import { explain } from "./explain.js";

/** Has `fill` make a database of an empty file, which gets its name only once it is whole and on the disk. */
export async function writeBackup<Result>(path: string, fill: (partial: string) => Promise<Result>): Promise<Result> {
  checkFileName(path);
  if (existsSync(path)) {
    const what = statSync(path).isDirectory() ? "is a folder" : "already exists";
    throw new UsageError(`${path} ${what}. Name a new file.`);
  }
  try {
    return await writeWhole(path, async (partial) => {
      writeFileSync(partial, "", { mode: 0o600 });
      const result = await fill(partial);
      const file = await open(partial, "r+");
      await file.sync().finally(() => file.close());
      return result;
    });
  } catch (error) {
    throw explain(error, path);
  }
}
