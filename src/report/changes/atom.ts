import { shortHash } from "../../parse/hash.js";
import { counted } from "../../parse/units.js";
import { xmlText } from "../output/xml.js";
import type { AnyChange } from "./change.js";

const LONGEST_DIFF = 20_000;

/** Changes as an Atom feed (RFC 4287). `site` names it, and an entry's id is the same in every feed that has it. */
export async function* atomFeed(
  changes: AsyncIterable<AnyChange>,
  site: string,
  updated: string,
): AsyncGenerator<string> {
  yield `<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>urn:crawlite:${shortHash(site)}</id>
  <title>Changes at ${xmlText(site)}</title>
  <updated>${updated}</updated>
  <author><name>crawlite</name></author>
`;
  for await (const change of changes) {
    const { id, url, kind, at, title, diff, redirectTo, noise } = change;
    const remark = remarkOn(change);
    // Escaped twice: once as the text of the HTML, and once as the text of the XML.
    const html = [
      remark && `<p>${xmlText(remark)}</p>`,
      diff ? preformatted(diff) : `<p>${xmlText(redirectTo ? `${url} → ${redirectTo}` : url)}</p>`,
      noise && `<p>Of that, this is noise:</p>${preformatted(noise.join("\n"))}`,
    ].join("");
    yield `  <entry>
    <id>urn:crawlite:${shortHash(`${id} ${at} ${url}`)}</id>
    <title>${xmlText(`${kind}: ${title ?? url}`)}</title>
    <link href="${xmlText(url)}"/>
    <updated>${at}</updated>
    <category term="${kind}"/>
    <content type="html">${xmlText(html)}</content>
  </entry>
`;
  }
  yield "</feed>\n";
}

function preformatted(text: string): string {
  return `<pre>${xmlText(text.length > LONGEST_DIFF ? `${text.slice(0, LONGEST_DIFF)}…` : text)}</pre>`;
}

/** What the change of a site has beside its diff. */
function remarkOn({ kind, pages, scope, error, failingSince }: AnyChange): string {
  if (scope) return `The ${scope} ${kind === "up" ? "had" : "has"} failed since ${failingSince}: ${error}`;
  return pages === undefined ? "" : `On ${counted(pages, "page")}, such as this one.`;
}
