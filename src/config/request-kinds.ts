import type { Ruled } from "../model/settings.js";
import { parseProxyUrl } from "../parse/http/proxy-url.js";
import { type Kind, refuse } from "./kinds.js";

const HIDDEN = "***";
/** RFC 9110, 5.1. */
const FIELD_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
/** RFC 9110, 5.5. */
const FIELD_VALUE = /^[\t -~\xa0-\xff]*$/;
const FRAMING =
  /^(?:host|content-length|transfer-encoding|(?:proxy-)?connection|keep-alive|upgrade|te|trailer|expect)$/;
/** With one of these a server would answer without the whole page. */
const CONDITIONAL = /^(?:range|if-(?:range|match|none-match|modified-since|unmodified-since))$/;

/** The rule is the lower-case name. */
export const header: Kind<Ruled<string>, string | Readonly<Record<string, string>>> = {
  placeholder: "'NAME: VALUE'",
  joiner: ": ",
  idOf: ({ rule }) => rule,
  mask: (text) => `${text.split(":", 1)[0]}: ${HIDDEN}`,
  gather(texts) {
    const values = new Map<string, string[]>();
    for (const { rule, value } of texts.map((text) => header.read(text))) {
      values.set(rule, [...(values.get(rule) ?? []), value]);
    }
    // RFC 9110, 5.3, and RFC 6265, 5.4.
    return [...values].map(([name, list]) => `${name}: ${list.join(name === "cookie" ? "; " : ", ")}`);
  },
  read(text) {
    const at = text.indexOf(":");
    const name = text.slice(0, Math.max(at, 0)).trim().toLowerCase();
    const value = text.slice(at + 1).trim();
    if (!FIELD_NAME.test(name)) refuse("needs a name, a colon and a value, as in 'Accept-Language: en'");
    if (FRAMING.test(name) || CONDITIONAL.test(name)) refuse(`cannot set ${name}, which crawlite manages itself`);
    if (name === "proxy-authorization") refuse(`would send ${name} to the site; put the password in the proxy's URL`);
    // Most often a shell variable that was not set.
    if (!value) refuse(`has no value for ${name}`);
    if (!FIELD_VALUE.test(value)) refuse(`has a character in the value of ${name} that a header cannot carry`);
    return { rule: name, value };
  },
};

export const userAgent: Kind<string, string> = {
  placeholder: "TEXT",
  read(text) {
    if (/[^ -~]/.test(text)) refuse("may hold only printable ASCII characters");
    return /^[a-z\d]/i.test(text) ? text : refuse("must start with a name, as in mybot/1.0");
  },
};

function proxyUrl(text: string): URL {
  if (/^(?:none|no|off|false)$/i.test(text)) refuse("takes a URL; for no proxy, leave it out and set NO_PROXY=*");
  const url = parseProxyUrl(text);
  return url instanceof URL ? url : refuse(url.problem);
}

export const proxy: Kind<string, string> = {
  placeholder: "URL",
  read(text) {
    proxyUrl(text);
    return text;
  },
  mask(text) {
    const { protocol, username, password, host } = proxyUrl(text);
    return `${protocol}//${username || password ? `${HIDDEN}@` : ""}${host}`;
  },
};
