import { StoreError } from "../../model/errors.js";
import { refuseNewer } from "../sql/formats.js";
import type { Connection } from "./connect.js";
import { APPLICATION_ID, MIGRATIONS } from "./schema.js";

/** The schema version of a crawlite database, or 0 for an empty one. Writes nothing, and refuses any other file. */
export function versionOf(db: Connection, name: string, newest: number = MIGRATIONS.length): number {
  const { owner, version, objects } = db
    .prepare<[], { owner: number; version: number; objects: number }>(
      `SELECT application_id AS owner, user_version AS version, (SELECT count(*) FROM sqlite_schema) AS objects
       FROM pragma_application_id, pragma_user_version`,
    )
    .get() ?? { owner: 0, version: 0, objects: 0 };
  if (owner === 0 && version === 0 && objects === 0) return 0;
  if (owner !== APPLICATION_ID) {
    throw new StoreError(`${name} is another program's database, and was left alone. Name a different file with --db.`);
  }
  refuseNewer(name, version, newest);
  return version;
}

/** Brings a database up to date in one transaction, so that a failure or a kill leaves it as it was. */
export function migrate(db: Connection, name: string, migrations: readonly string[] = MIGRATIONS): void {
  db.transaction(() => {
    // Read again under the write lock: another process may have got here first.
    for (const step of migrations.slice(versionOf(db, name, migrations.length))) db.exec(step);
    db.pragma(`application_id = ${APPLICATION_ID}`);
    db.pragma(`user_version = ${migrations.length}`);
  }).immediate();
}
