import { once } from "node:events";
import { isIP, type Socket } from "node:net";
import type { SecureContext } from "node:tls";
import { isLocalhostName, isPrivateAddress } from "../address.js";
import { DnsCache, type Lookup } from "./dns-cache.js";
import { failureIn, FetchError } from "./failure.js";
import { type Endpoint, endpointOf, type Proxy } from "./proxy.js";
import { connectToAny } from "./tcp.js";

export interface Destination {
  url: URL;
  proxy: Proxy | null;
  allowPrivate: boolean;
}

export interface DialerOptions {
  lookup: Lookup;
  timeoutMs: number;
  ca: string | undefined;
}

/** Opens every socket of a fetcher, and so is the one place that guards private addresses. */
export class Dialer {
  readonly #dns: DnsCache;
  readonly #options: DialerOptions;
  #secureContext: SecureContext | undefined;

  constructor(options: DialerOptions) {
    this.#dns = new DnsCache(options.lookup, options.timeoutMs);
    this.#options = options;
  }

  /** Gives a socket that is ready for a request, or rejects with a FetchError. */
  async dial({ url, proxy, allowPrivate }: Destination, attempt: AbortController): Promise<Socket> {
    const site = endpointOf(url);
    if (proxy && !allowPrivate && isPlainlyPrivate(site.hostname)) throw privateAddress(site.hostname);

    let timer: NodeJS.Timeout | undefined;
    let socket: Socket | undefined;
    let atProxy = proxy !== null;
    const { signal } = attempt;
    const firstHop = proxy ?? site;
    try {
      const addresses = await this.#addressesOf(firstHop.hostname, allowPrivate || atProxy);
      signal.throwIfAborted();
      const { timeoutMs } = this.#options;
      timer = setTimeout(() => {
        attempt.abort(new FetchError("connect", `no connection after ${timeoutMs / 1000} s`));
      }, timeoutMs);
      socket = await connectToAny(addresses, firstHop.port, signal);
      if (proxy?.secure) socket = await this.#startTls(socket, proxy, signal);
      if (proxy && site.secure) await openTunnel(socket, `${url.hostname}:${site.port}`, proxy, signal);
      atProxy = false;
      return site.secure ? await this.#startTls(socket, site, signal) : socket;
    } catch (error) {
      // The host may have moved, or the answer may have come from a captive portal.
      if (timer) this.#dns.forget(firstHop.hostname);
      socket?.destroy();
      const failure = failureIn("connect", signal.aborted ? signal.reason : error);
      throw proxy && atProxy ? proxyFailure(proxy, failure.message) : failure;
    } finally {
      clearTimeout(timer);
    }
  }

  close(): void {
    this.#dns.close();
  }

  /** Sockets are given these addresses and never the name, so no second lookup can slip past the check. */
  async #addressesOf(hostname: string, allowPrivate: boolean): Promise<readonly string[]> {
    let found: readonly string[];
    try {
      found = isIP(hostname) ? [hostname] : await this.#dns.resolve(hostname);
    } catch (error) {
      throw failureIn("dns", error);
    }
    const allowed = allowPrivate ? found : found.filter((address) => !isPrivateAddress(address));
    if (allowed.length === 0) throw privateAddress(found[0] ?? hostname);
    return allowed;
  }

  async #startTls(socket: Socket, { hostname }: Endpoint, signal: AbortSignal): Promise<Socket> {
    const tls = process.getBuiltinModule("node:tls");
    this.#secureContext ??= tls.createSecureContext({ ca: this.#options.ca });
    const secured = tls.connect({
      socket,
      host: hostname,
      // RFC 6066 allows neither an address nor a final dot here.
      servername: isIP(hostname) ? undefined : hostname.replace(/\.$/, ""),
      secureContext: this.#secureContext,
      ALPNProtocols: ["http/1.1"],
    });
    // An error between two owners of the socket must not be an uncaught one.
    secured.on("error", () => socket.destroy());
    try {
      await once(secured, "secureConnect", { signal });
      return secured;
    } catch (error) {
      secured.destroy();
      throw failureIn("tls", error);
    }
  }
}

export function proxyFailure({ hostname, port }: Proxy, reason: string): FetchError {
  return new FetchError("proxy", `proxy ${hostname}:${port}: ${reason}`);
}

export const PROXY_WANTS_CREDENTIALS = "the user name or password is missing or wrong (407)";

function privateAddress(address: string): FetchError {
  return new FetchError("private-address", `${address} is a private address`);
}

/** A proxy looks names up itself, so only what the URL shows can be checked. */
function isPlainlyPrivate(hostname: string): boolean {
  return isIP(hostname) ? isPrivateAddress(hostname) : isLocalhostName(hostname);
}

function openTunnel(socket: Socket, authority: string, proxy: Proxy, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    process
      .getBuiltinModule("node:http")
      .request({
        method: "CONNECT",
        path: authority,
        headers: { host: authority, connection: "keep-alive", ...proxy.headers },
        createConnection: () => socket,
        insecureHTTPParser: true,
        signal,
      })
      .on("connect", ({ statusCode = 0 }) => {
        if (statusCode >= 200 && statusCode < 300) resolve();
        else if (statusCode === 407) reject(new Error(PROXY_WANTS_CREDENTIALS));
        else reject(new Error(`no tunnel to ${authority} (${statusCode})`));
      })
      .on("error", reject)
      .end();
  });
}
