import { cssReferences } from "../../../parse/references/css.js";
import { editedText } from "./edits.js";
import type { Places } from "./places.js";

/** A valid address that makes no request, where `none` would spoil a list of fonts or an `image-set`. */
const NOTHING = { file: "data:,", sheet: "data:text/css," };
/** Properties whose files a browser requests with CORS. */
const NEEDS_CORS = /(?:^|[\s/])(?:-webkit-)?(?:mask[\w-]*|filter|clip-path|shape-outside)\s*:/i;
/** Its address is resolved where the property is used, which may be in another folder, or in a mask. */
const CUSTOM_PROPERTY = /(?:^|[\s/])--[\w-]+\s*:/;
const LONGEST_DECLARATION = 500;

/** A style sheet, or the declarations of a `style` attribute, with every address leading into the copy or nowhere. */
export function rewriteCss(css: string, places: Places): string {
  const edits = cssReferences(css).flatMap(({ address, start, end, isImport }) => {
    if (/^data:/i.test(address) && !isImport) return [];
    const before = css.slice(Math.max(0, start - LONGEST_DECLARATION), start);
    const declaration = before.slice(Math.max(before.lastIndexOf(";"), before.lastIndexOf("{")) + 1);
    const target = NEEDS_CORS.test(declaration)
      ? places.dataUrl(address)
      : ((CUSTOM_PROPERTY.test(declaration) ? places.dataUrl(address) : null) ?? places.asset(address));
    return { start, end, text: cssUrl(target ?? NOTHING[isImport ? "sheet" : "file"]) };
  });
  return editedText(css, edits);
}

/** Nothing in it can end the string, or the element that it stands in. */
export function cssUrl(address: string): string {
  return `url("${address.replace(/["\\<&\n\r\f]/g, (char) => `\\${char.charCodeAt(0).toString(16)} `)}")`;
}
