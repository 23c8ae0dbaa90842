import type { SearchHit } from "../../../../index.js";
import type { Query } from "../../../routes/query.js";
import type { Answer } from "../../api.js";
import { useFeed } from "../../state/feed.js";
import { useTitle } from "../../state/title.js";
import { Empty, Loaded, Note } from "../../widgets/basics.js";
import { type Filter, Filters } from "../../widgets/filters.js";
import { Titled } from "../../widgets/pages.js";
import { Pager } from "../../widgets/table.js";
import { counted, figure, plain } from "../../words.js";
import { PagesHeading } from "./heading.js";

const FIELDS: Filter[] = [{ name: "words", label: "Words on the page", type: "search" }];

function Hit({ hit: { url, title, snippet, highlights, anchor, headings } }: { hit: SearchHit }) {
  const edges = [0, ...highlights.flat(), snippet.length];
  const parts = edges.slice(1).map((end, n) => plain(snippet.slice(edges[n], end)));
  const below = headings.filter((name, n) => n > 0 || !title?.replace(/\s+/g, " ").includes(name));
  const place = [below.join(" › "), anchor !== null && `#${anchor}`].filter(Boolean).join("  ");
  return (
    <li>
      <Titled url={url} title={title} />
      {place !== "" && <Note>{plain(place)}</Note>}
      <p class="note">{parts.map((text, n) => (n % 2 === 0 ? text : <mark key={n}>{text}</mark>))}</p>
    </li>
  );
}

function Hits({ answer: { done, value }, query }: { answer: Answer<"search">; query: Query }) {
  const { hits, total, isExact, more, indexed } = value;
  if (!done) {
    return (
      <Empty title="Indexing new pages">
        This is done once for each page.
        <progress value={indexed} aria-label="Pages indexed" />
      </Empty>
    );
  }
  if (total === 0) return <Empty title="No page has that">Try fewer words.</Empty>;
  const before = Number(query.offset ?? 0);
  const all = isExact ? counted(total, "page") : `at least ${counted(total, "page")}`;
  const isWhole = before === 0 && !more;
  return (
    <>
      <p class="faint total">
        {isWhole || hits.length === 0 ? all : `${figure(before + 1)} to ${figure(before + hits.length)} of ${all}`}
      </p>
      {hits.length > 0 && (
        <ol class="card hits">
          {hits.map((hit) => (
            <Hit key={hit.url} hit={hit} />
          ))}
        </ol>
      )}
      <Pager view="search" query={query} by="offset" next={more && before + hits.length} />
    </>
  );
}

/** They do not follow the crawl, since their order would change under the reader. */
function Results({ query }: { query: Query }) {
  return (
    <Loaded feed={useFeed("search", query, "nothing")}>{(answer) => <Hits answer={answer} query={query} />}</Loaded>
  );
}

export function SearchView({ query }: { query: Query }) {
  useTitle(query.words, "Search");
  return (
    <>
      <PagesHeading current="search" />
      <Filters view="search" query={query} fields={FIELDS} button="Search" />
      {query.words ? (
        <Results query={query} />
      ) : (
        <Empty title="Search the text of all pages">
          A page must have every word. Words in double quotes must stand together.
        </Empty>
      )}
    </>
  );
}
