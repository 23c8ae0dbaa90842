const HASHES = 96;
const ROWS_PER_BAND = 6;
const SHINGLE_TERMS = 3;

function mix(hash: number): number {
  const once = Math.imul(hash ^ (hash >>> 16), 0x21f0aaad);
  const twice = Math.imul(once ^ (once >>> 15), 0x735a2d97);
  return twice ^ (twice >>> 15);
}

function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}

const SALTS = Int32Array.from({ length: HASHES }, (_, n) => mix(n + 1));

/**
 * A MinHash. The share of places in which two signatures agree estimates the share of their runs of three terms that
 * the two texts have in common.
 */
export function signatureOf(terms: readonly string[]): Int32Array {
  const hashes = terms.map(hashOf);
  const least = new Int32Array(HASHES).fill(0x7fffffff);
  for (let at = 0; at === 0 || at + SHINGLE_TERMS <= hashes.length; at++) {
    let shingle = 0;
    for (let n = 0; n < SHINGLE_TERMS; n++) shingle = mix(shingle ^ (hashes[at + n] ?? 0));
    for (let n = 0; n < HASHES; n++) least[n] = Math.min(least[n] ?? 0, mix(shingle ^ (SALTS[n] ?? 0)));
  }
  return least;
}

/** Texts that are 80% alike share one of these 99 times in 100, and unlike texts hardly ever. */
export function bandsOf(signature: Int32Array): number[] {
  return Array.from({ length: HASHES / ROWS_PER_BAND }, (_, band) =>
    signature.subarray(band * ROWS_PER_BAND, (band + 1) * ROWS_PER_BAND).reduce((key, hash) => mix(key ^ hash), band),
  );
}

export function similarity(a: Int32Array, b: Int32Array): number {
  return a.reduce((same, hash, n) => same + Number(hash === b[n]), 0) / HASHES;
}
