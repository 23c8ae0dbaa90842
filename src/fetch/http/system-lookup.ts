import dns from "node:dns/promises";
import { readFile } from "node:fs/promises";
import { isIP } from "node:net";
import pLimit from "p-limit";
import { isLocalhostName } from "../address.js";
import type { Lookup } from "./dns-cache.js";

export interface SystemLookupOptions {
  getaddrinfo?: (hostname: string) => Promise<readonly string[]>;
  /** How many calls of getaddrinfo can run at once. */
  slots?: number;
  hostsFile?: string;
  /** The name servers of the second route; the system's by default. */
  servers?: readonly string[];
}

const SLOT_WAIT_MS = 100;
const HOSTS_FILE =
  process.platform === "win32" ? `${process.env.SystemRoot}\\System32\\drivers\\etc\\hosts` : "/etc/hosts";

/**
 * Looks names up as other programs do, through getaddrinfo, which alone knows of VPNs and multicast names. It has few
 * threads, and a dead name holds one for many seconds, so a name left waiting also asks the name servers directly.
 * Only an answer counts on that second route: what it cannot find, getaddrinfo still may.
 */
export function createSystemLookup(options: SystemLookupOptions = {}): Lookup {
  const { getaddrinfo = askSystem, slots = slowWorkThreads(), hostsFile = HOSTS_FILE, servers } = options;
  // The queue is ours, since a call that waits inside libuv cannot be taken back.
  const inTurn = pLimit(slots);

  return (hostname, signal) =>
    new Promise((resolve, reject) => {
      if (isLocalhostName(hostname)) return resolve(["127.0.0.1", "::1"]);
      let addresses: string[] = [];
      const trySecondRoute = async () => {
        addresses = await readHostsFile(hostsFile, hostname);
        if (addresses.length === 0) addresses = await askServers(hostname, servers, signal);
        if (addresses.length > 0) resolve(addresses);
      };
      const timer = setTimeout(() => void trySecondRoute().catch(reject), SLOT_WAIT_MS);
      inTurn(async () => {
        clearTimeout(timer);
        if (addresses.length === 0 && !signal.aborted) resolve(await getaddrinfo(hostname));
      }).catch(reject);
    });
}

/** libuv lets lookups take half of its pool. */
function slowWorkThreads(): number {
  return Math.max(1, Math.ceil((Number(process.env.UV_THREADPOOL_SIZE) || 4) / 2));
}

async function askSystem(hostname: string): Promise<string[]> {
  return (await dns.lookup(hostname, { all: true })).map(({ address }) => address);
}

async function readHostsFile(path: string, hostname: string): Promise<string[]> {
  const text = await readFile(path, "latin1").catch(() => "");
  return text
    .toLowerCase()
    .split("\n")
    .filter((line) => line.includes(hostname))
    .flatMap((line) => {
      const [address = "", ...names] = line.replace(/#.*/, "").trim().split(/\s+/);
      return isIP(address) && names.includes(hostname) ? [address] : [];
    });
}

async function askServers(
  hostname: string,
  servers: readonly string[] | undefined,
  signal: AbortSignal,
): Promise<string[]> {
  if (signal.aborted) return [];
  const resolver = new dns.Resolver({ timeout: 2000, tries: 2 });
  if (servers) resolver.setServers(servers);
  signal.addEventListener("abort", () => resolver.cancel());
  const answers = await Promise.allSettled([resolver.resolve4(hostname), resolver.resolve6(hostname)]);
  return answers.flatMap((answer) => (answer.status === "fulfilled" ? answer.value : []));
}
