import { isIP } from "node:net";
import { unescape } from "node:querystring";
import { UsageError } from "../../model/errors.js";
import { parseProxyUrl } from "../../parse/http/proxy-url.js";
import { isInBlock, withoutBrackets } from "../address.js";

export interface Endpoint {
  /** A name, or an address without brackets. */
  hostname: string;
  port: number;
  secure: boolean;
}

export interface Proxy extends Endpoint {
  /** The headers that sign in to it. Secret. */
  headers: Readonly<Record<string, string>>;
}

/** The proxy for a URL, or null to go direct. */
export type ProxyChooser = (url: URL) => Proxy | null;

export function endpointOf(url: URL): Endpoint {
  const secure = url.protocol === "https:";
  return { hostname: withoutBrackets(url.hostname), port: Number(url.port || (secure ? 443 : 80)), secure };
}

/**
 * An explicit proxy carries everything. Without one the variables are read as curl reads them, lower case first.
 * proxy-from-env reads only `process.env`, and its NO_PROXY covers neither a domain's subdomains nor a CIDR range.
 */
export function createProxyChooser(explicit: string | undefined, env: NodeJS.ProcessEnv): ProxyChooser {
  if (explicit) {
    const proxy = parseProxy(explicit, "--proxy");
    return () => proxy;
  }
  const exemptions = (env.no_proxy || env.NO_PROXY || "").toLowerCase().match(/[^\s,]+/g) ?? [];
  if (exemptions.some((rule) => rule === "*")) return () => null;
  const http = proxyFromEnv(env, "http_proxy");
  const https = proxyFromEnv(env, "https_proxy");
  return (url) => {
    const proxy = url.protocol === "https:" ? https : http;
    if (!proxy) return null;
    const endpoint = endpointOf(url);
    return exemptions.some((rule) => exempts(rule, endpoint)) ? null : proxy;
  };
}

function proxyFromEnv(env: NodeJS.ProcessEnv, lowerCaseName: string): Proxy | null {
  for (const name of [lowerCaseName, lowerCaseName.toUpperCase(), "all_proxy", "ALL_PROXY"]) {
    const value = env[name]?.trim();
    // ALL_PROXY is often a SOCKS proxy that is meant for other programs, and must not stop a crawl.
    if (value && !(/^all/i.test(name) && /^socks\w*:\/\//i.test(value))) return parseProxy(value, name);
  }
  return null;
}

/** No message repeats `text`: in a malformed URL there is no telling which part is the password. */
function parseProxy(text: string, source: string): Proxy {
  const url = parseProxyUrl(text);
  if (!(url instanceof URL)) throw new UsageError(`${source} ${url.problem}`);
  if (!url.username && !url.password) return { ...endpointOf(url), headers: {} };
  const credentials = Buffer.from(`${unescape(url.username)}:${unescape(url.password)}`).toString("base64");
  return { ...endpointOf(url), headers: { "proxy-authorization": `Basic ${credentials}` } };
}

/** A NO_PROXY rule is a domain with its subdomains, an address or a CIDR range, and may name a port. */
function exempts(rule: string, { hostname, port }: Endpoint): boolean {
  const [, host = rule, rulePort] = /^(\[.*\]|[^:]*):(\d+)$/.exec(rule) ?? [];
  if (rulePort !== undefined && Number(rulePort) !== port) return false;
  const domain = withoutBrackets(host).replace(/^\*?\.|\.$/g, "");
  return isIP(hostname) ? isInBlock(hostname, domain) : `.${hostname.replace(/\.$/, "")}`.endsWith(`.${domain}`);
}
