/** Directives that take a value after a colon, and so are not the name of a crawler. */
const TAKES_VALUE = /^(?:max-[a-z-]+|unavailable[_-]after)$/;
const PREFIX = /^\s*([a-z][\w.-]*|\*)(?:\/[\w.]+)?\s*:/;

/** What robots meta tags (already chosen for us) and X-Robots-Tag headers ask of `agent`. The strictest wins. */
export function pageDirectives(
  metaContents: readonly string[],
  headerValues: readonly string[],
  agent: string,
): { nofollow: boolean; noindex: boolean } {
  const parts = [
    ...metaContents.flatMap((content) => content.toLowerCase().split(",")),
    ...headerValues.flatMap((value) => partsFor(agent, value.toLowerCase())),
  ];
  // Values go first, since `max-image-preview: none` is not `none`.
  const words = new Set(parts.flatMap((part) => part.replace(/:\s*\S*/g, "").split(/[\s;]+/)));
  const none = words.has("none");
  return { nofollow: none || words.has("nofollow"), noindex: none || words.has("noindex") };
}

/** A crawler's name holds for the rest of the header value, or until another name. */
function partsFor(agent: string, value: string): string[] {
  const parts: string[] = [];
  let applies = true;
  for (const part of value.split(",")) {
    const [prefix = "", name] = PREFIX.exec(part) ?? [];
    const namesCrawler = name !== undefined && !TAKES_VALUE.test(name);
    if (namesCrawler) applies = name === agent || name === "*" || name === "robots";
    if (applies) parts.push(namesCrawler ? part.slice(prefix.length) : part);
  }
  return parts;
}
