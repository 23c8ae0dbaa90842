import type { RunStore, Store } from "../store.js";
import { claim, backlog } from "./claims.js";
import { commit } from "./commit.js";
import type { Database } from "./database.js";
import { historyStore } from "./history-store.js";
import { inquiryStore } from "./inquiry-store.js";
import { originWork } from "./origins.js";
import { readStore } from "./read-store.js";
import { metaStore, runLog } from "./runs.js";
import { seedStore } from "./seeds.js";
import { surveyStore } from "./survey-store.js";
import { sweepStore } from "./sweep.js";
import { trails } from "./trails.js";

/** What each kind of database must do in its own way. */
export type Platform = Pick<Store, "name" | "upkeep" | "close"> & Pick<RunStore, "lock" | "unlock" | "isRunning">;

export function sqlStore(database: Database, platform: Platform): Store {
  const { name, upkeep, close, lock, unlock, isRunning } = platform;
  return {
    name,
    upkeep,
    close,
    meta: metaStore(database),
    seeds: seedStore(database),
    runs: { ...runLog(database), lock, unlock, isRunning },
    sweep: sweepStore(database),
    read: readStore(database),
    history: historyStore(database),
    inquiry: inquiryStore(database),
    survey: surveyStore(database),
    work: {
      ...originWork(database),
      ...trails(database),
      claim: (request) => database.read((sql) => claim(sql, request)),
      backlog: (originId, timetable, limit) => database.read((sql) => backlog(sql, originId, timetable, limit)),
      commit: (batch) => database.write((sql) => commit(sql, batch)),
    },
  };
}
