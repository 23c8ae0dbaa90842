import { connect, isIPv6, type Socket } from "node:net";
import { LIMITS } from "../../model/limits.js";

const HEAD_START_MS = 250;

/**
 * Connects to whichever address answers first (RFC 8305). Node's own `autoSelectFamily` drops an attempt when it
 * starts the next, and so fails on a slow link where only one family works.
 */
export function connectToAny(addresses: readonly string[], port: number, signal: AbortSignal): Promise<Socket> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const untried = alternateFamilies(addresses).slice(0, LIMITS.addressesPerHost);
    const attempts = new Set<Socket>();
    let timer: NodeJS.Timeout | undefined;
    let failure: NodeJS.ErrnoException | undefined;

    function stop(): void {
      clearTimeout(timer);
      signal.removeEventListener("abort", giveUp);
      for (const socket of attempts) socket.destroy();
      attempts.clear();
    }

    function giveUp(): void {
      stop();
      reject(signal.aborted ? signal.reason : failure);
    }

    function tryNext(): void {
      clearTimeout(timer);
      const host = untried.shift();
      if (host === undefined) {
        if (attempts.size === 0) giveUp();
        return;
      }
      const socket = connect({ host, port, noDelay: true });
      attempts.add(socket);
      // This listener stays, so that an error between two owners of the socket is never an uncaught one.
      socket.on("error", (error: NodeJS.ErrnoException) => {
        if (!attempts.delete(socket)) return;
        // A refusal says more than the "unreachable" of a family that this machine lacks.
        if (failure?.code !== "ECONNREFUSED") failure = error;
        tryNext();
      });
      socket.once("connect", () => {
        attempts.delete(socket);
        stop();
        resolve(socket);
      });
      if (untried.length > 0) timer = setTimeout(tryNext, HEAD_START_MS);
    }

    signal.addEventListener("abort", giveUp);
    tryNext();
  });
}

function alternateFamilies(addresses: readonly string[]): string[] {
  const firstIsIpv6 = isIPv6(addresses[0] ?? "");
  const preferred = addresses.filter((address) => isIPv6(address) === firstIsIpv6);
  const others = addresses.filter((address) => isIPv6(address) !== firstIsIpv6);
  return [...preferred.flatMap((address) => [address, ...others.splice(0, 1)]), ...others];
}
