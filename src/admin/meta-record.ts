import type { Store } from "../store/store.js";

/** A value that a store keeps as JSON under `key`. It is `first` until it has been edited. */
export function metaRecord<Value>(key: string, first: Value) {
  const parse = (text: string | null): Value => (text === null ? first : (JSON.parse(text) as Value));
  return {
    read: async (store: Store) => parse(await store.meta.get(key)),
    /** Gives the value as `change` left it. No other writer comes in between. */
    async edit(store: Store, change: (value: Value) => Value): Promise<Value> {
      let changed = first;
      await store.meta.update(key, (text) => JSON.stringify((changed = change(parse(text)))));
      return changed;
    },
  };
}
