import type { Store } from "../store/store.js";
import { metaRecord } from "./meta-record.js";

/**
 * How far a person has seen the changes in the dashboard. The browser cannot keep this, because the port, and with it
 * the browser's storage, is new at each start. It is not a cursor, which would get a `gone` for each forgotten page.
 */
export interface Look {
  changeId: number;
  at: string;
}

const LAST_LOOK = metaRecord<Look | null>("last-look", null);

export const lastLook = LAST_LOOK.read;

/** A look never goes back, since a window that has been open for long may report an old one. */
export async function storeLook(store: Store, { changeId, at }: Look): Promise<Look> {
  const look = (last: Look | null): Look => ({ changeId: Math.max(changeId, last?.changeId ?? 0), at });
  return look(await LAST_LOOK.edit(store, look));
}
