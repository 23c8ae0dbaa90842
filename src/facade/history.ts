import type { Parts } from "./parts.js";

export type HistoryApi = object;

export function historyApi(_parts: Parts): HistoryApi {
  return {};
}
