import { crc32 } from "node:zlib";
import { LRUCache } from "lru-cache";
import type { PageClaim } from "../../model/work.js";
import { isWhole } from "../../parse/body.js";
import { MINUTE } from "../../parse/units.js";
import { withBodies } from "./commit/bodies.js";
import { dropBodies } from "./damage.js";
import { type Database, one, scalars, type Sql } from "./database.js";

const PACK_OF = "SELECT b.pack_id FROM version v JOIN body b ON b.id = v.body_id WHERE v.url_id = ? AND v.number = ?";

/**
 * Checks the pack of each page that is about to be revisited, by its checksum. Otherwise a site's 304 would hide a
 * damaged copy for good, and any other answer would be compared with it. A check at the start of a run would have to
 * read the whole crawl.
 */
export class PackChecker {
  readonly #sound = new LRUCache<number, true>({ max: 50_000, ttl: 60 * MINUTE });

  constructor(private readonly database: Database) {}

  forget(): void {
    this.#sound.clear();
  }

  /** Gives true if it has dropped bodies, and these claims are then out of date. */
  async dropDamaged(claims: readonly PageClaim[]): Promise<boolean> {
    const versions = claims.flatMap(({ id, previous }) => (previous?.version ? [[id, previous.version]] : []));
    if (versions.length === 0) return false;
    const doubted = await this.database.read(async (sql) => {
      const packs = [];
      for (const id of new Set(await scalars<number>(sql, PACK_OF, versions))) {
        if (id === null || this.#sound.has(id)) continue;
        const pack = await examine(sql, id);
        if (pack) packs.push(pack);
        else this.#sound.set(id, true);
      }
      return packs;
    });
    if (doubted.length === 0) return false;
    const damaged = doubted.flatMap(({ damagedIds }) => damagedIds);
    await this.database.write(async (sql) => {
      await sql.inOrder();
      await dropBodies(sql, damaged);
      // What is left in them is whole.
      await sql.runEach(
        "UPDATE pack SET checksum = ? WHERE id = ?",
        doubted.map(({ checksum, id }) => [checksum, id]),
      );
    });
    return damaged.length > 0;
  }
}

/** Null if its checksum is right, which spares unpacking it. A pack of format 1 has none yet. */
async function examine(sql: Sql, id: number): Promise<{ id: number; checksum: number; damagedIds: number[] } | null> {
  type Row = { checksum: number | null; data: Uint8Array };
  const pack = await one<Row>(sql, "SELECT checksum, data FROM pack WHERE id = ? AND codec = 'br'", [id]);
  // Only what is understood can be judged, and dropped with nobody asked.
  if (!pack) return null;
  const checksum = crc32(pack.data);
  if (checksum === pack.checksum) return null;
  const rows = await sql.all<{ body_id: number }>("SELECT id AS body_id FROM body WHERE pack_id = ?", [id]);
  const bodies = await withBodies(sql, rows);
  return { id, checksum, damagedIds: bodies.flatMap(({ body_id, body }) => (body && isWhole(body) ? [] : body_id)) };
}
