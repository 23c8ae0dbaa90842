import type { Store } from "../store.js";
import { claim, backlog } from "./claims.js";
import { commit, scopeOf } from "./commit.js";
import type { Crew } from "./crew.js";
import type { Database } from "./database.js";
import { historyStore } from "./history-store.js";
import { inquiryStore } from "./inquiry-store.js";
import { leases } from "./leases.js";
import { metaStore } from "./meta.js";
import { originState } from "./origins.js";
import { readStore } from "./read-store.js";
import { runStore } from "./runs.js";
import { seedStore } from "./seeds.js";
import { surveyStore } from "./survey-store.js";
import { sweepStore } from "./sweep.js";
import { trails } from "./trails.js";
import { type BulkWrite, transfer } from "./transfer.js";

/** What each kind of database must do in its own way. */
export type Platform = Pick<Store, "name" | "upkeep" | "close"> & { crew: Crew; bulkWrite: BulkWrite };

export function sqlStore(database: Database, platform: Platform): Store {
  const { name, upkeep, close, crew, bulkWrite } = platform;
  return {
    name,
    upkeep,
    close,
    meta: metaStore(database),
    seeds: seedStore(database),
    runs: runStore(database, crew),
    sweep: sweepStore(database),
    read: readStore(database),
    history: historyStore(database),
    inquiry: inquiryStore(database),
    survey: surveyStore(database),
    transfer: transfer(database, name, bulkWrite),
    work: {
      ...leases(database, crew),
      ...originState(database),
      ...trails(database),
      claim: (request) => database.read((sql) => claim(sql, request)),
      backlog: (originId, timetable, limit) => database.read((sql) => backlog(sql, originId, timetable, limit)),
      commit: (batch) =>
        database.write(async (sql) => {
          await crew.vouch(sql);
          return commit(sql, batch);
        }, scopeOf(batch)),
    },
  };
}
