import { describe } from "vitest";
import { locate } from "../../../src/store/open.js";
import { noPostgres, sharedServer } from "../../support/postgres.js";
import { storeContract } from "../contract/suite.js";

describe.skipIf(noPostgres)("on PostgreSQL", () => {
  const server = sharedServer();
  storeContract(async () => {
    const location = locate(server().newUrl(), undefined);
    return { store: await location.open(true), openAgain: () => location.open(false) };
  });
});
