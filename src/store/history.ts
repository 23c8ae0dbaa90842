export type HistoryStore = object;
