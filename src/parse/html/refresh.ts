const DELAY = /^[\t\n\f\r ]*[\d.]+(?=[\t\n\f\r ;,])[\t\n\f\r ]*[;,]?[\t\n\f\r ]*/;
const URL_PREFIX = /^url[\t\n\f\r ]*=[\t\n\f\r ]*/i;

/** The address in a meta refresh or Refresh header, unresolved (WHATWG HTML, "shared declarative refresh steps"). */
export function refreshTarget(content: string): string | undefined {
  const delay = DELAY.exec(content);
  if (delay === null) return undefined;
  const rest = content.slice(delay[0].length).replace(URL_PREFIX, "");
  const quote = rest[0];
  const address = quote === '"' || quote === "'" ? rest.slice(1).split(quote, 1)[0] : rest;
  return address || undefined;
}
