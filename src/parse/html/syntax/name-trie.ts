/**
 * Recognises a fixed set of names a byte at a time, in any letter case, so that the tokenizer makes no string for a name.
 * Start at `TRIE_ROOT`, follow `steps[state * 256 + byte]`, and look the last state up in `values`.
 */
interface NameTrie<T> {
  readonly steps: Uint16Array;
  readonly values: readonly (T | undefined)[];
}

/** State 0 is the dead end, and every step from it leads back to it. */
export const TRIE_ROOT = 1;

export function nameTrie<T>(entries: ReadonlyMap<string, T>): NameTrie<T> {
  const steps = new Uint16Array(([...entries.keys()].join("").length + 2) * 256);
  const values: (T | undefined)[] = [undefined, undefined];
  for (const [name, value] of entries) {
    let state = TRIE_ROOT;
    for (const char of name) {
      const row = state * 256;
      state = steps[row + char.charCodeAt(0)] || values.push(undefined) - 1;
      steps[row + char.charCodeAt(0)] = state;
      steps[row + char.toUpperCase().charCodeAt(0)] = state;
    }
    values[state] = value;
  }
  return { steps, values };
}
