import { FIELD_NAMES_KEY, fieldNamesIn } from "../store/field-names.js";
import type { Source } from "./source.js";

/** Every field that a record can have: those of the selectors, then those that `onPage` has returned. */
export async function knownFields({ store, settings }: Source): Promise<{ name: string }[]> {
  const returned = fieldNamesIn(await store.meta.get(FIELD_NAMES_KEY));
  return [...settings.extract, ...returned.map((name) => ({ name }))];
}
