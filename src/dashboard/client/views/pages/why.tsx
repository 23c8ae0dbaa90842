import type { Why } from "../../../../index.js";
import { Note } from "../../widgets/basics.js";
import { Advice } from "../../widgets/command.js";
import { PageLink } from "../../widgets/pages.js";
import { plain } from "../../words.js";

export function Explanation({ why: { explanation, path } }: { why: Why }) {
  const way = path.slice(0, -1);
  return (
    <>
      <p>
        <Advice text={plain(explanation)} />
      </p>
      {way.length > 0 && <Note>Found by way of</Note>}
      {way.length > 0 && (
        <ol class="links path">
          {way.map((url) => (
            <li key={url}>
              <PageLink url={url} />
            </li>
          ))}
        </ol>
      )}
    </>
  );
}
