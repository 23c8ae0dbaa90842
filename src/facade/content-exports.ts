export { COLUMNS, type Column } from "../report/columns.js";
export { checkExport, EXPORT_FORMATS, type ExportFormat, type ExportOptions } from "../report/export.js";
export type { FullRecord, PageFilter } from "../report/records.js";
