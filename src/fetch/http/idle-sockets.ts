import type { Socket } from "node:net";
import { LRUCache } from "lru-cache";
import { LIMITS } from "../../model/limits.js";

export const IDLE_MS = 10_000;

export interface IdleListener {
  onIdle(socket: Socket): void;
  onBusy(socket: Socket): void;
}

/** Bounds the idle connections of all origins and protocols together, which undici's Agent does not. */
export class IdleSockets {
  readonly #keys = new LRUCache<Socket, string>({
    max: LIMITS.idleConnections,
    dispose: (_key, socket, reason) => reason === "evict" && socket.destroy(),
  });

  listenerFor(key: string): IdleListener {
    return {
      onIdle: (socket) => socket.destroyed || this.#keys.set(socket, key),
      onBusy: (socket) => this.forget(socket),
    };
  }

  forget(socket: Socket): void {
    this.#keys.delete(socket);
  }

  /** Closes those of one key, or all. */
  close(key?: string): void {
    for (const [socket, itsKey] of this.#keys) if (key === undefined || key === itsKey) socket.destroy();
  }
}
