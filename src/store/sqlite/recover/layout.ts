import { StoreError } from "../../../model/errors.js";
import { refuseNewer } from "../../sql/formats.js";
import { connect } from "../connect.js";
import { shapeNewFile } from "../open.js";
import { APPLICATION_ID, MIGRATIONS } from "../schema.js";
import type { PageFile } from "./page-file.js";
import { tableRows } from "./table-rows.js";

/** The first page of each table and index, by its name. */
type Roots = Map<string, number>;

export interface Layout {
  version: number;
  roots: Roots;
}

/** The format of a damaged crawl, and where its tables begin. Refuses a file that does not show itself to be a crawl. */
export function layoutOf(file: PageFile, name: string): Layout {
  const listed: Roots = new Map();
  for (const row of tableRows(file, 1)) {
    const [, object, , root] = row?.values ?? [];
    if (typeof object === "string" && typeof root === "number" && root > 0) listed.set(object, root);
  }
  const header = file.page(1);
  const stated = header?.readUInt32BE(68) === APPLICATION_ID ? header.readUInt32BE(60) : null;
  if (stated !== null) refuseNewer(name, stated, MIGRATIONS.length);

  // Tables are always made in the same order, so the roots that can still be read show where the lost ones were.
  const fitting = knownLayouts().filter(
    ({ version, roots }) =>
      version === (stated ?? version) && [...listed].every(([object, root]) => roots.get(object) === root),
  );
  const newest = fitting.findLast(({ roots }) => file.isRoot(Math.max(...roots.values()))) ?? fitting.at(-1);
  const version = stated ?? (listed.size > 0 ? newest?.version : undefined);
  if (!version) {
    throw new StoreError(`nothing can be saved from ${name}: it is not a crawl, or its first pages are destroyed.`);
  }
  const [first, ...others] = fitting.filter((layout) => layout.version === version);
  const implied = [...(first?.roots ?? [])].filter(([object, root]) =>
    others.every(({ roots }) => roots.get(object) === root),
  );
  return { version, roots: new Map([...implied, ...listed]) };
}

/** Oldest first. A backup or `forget` rewrites a file in another order, at whichever format it then has. */
function knownLayouts(): Layout[] {
  return MIGRATIONS.flatMap((_, last) =>
    Array.from({ length: last + 2 }, (_, rewrittenAt) => {
      const db = shapeNewFile(connect(":memory:", {}));
      db.exec(
        MIGRATIONS.slice(0, last + 1)
          .toSpliced(rewrittenAt, 0, "VACUUM;")
          .join("\n"),
      );
      const query = "SELECT name, rootpage FROM sqlite_schema WHERE rootpage > 0";
      const roots = new Map(db.prepare<[], [string, number]>(query).raw().all());
      db.close();
      return { version: last + 1, roots };
    }),
  );
}
