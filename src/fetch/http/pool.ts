import type { Socket } from "node:net";
import { LIMITS } from "../../model/limits.js";
import { Connection } from "./connection.js";

/** The kept-alive connections of all origins. A key with no idle connection costs nothing. */
export class ConnectionPool {
  readonly #idleByKey = new Map<string, Connection[]>();
  /** Each idle connection with its key, longest idle first. */
  readonly #idle = new Map<Connection, string>();
  readonly #open = new Set<Connection>();

  /** Makes a connection of a new socket. It joins the pool whenever it has finished a response. */
  adopt(key: string, socket: Socket): Connection {
    const connection: Connection = new Connection(socket, () => this.#add(key, connection));
    this.#open.add(connection);
    socket.once("close", () => {
      this.#open.delete(connection);
      this.#remove(connection);
    });
    return connection;
  }

  /** The most recently used is the least likely to have been closed by the server. */
  take(key: string): Connection | undefined {
    for (;;) {
      const connection = this.#idleByKey.get(key)?.at(-1);
      if (!connection) return undefined;
      this.#remove(connection);
      if (!connection.closed) return connection;
    }
  }

  closeIdleOf(key: string): void {
    for (let connection = this.take(key); connection; connection = this.take(key)) connection.cancel();
  }

  closeIdle(): void {
    this.#shrinkTo(0);
  }

  close(): void {
    for (const connection of this.#open) connection.cancel();
  }

  #add(key: string, connection: Connection): void {
    const siblings = this.#idleByKey.get(key);
    if (siblings) siblings.push(connection);
    else this.#idleByKey.set(key, [connection]);
    this.#idle.set(connection, key);
    if (this.#idle.size > LIMITS.idleConnections) this.#shrinkTo(LIMITS.idleConnections);
  }

  #remove(connection: Connection): void {
    const key = this.#idle.get(connection);
    if (key === undefined) return;
    this.#idle.delete(connection);
    const siblings = this.#idleByKey.get(key) ?? [];
    siblings.splice(siblings.lastIndexOf(connection), 1);
    if (siblings.length === 0) this.#idleByKey.delete(key);
  }

  #shrinkTo(size: number): void {
    for (const connection of this.#idle.keys()) {
      if (this.#idle.size <= size) return;
      this.#remove(connection);
      connection.cancel();
    }
  }
}
