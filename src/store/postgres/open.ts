import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { codeOf, messageOf, StoreError } from "../../model/errors.js";
import { noCrawlAt } from "../sql/formats.js";
import { sqlStore } from "../sql/sql-store.js";
import type { Store } from "../store.js";
import type { Address } from "./address.js";
import { connect } from "./connect.js";
import type { Connection } from "./connection.js";
import { postgresCoordinator } from "./coordinator.js";
import { PostgresDatabase } from "./driver.js";
import { explain } from "./explain.js";
import { migrate, versionOf } from "./migrate.js";
import { MIGRATIONS } from "./schema.js";
import { bulkWrite, postgresUpkeep } from "./upkeep.js";

const NO_DATABASE = "3D000";
const STARTING = "57P03";
const STARTING_PAUSE_MS = 250;
const STARTING_TRIES = 60_000 / STARTING_PAUSE_MS;

export async function holdsCrawl(address: Address): Promise<boolean> {
  const opened = await openCrawl(address, false);
  opened?.close();
  return opened !== null;
}

export async function openPostgresStore(address: Address, create: boolean): Promise<Store> {
  const connection = await openCrawl(address, create);
  if (!connection) throw noCrawlAt(address.name);
  const database = new PostgresDatabase(address, connection);
  const coordinator = postgresCoordinator(database);
  const store: Store = sqlStore(database, {
    name: address.name,
    coordinator,
    upkeep: postgresUpkeep(database, (sink) => store.transfer.dump(sink)),
    bulkWrite: (work) => bulkWrite(database, work),
    close: () => coordinator.unlock().then(() => database.close()),
  });
  return store;
}

/** A connection to a crawl in the newest format; null if there is none, and none is to be made. */
async function openCrawl(address: Address, create: boolean): Promise<Connection | null> {
  let connection: Connection | null = null;
  try {
    connection = await reach(address, create);
    if (!connection) return null;
    const version = await versionOf(connection, address);
    if (version === 0 && !create) {
      connection.close();
      return null;
    }
    if (version < MIGRATIONS.length) await migrate(connection, address);
    return connection;
  } catch (error) {
    connection?.destroy();
    throw explain(error, address);
  }
}

/** A server that says it is starting is waited for. One that says nothing is more likely a slip in the URL. */
async function reach(address: Address, create: boolean): Promise<Connection | null> {
  for (let tries = 1; ; tries++) {
    try {
      return await connect(address);
    } catch (error) {
      if (codeOf(error) === NO_DATABASE) return create ? createDatabase(address) : null;
      if (codeOf(error) !== STARTING || tries === STARTING_TRIES) throw error;
      await sleep(STARTING_PAUSE_MS);
    }
  }
}

async function createDatabase(address: Address): Promise<Connection> {
  try {
    const connection = await connect({ ...address, database: "postgres" });
    await connection.script(
      `CREATE DATABASE ${pg.escapeIdentifier(address.database)} TEMPLATE template0 ENCODING 'UTF8'`,
    );
    connection.close();
  } catch (error) {
    // Another worker has just made it.
    if (!["42P04", "23505"].includes(codeOf(error))) {
      const advice = "Have it made with createdb, or name one that exists.";
      throw new StoreError(
        `the database of ${address.name} does not exist, and cannot be made (${messageOf(error)}). ${advice}`,
        { cause: error },
      );
    }
  }
  return connect(address);
}
