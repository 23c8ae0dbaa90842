import { openSqliteStore } from "../../../src/store/sqlite/open.js";
import { storeContract } from "../contract/suite.js";
import { tempPath } from "./support.js";

storeContract(async () => {
  const path = tempPath();
  return { store: await openSqliteStore(path, true), openAgain: () => openSqliteStore(path, false) };
});
