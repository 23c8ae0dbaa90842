import type { InquiryStore } from "../inquiry.js";
import type { Database } from "./database.js";

export function inquiryStore(_database: Database): InquiryStore {
  return {};
}
