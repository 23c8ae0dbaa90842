import type { Parts } from "./parts.js";

export type InquiryApi = object;

export function inquiryApi(_parts: Parts): InquiryApi {
  return {};
}
