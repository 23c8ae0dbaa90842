import { decodeXML } from "entities/decode";
import { type Source, sourceOf } from "../../../parse/html/syntax/source.js";
import { VOID } from "../../../parse/html/syntax/tags.js";
import { Tokenizer } from "../../../parse/html/syntax/tokenizer.js";
import { type Edit, editedSource, escapeMarkup } from "./edits.js";

/** XHTML as the HTML that means the same. As XML, one wrong byte would hide the whole page. */
export function htmlOfXhtml(source: Source): Source {
  const tokens = new Tokenizer(source);
  // XHTML is never in quirks mode.
  const edits: Edit[] = [{ start: 0, end: 0, text: "<!DOCTYPE html>" }];
  let isRaw = false;
  for (let token = tokens.next(true); token !== "end"; token = tokens.next(true)) {
    const { start, end, tag } = tokens;
    const text = (): string => source.bytes.toString("utf8", start, end);
    if (token === "start-tag" || token === "end-tag") {
      const isEmpty = token === "start-tag" && tokens.attributes.selfClosing;
      isRaw = token === "start-tag" && !isEmpty && (tag.name === "script" || tag.name === "style");
      if (isEmpty && !(tag.flags & VOID)) edits.push({ start: end - "/>".length, end, text: `></${tag.name}>` });
    } else if (token === "cdata") {
      const span = { start: start - "<![CDATA[".length, end: end + "]]>".length };
      edits.push({ ...span, text: isRaw ? text().replaceAll("</", "<\\/") : escapeMarkup(text()) });
    } else if (token === "text" && isRaw) edits.push({ start, end, text: decodeXML(text()).replaceAll("</", "<\\/") });
  }
  return sourceOf(editedSource(source, edits));
}
