import type { ComponentChildren } from "preact";
import type { Query } from "../../routes/query.js";
import { href } from "../api.js";

export type Column<Row> = [heading: string, cell: (row: Row) => ComponentChildren, kind?: string];

interface TableProps<Row> {
  rows: readonly Row[];
  columns: readonly Column<Row>[];
  /** A row keeps its elements, and so what is typed in them, for as long as it has this name. */
  keyOf: (row: Row) => string | number;
}

/** In a narrow window each row becomes a block, and its cells show their headings. */
export function Table<Row>({ rows, columns, keyOf }: TableProps<Row>) {
  return (
    <div class="scroll">
      <table class="rows">
        <thead>
          <tr>
            {columns.map(([name, , kind]) => (
              <th key={name} class={kind} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)}>
              {columns.map(([name, cell, kind]) => (
                <td key={name} class={kind} data-heading={name}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface PagerProps {
  view: string;
  query: Query;
  /** The part of the address that says where a page of the list starts, and its value for the next. */
  by: string;
  next: number | undefined | false;
}

export function Pager({ view, query, by, next }: PagerProps) {
  if (!query[by] && !next) return null;
  const to = (text: string, start?: string) => (
    <a class="button" href={href(view, { ...query, [by]: start })}>
      {text}
    </a>
  );
  return (
    <nav class="pager" aria-label="More rows">
      {query[by] && to("First")}
      {next && to("Next", String(next))}
    </nav>
  );
}
