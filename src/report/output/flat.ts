/** A report's column that holds a list, and those that say in flat rows what the list did. */
export interface ListColumn {
  name: string;
  /** Numbers the lists from 1, where nothing else in a row tells one from the next. */
  listNumber?: string;
  /** Numbers the entries of each list from 1, where their order matters. */
  entryNumber?: string;
}

/** A row for each entry of the list, in the list's column. An empty list gives one row, with null. */
export async function* flatRows(rows: AsyncIterable<object>, list: ListColumn): AsyncGenerator<object> {
  const { name, listNumber, entryNumber } = list;
  let count = 0;
  for await (const row of rows) {
    const entries = (row as Record<string, unknown[] | undefined>)[name] ?? [];
    const shared = { ...row, ...(listNumber && { [listNumber]: ++count }) };
    for (const [index, entry] of (entries.length > 0 ? entries : [null]).entries())
      yield { ...shared, [name]: entry, ...(entryNumber && { [entryNumber]: index + 1 }) };
  }
}
