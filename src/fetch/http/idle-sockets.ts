import type { Socket } from "node:net";
import { LIMITS } from "../../model/limits.js";

export const IDLE_MS = 10_000;

export interface IdleListener {
  onIdle(socket: Socket): void;
  onBusy(socket: Socket): void;
}

/** Bounds the idle connections of all origins and protocols together. */
export class IdleSockets {
  /** Longest idle first. */
  readonly #keys = new Map<Socket, string>();

  listenerFor(key: string): IdleListener {
    return {
      onIdle: (socket) => socket.destroyed || this.#add(socket, key),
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

  #add(socket: Socket, key: string): void {
    if (this.#keys.set(socket, key).size <= LIMITS.idleConnections) return;
    const [oldest = socket] = this.#keys.keys();
    this.forget(oldest.destroy());
  }
}
