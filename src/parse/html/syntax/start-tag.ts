const SPACE = "[\\t\\n\\f\\r ]";
const TIDY_ATTRIBUTE = `${SPACE}+[\\w:.@-]+(?:=(?:"[^"]*"|'[^']*'|[\\w.:#%-]+))?`;
const TIDY_TAG = new RegExp(`^<[\\w.:-]+(?:${TIDY_ATTRIBUTE}){0,100}${SPACE}*>$`);
const ATTRIBUTE =
  /([^\t\n\f\r />][^\t\n\f\r />=]*)(?:[\t\n\f\r ]*=[\t\n\f\r ]*(?:"([^"]*)"|'([^']*)'|([^\t\n\f\r >]*)))?/g;
/** A simple parser's pattern for a tag overflows its stack at some number of attributes. */
const MAX_ATTRIBUTES = 1000;

/** A start tag that any parser reads as a browser reads `written`: no stray quote, and no slash that closes it. */
export function tidyStartTag(written: string, name: string): string {
  if (TIDY_TAG.test(written)) return written;
  const parts = [written.slice(0, name.length + 1)];
  for (const [, key = "", double, single, bare] of written.slice(name.length + 1).matchAll(ATTRIBUTE)) {
    if (parts.length > MAX_ATTRIBUTES) break;
    const value = double ?? single ?? bare;
    if (!/["'<=]/.test(key)) parts.push(value === undefined ? key : `${key}="${value.replaceAll('"', "&quot;")}"`);
  }
  return `${parts.join(" ")}>`;
}
