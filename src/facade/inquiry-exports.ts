export type { InquiryApi } from "./inquiry.js";
