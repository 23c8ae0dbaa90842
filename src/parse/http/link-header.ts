import { escapeHeaderBytes } from "../url.js";
import { splitHeader } from "./headers.js";

interface HeaderLink {
  href: string;
  rel: string | undefined;
  type: string | undefined;
}

/** An address in angle brackets, then its parameters up to a comma that is outside quotes. */
const ENTRY = /<([^<>]*)>((?:[^",]|"(?:[^"\\]|\\.)*"?)*)/g;

/** The entries of a Link header (RFC 8288) that are about the response itself. Addresses are unresolved. */
export function parseLinkHeader(value: string): HeaderLink[] {
  const links: HeaderLink[] = [];
  for (const [, href = "", rest = ""] of value.matchAll(ENTRY)) {
    const parameters = splitHeader(rest, ";");
    if (parameter(parameters, /^anchor\s*=/i) !== undefined) continue;
    const rel = parameter(parameters, /^rel\s*=/i);
    links.push({ href: escapeHeaderBytes(href), rel, type: parameter(parameters, /^type\s*=/i) });
  }
  return links;
}

function parameter(parameters: readonly string[], name: RegExp): string | undefined {
  return parameters
    .find((text) => name.test(text))
    ?.replace(name, "")
    .replace(/["']/g, "")
    .trim();
}
