export type { HistoryApi } from "./history.js";
