export type InquiryStore = object;
