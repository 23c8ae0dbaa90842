import type { ComponentChildren } from "preact";
import type { Inlink } from "../../../../index.js";
import type { Rows } from "../../../routes/query.js";
import { useFeed } from "../../state/feed.js";
import { Card, Loaded, Note } from "../../widgets/basics.js";
import { PageLink } from "../../widgets/pages.js";
import { figure } from "../../words.js";

function Links<Row>({
  list,
  draw,
  isDone = true,
}: {
  list: Rows<Row>;
  draw: (row: Row) => ComponentChildren;
  isDone?: boolean;
}) {
  const { rows, more } = list;
  const rest = !isDone
    ? "Looking for more…"
    : more
      ? `The first ${figure(rows.length)}.`
      : rows.length === 0 && "None.";
  return (
    <>
      {rows.length > 0 && <ul class="links">{rows.map(draw)}</ul>}
      {rest && <Note>{rest}</Note>}
    </>
  );
}

export function LinksIn({ url }: { url: string }) {
  const feed = useFeed("inlinks", { url });
  const draw = ({ url: from, addresses }: Inlink) => (
    <li key={from}>
      <PageLink url={from} />
      {addresses.some((address) => address !== url) && (
        <Note>links to {addresses.map((address, n) => [n > 0 && " and ", <code key={address}>{address}</code>])}</Note>
      )}
    </li>
  );
  const list = feed.answer?.done ? feed.answer.value : null;
  const total = list && !list.more && list.rows.length > 0 && <span class="faint"> · {figure(list.rows.length)}</span>;
  return (
    <Card title={<>Links in{total}</>}>
      <Loaded feed={feed}>{({ done, value }) => <Links list={value} draw={draw} isDone={done} />}</Loaded>
    </Card>
  );
}

export function LinksOut({ links, isKept }: { links: Rows<string>; isKept: boolean }) {
  const draw = (url: string) => (
    <li key={url}>
      <PageLink url={url} />
    </li>
  );
  return (
    <Card title="Links out">
      {isKept ? (
        <Links list={links} draw={draw} />
      ) : (
        <Note>The HTML of this version was not kept, so its links are not known.</Note>
      )}
    </Card>
  );
}
