/** Where comments and elements that hold no markup end. Each search gives the page's length if there is no end. */

const COMMENT_END = /--!?>/g;
const SCRIPT_MARK = /<(?:!--|\/script[\t\n\f\r />])/gi;
const ESCAPED_SCRIPT_MARK = /-->|<\/?script[\t\n\f\r />]/gi;
const END_TAGS = new Map(
  ["iframe", "noembed", "noframes", "style", "textarea", "title", "xmp"].map((name) => [
    name,
    new RegExp(`</${name}[\\t\\n\\f\\r />]`, "gi"),
  ]),
);

/** The offset after a comment, given the offset after its `<!--`. */
export function commentEnd(chars: string, from: number): number {
  if (chars.startsWith(">", from)) return from + 1;
  if (chars.startsWith("->", from)) return from + 2;
  COMMENT_END.lastIndex = from;
  return COMMENT_END.test(chars) ? COMMENT_END.lastIndex : chars.length;
}

/** The offset of the end tag of the raw-text element whose content starts at `from`. */
export function rawTextEnd(chars: string, name: string, from: number): number {
  if (name === "script") return scriptEnd(chars, from);
  const endTag = END_TAGS.get(name);
  return (endTag && search(endTag, chars, from)?.index) ?? chars.length;
}

/** Between `<!--` and `-->` a script may write a `<script>` of its own, whose end tag does not end the outer one. */
function scriptEnd(chars: string, from: number): number {
  let state: "plain" | "escaped" | "double-escaped" = "plain";
  let position = from;
  for (;;) {
    const match = search(state === "plain" ? SCRIPT_MARK : ESCAPED_SCRIPT_MARK, chars, position);
    if (match === null) return chars.length;
    const [mark] = match;
    if (mark === "<!--") state = "escaped";
    else if (mark === "-->") state = "plain";
    else if (!mark.startsWith("</")) state = "double-escaped";
    else if (state === "double-escaped") state = "escaped";
    else return match.index;
    // Marks may overlap, as in `<!-->`.
    position = match.index + 2;
  }
}

function search(pattern: RegExp, chars: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(chars);
}
