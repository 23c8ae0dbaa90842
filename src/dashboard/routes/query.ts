// What all routes share: their input, and lists that come a page at a time.
import { UsageError } from "../../index.js";

/** So many rows make one page of a list. */
export const PAGE_ROWS = 50;

/** A parameter that is empty is left out. */
export type Query = Readonly<Record<string, string | undefined>>;

export interface Rows<Row> {
  rows: Row[];
  /** There are others after these. */
  more: boolean;
}

export const NO_ROWS: Rows<never> = { rows: [], more: false };

export async function first<Row>(
  limit: number,
  all: AsyncIterable<Row> | Row[],
  show?: (rows: Rows<Row>) => void,
): Promise<Rows<Row>> {
  const rows: Row[] = [];
  for await (const row of all) {
    if (rows.length === limit) return { rows, more: true };
    rows.push(row);
    show?.({ rows, more: false });
  }
  return { rows, more: false };
}

export function count(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new UsageError(`"${text}" is not a whole number.`);
}
