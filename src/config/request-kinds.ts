import type { Ruled } from "../model/settings.js";
import { parseProxyUrl } from "../parse/http/proxy-url.js";
import { holdsPassword } from "../parse/passwords.js";
import { parseSeedUrl } from "../parse/seeds/seed-url.js";
import type { Kind } from "./kinds.js";
import { not, type Problem, parsed } from "./schema.js";
import * as z from "./zod.js";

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
    for (const { rule, value } of texts.map((text) => header.schema.parse(text))) {
      values.set(rule, [...(values.get(rule) ?? []), value]);
    }
    // RFC 9110, 5.3, and RFC 6265, 5.4.
    return [...values].map(([name, list]) => `${name}: ${list.join(name === "cookie" ? "; " : ", ")}`);
  },
  schema: parsed(readHeader),
};

function readHeader(text: string): Ruled<string> | Problem {
  const at = text.indexOf(":");
  const name = text.slice(0, Math.max(at, 0)).trim().toLowerCase();
  const value = text.slice(at + 1).trim();
  if (!FIELD_NAME.test(name)) return { problem: "needs a name, a colon and a value, as in 'Accept-Language: en'" };
  if (FRAMING.test(name) || CONDITIONAL.test(name))
    return { problem: `cannot set ${name}, which crawlite manages itself` };
  if (name === "proxy-authorization")
    return { problem: `would send ${name} to the site; put the password in the proxy's URL` };
  // Most often a shell variable that was not set.
  if (!value) return { problem: `has no value for ${name}` };
  if (!FIELD_VALUE.test(value))
    return { problem: `has a character in the value of ${name} that a header cannot carry` };
  return { rule: name, value };
}

const AGENT_CHECKS = [
  not(/[^ -~]/, "may hold only printable ASCII characters"),
  z.regex(/^[a-z\d]/i, "must start with a name, as in mybot/1.0"),
];

export const userAgent: Kind<string, string> = { placeholder: "TEXT", schema: z.string().check(...AGENT_CHECKS) };

export const webAddress: Kind<string, string> = {
  placeholder: "URL",
  schema: parsed((text) => {
    const address = parseSeedUrl(text);
    return "url" in address && !holdsPassword(text)
      ? address.url
      : { problem: "is not an http or https URL without a password in it" };
  }),
};

export const userName: Kind<string, string> = {
  placeholder: "NAME",
  schema: z.string().check(not(/\p{Cc}/u, "holds a control character")),
};

export const proxy: Kind<string, string> = {
  placeholder: "URL",
  schema: parsed((text) => {
    const isNone = /^(?:none|no|off|false)$/i.test(text);
    const url = isNone
      ? { problem: "takes a URL; for no proxy, leave it out and set NO_PROXY=*" }
      : parseProxyUrl(text);
    return url instanceof URL ? text : url;
  }),
  mask(text) {
    const { protocol, username, password, host } = parseProxyUrl(text) as URL;
    return `${protocol}//${username || password ? `${HIDDEN}@` : ""}${host}`;
  },
};

/** Whoever has the URL can post to it, and any part of it may be the secret. */
export const webhook: Kind<string, string> = {
  placeholder: "URL",
  schema: parsed((text) =>
    /^https?:\/\/[^\s/]\S*$/i.test(text) && URL.canParse(text)
      ? text
      : { problem: "is not a whole http or https URL; write it as the service gave it, with https:// and no spaces" },
  ),
  mask: () => HIDDEN,
};
