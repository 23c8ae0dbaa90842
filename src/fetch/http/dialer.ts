import type { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { request } from "node:http";
import { connect, isIP, type Socket } from "node:net";
import tls from "node:tls";
import { LRUCache } from "lru-cache";
import { codeOf } from "../../model/errors.js";
import { isLocalhostName, isPrivateAddress } from "../address.js";
import { chainOf } from "../tls/certificates.js";
import { completeChain, type FetchIssuers } from "../tls/chain.js";
import { ISSUERS_KEPT_MS } from "../tls/issuers.js";
import { UNFETCHED_REASONS } from "../tls/reasons.js";
import type { Trust } from "../tls/trust.js";
import { DnsCache, type Lookup } from "./dns-cache.js";
import { failureIn, FetchError, PROXY_WANTS_CREDENTIALS, privateAddress, proxyFailure } from "./failure.js";
import { type Endpoint, endpointOf, type Proxy } from "./proxy.js";

export interface Destination {
  url: URL;
  proxy: Proxy | null;
  allowPrivate: boolean;
  /** Null if a certificate that the site leaves out is not to be fetched. */
  fetchIssuers: FetchIssuers | null;
}

interface Handshake {
  protocols: string[];
  /** As PEM. */
  intermediates?: string | undefined;
  /** The site's certificate is only to be looked at, and nothing may be sent. */
  isUnverified?: boolean;
}

const LACKS_ISSUER = /^UNABLE_TO_(?:VERIFY_LEAF_SIGNATURE|GET_ISSUER_CERT)/;
const SELF_SIGNED = /SELF_SIGNED/;

/**
 * Node gives up on one address when it tries the next. Its default of 250 ms would fail on a slow link where only IPv4
 * or only IPv6 works.
 */
const ADDRESS_TIMEOUT_MS = 2000;

/** Opens every socket of a fetcher, and so is the one place that guards private addresses. */
export class Dialer {
  readonly #dns: DnsCache;
  readonly #timeoutMs: number;
  readonly #trust: Trust;
  /** By origin, what completes the chain that it sends. */
  readonly #intermediates = new LRUCache<string, string>({ max: 1000, ttl: ISSUERS_KEPT_MS });

  constructor(lookup: Lookup, timeoutMs: number, trust: Trust) {
    this.#dns = new DnsCache(lookup, timeoutMs);
    this.#timeoutMs = timeoutMs;
    this.#trust = trust;
  }

  /** Gives a socket that is ready for a request, or rejects. `protocols` are offered to a site that has TLS. */
  async dial(destination: Destination, protocols: string[], signal: AbortSignal): Promise<Socket> {
    const { url, fetchIssuers } = destination;
    const hadSystem = this.#trust.hasSystem;
    try {
      return await this.#open(destination, { protocols, intermediates: this.#intermediates.get(url.origin) }, signal);
    } catch (error) {
      const { failure, cause } = failureIn("connect", error);
      const code = codeOf(cause);
      if (!LACKS_ISSUER.test(code) && !SELF_SIGNED.test(code)) throw error;
      await this.#trust.addSystem();
      if (this.#trust.hasSystem && !hadSystem) return this.dial(destination, protocols, signal);
      // A proxy's own issuer could be fetched only by going round the proxy.
      if (failure === "proxy" || !fetchIssuers || !LACKS_ISSUER.test(code)) throw error;

      const sent = await this.#chainSentBy(destination, protocols, signal);
      const found = await completeChain(sent, this.#trust.authorities, (at) => {
        signal.throwIfAborted();
        return fetchIssuers(at);
      });
      if ("problem" in found) {
        if (found.problem === "unknown-authority") throw error;
        throw new FetchError("tls", `${UNFETCHED_REASONS[found.problem]} (${code})`);
      }
      const intermediates = found.intermediates.join("");
      this.#intermediates.set(url.origin, intermediates);
      return this.#open(destination, { protocols, intermediates }, signal);
    }
  }

  close(): void {
    this.#dns.close();
  }

  /** Node closes a connection that it has refused before its certificates can be read, so this takes one of its own. */
  async #chainSentBy(destination: Destination, protocols: string[], signal: AbortSignal): Promise<X509Certificate[]> {
    const socket = await this.#open(destination, { protocols, isUnverified: true }, signal);
    try {
      return chainOf(socket as tls.TLSSocket);
    } finally {
      socket.destroy();
    }
  }

  async #open({ url, proxy, allowPrivate }: Destination, handshake: Handshake, signal: AbortSignal): Promise<Socket> {
    signal.throwIfAborted();
    const site = endpointOf(url);
    if (proxy && !allowPrivate && isPlainlyPrivate(site.hostname)) throw privateAddress(site.hostname);

    const firstHop = proxy ?? site;
    let atProxy = proxy !== null;
    let socket: Socket | undefined;
    let timer: NodeJS.Timeout | undefined;
    const abort = () => socket?.destroy(signal.reason as Error);
    signal.addEventListener("abort", abort);
    try {
      const addresses = await this.#addressesOf(firstHop.hostname, allowPrivate || atProxy);
      signal.throwIfAborted();
      const giveUp = () =>
        socket?.destroy(new FetchError("connect", `no connection after ${this.#timeoutMs / 1000} s`));
      timer = setTimeout(giveUp, this.#timeoutMs);
      await connected((socket = connectTo(firstHop, addresses)));
      if (proxy?.secure) await secured((socket = this.#startTls(socket, proxy, { protocols: ["http/1.1"] })));
      if (proxy && site.secure) await openTunnel(socket, `${url.hostname}:${site.port}`, proxy);
      atProxy = false;
      if (site.secure) await secured((socket = this.#startTls(socket, site, handshake)));
      return socket;
    } catch (error) {
      // The host may have moved, or the answer may have come from a captive portal.
      if (socket) this.#dns.forget(firstHop.hostname);
      socket?.destroy();
      const failure = failureIn("connect", error);
      throw proxy && atProxy ? proxyFailure(proxy, failure.message, failure.cause) : failure;
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", abort);
    }
  }

  async #addressesOf(hostname: string, allowPrivate: boolean): Promise<readonly string[]> {
    const found = isIP(hostname) ? [hostname] : await this.#dns.resolve(hostname).catch(failIn("dns"));
    const allowed = allowPrivate ? found : found.filter((address) => !isPrivateAddress(address));
    if (allowed.length > 0) return allowed;
    // A captive portal gives its own address for every name, until the user has signed in.
    this.#dns.forget(hostname);
    throw privateAddress(found[0] ?? hostname);
  }

  #startTls(
    socket: Socket,
    { hostname: host }: Endpoint,
    { protocols, intermediates = "", isUnverified }: Handshake,
  ): Socket {
    const secureContext = this.#trust.context(intermediates);
    // RFC 6066 allows neither an address nor a final dot here.
    const servername = isIP(host) ? undefined : host.replace(/\.$/, "");
    const options = { socket, host, servername, secureContext, ALPNProtocols: protocols };
    return tls
      .connect(isUnverified ? { ...options, rejectUnauthorized: false } : options)
      .on("error", () => socket.destroy());
  }
}

/** A proxy looks names up itself, so only what the URL shows can be checked. */
function isPlainlyPrivate(hostname: string): boolean {
  return isIP(hostname) ? isPrivateAddress(hostname) : isLocalhostName(hostname);
}

/** The lookup gives the addresses that were checked, so no second answer can slip past the guard. */
function connectTo({ hostname: host, port }: Endpoint, addresses: readonly string[]): Socket {
  const all = addresses.map((address) => ({ address, family: isIP(address) }));
  const socket = connect({
    host,
    port,
    noDelay: true,
    // With autoSelectFamily, Node always asks for all addresses.
    lookup: (_host, _options, done) => process.nextTick(done, null, all),
    autoSelectFamily: true,
    autoSelectFamilyAttemptTimeout: ADDRESS_TIMEOUT_MS,
  });
  // An error between two owners of the socket must not be an uncaught one.
  return socket.on("error", () => {});
}

function connected(socket: Socket): Promise<unknown> {
  return once(socket, "connect").catch((error: unknown) => {
    const errors: unknown[] = error instanceof AggregateError ? error.errors : [error];
    // A refusal says more than the "unreachable" of a family that this machine lacks.
    throw errors.find((each) => codeOf(each) === "ECONNREFUSED") ?? errors[0];
  });
}

function secured(socket: Socket): Promise<unknown> {
  return once(socket, "secureConnect").catch(failIn("tls"));
}

function failIn(phase: "dns" | "tls"): (error: unknown) => never {
  return (error) => {
    throw failureIn(phase, error);
  };
}

async function openTunnel(socket: Socket, authority: string, proxy: Proxy): Promise<void> {
  const headers = { host: authority, connection: "keep-alive", ...proxy.headers };
  const options = { method: "CONNECT", path: authority, headers, insecureHTTPParser: true };
  const sent = request({ ...options, createConnection: () => socket }).end();
  const [{ statusCode }] = (await once(sent, "connect")) as [{ statusCode: number }];
  if (statusCode === 407) throw new Error(PROXY_WANTS_CREDENTIALS);
  if (statusCode < 200 || statusCode > 299) throw new Error(`no tunnel to ${authority} (${statusCode})`);
}
