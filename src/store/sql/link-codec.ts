/**
 * A page's links are one blob of URL ids, since a row per link doubles the time of a crawl.
 * Each id is stored as its signed distance from the one before, seven bits to a byte.
 */
export function packIds(ids: readonly number[]): Uint8Array {
  const bytes = Buffer.allocUnsafe(ids.length * 8);
  let length = 0;
  let previous = 0;
  for (const id of ids) {
    let rest = id >= previous ? (id - previous) * 2 : (previous - id) * 2 - 1;
    previous = id;
    for (; rest >= 128; rest = Math.floor(rest / 128)) bytes[length++] = 128 | (rest % 128);
    bytes[length++] = rest;
  }
  return bytes.subarray(0, length);
}

export function unpackIds(bytes: Uint8Array): number[] {
  const ids: number[] = [];
  let previous = 0;
  let value = 0;
  let scale = 1;
  for (const byte of bytes) {
    value += (byte & 127) * scale;
    scale *= 128;
    if (byte >= 128) continue;
    previous += value % 2 === 0 ? value / 2 : -(value + 1) / 2;
    ids.push(previous);
    value = 0;
    scale = 1;
  }
  return ids;
}
