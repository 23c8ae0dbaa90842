import { connect } from "../connect.js";
import { SqliteDatabase } from "../driver.js";
import { explain } from "../explain.js";
import { shapeNewFile } from "../open.js";
import { layoutOf } from "./layout.js";
import { mend } from "./mend.js";
import { PageFile } from "./page-file.js";
import { salvage } from "./salvage.js";

interface Salvaged {
  /** The tables that may have lost rows. */
  damaged: ReadonlySet<string>;
  /** How many crawled pages have lost their URL, and with it their history. */
  nameless: number;
}

interface File {
  path: string;
  /** Fit to print. */
  name: string;
}

/** Fills an empty file with all that can be read from a damaged crawl, as a crawl whose rows agree. */
export async function recoverInto(from: File, to: File, onProgress?: (rows: number) => void): Promise<Salvaged> {
  const file = openPages(from);
  try {
    const layout = layoutOf(file, from.name);
    const db = shapeNewFile(connect(to.path, { fileMustExist: true }));
    const database = new SqliteDatabase(db, to.name);
    try {
      // The file gets its name only once it is whole.
      db.exec("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA cache_size = -65536");
      const damaged = await database.alone(() => salvage(file, layout, db, onProgress));
      return await database.write(async (sql) => {
        const nameless = await mend(sql, damaged);
        // All that follows from the settings is worked out anew.
        await sql.run("DELETE FROM meta WHERE key IN ('applied', 'copies', 'files')");
        return { damaged, nameless };
      });
    } finally {
      await database.close();
    }
  } finally {
    file.close();
  }
}

function openPages({ path, name }: File): PageFile {
  try {
    return new PageFile(path);
  } catch (error) {
    throw explain(error, name);
  }
}
