/** Things that several lanes use together, each kept for as long as any of them is open. */
export class Shared<Key, Value> {
  readonly #entries = new Map<Key, { value: Value; users: number }>();

  take(key: Key, make: () => Value): Value {
    const entry = this.#entries.get(key) ?? { value: make(), users: 0 };
    this.#entries.set(key, entry);
    entry.users++;
    return entry.value;
  }

  giveBack(key: Key): void {
    const entry = this.#entries.get(key);
    if (entry && --entry.users === 0) this.#entries.delete(key);
  }
}
