import type { HistoryStore } from "../history.js";
import type { Database } from "./database.js";

export function historyStore(_database: Database): HistoryStore {
  return {};
}
