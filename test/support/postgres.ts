import { afterAll, beforeAll } from "vitest";
import { needed } from "./needs.js";
import { findPostgres, PostgresServer } from "./postgres-server.mjs";

export const noPostgres = needed("PostgreSQL", findPostgres) === null;

/** Gives the server that the tests of the current group share. */
export function sharedServer(...setup: Parameters<typeof PostgresServer.start>): () => PostgresServer {
  let server: PostgresServer;
  beforeAll(async () => {
    server = await PostgresServer.start(...setup);
  });
  afterAll(() => server?.remove());
  return () => server;
}
