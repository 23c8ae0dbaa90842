/**
 * A map for entries that come and go all the time, such as the requests in flight. It keeps no order, a loop sees the
 * entries that it had when the loop began, and a lookup goes through all keys, so it suits thousands at most.
 *
 * With a `Map`, every request's objects would survive into the old generation, which is costly to collect. V8 replaces
 * such a map's table every few additions, and each dead table keeps the next one alive.
 */
export class PassingMap<Key, Value> {
  readonly #keys: Key[] = [];
  readonly #values: Value[] = [];

  get size(): number {
    return this.#keys.length;
  }

  get(key: Key): Value | undefined {
    const at = this.#keys.indexOf(key);
    return at < 0 ? undefined : this.#values[at];
  }

  set(key: Key, value: Value): void {
    const at = this.#keys.indexOf(key);
    this.#values[at < 0 ? this.#keys.push(key) - 1 : at] = value;
  }

  delete(key: Key): boolean {
    const at = this.#keys.indexOf(key);
    if (at < 0) return false;
    const lastKey = this.#keys.pop() as Key;
    const lastValue = this.#values.pop() as Value;
    if (at < this.#keys.length) {
      this.#keys[at] = lastKey;
      this.#values[at] = lastValue;
    }
    return true;
  }

  values(): Value[] {
    return [...this.#values];
  }

  entries(): [Key, Value][] {
    return this.#keys.map((key, at) => [key, this.#values[at] as Value]);
  }
}

/** The set that goes with `PassingMap`. */
export class PassingSet<Member> {
  readonly #members = new PassingMap<Member, Member>();

  get size(): number {
    return this.#members.size;
  }

  add(member: Member): void {
    this.#members.set(member, member);
  }

  delete(member: Member): boolean {
    return this.#members.delete(member);
  }

  [Symbol.iterator](): Iterator<Member> {
    return this.#members.values().values();
  }
}
