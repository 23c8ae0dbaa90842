// A response that differs from a stored one only in the pieces between its brackets and quotes is kept as those pieces.
import { byteSet } from "./html/syntax/source.js";

/** The bytes from `start` to `end` give way to `text`, which has a character for each byte. */
export type Splice = [start: number, end: number, text: string];

const MARK = byteSet("<>\"'");
const MOST_SPLICES = 1000;
/** Beyond this a compressed copy is smaller. */
const MOST_SHARE = 1 / 8;
const ALWAYS_BYTES = 1024;
const STRIDE = 512;

/**
 * What turns `base` into `next`, each splice being all that stands between two brackets or quotes.
 * Null if those themselves differ, or if too much does. It takes linear time.
 */
export function splicesBetween(base: Buffer, next: Buffer): Splice[] | null {
  const splices: Splice[] = [];
  let room = ALWAYS_BYTES + MOST_SHARE * next.length;
  for (let [from, to] = [0, 0]; ; ) {
    const alike = lengthAlike(base, from, next, to);
    if (from + alike === base.length && to + alike === next.length) return splices;
    let kept = alike;
    while (kept > 0 && !MARK[base[from + kept - 1] ?? 0]) kept--;
    const [end, nextEnd] = [nextMark(base, from + alike), nextMark(next, to + alike)];
    room -= nextEnd - to - kept;
    if (base[end] !== next[nextEnd] || room < 0 || splices.length === MOST_SPLICES) return null;
    splices.push([from + kept, end, next.toString("latin1", to + kept, nextEnd)]);
    [from, to] = [end, nextEnd];
  }
}

export function spliced(base: Buffer, splices: readonly Splice[]): Buffer {
  let done = 0;
  const parts = splices.flatMap(([start, end, text]) => {
    const kept = base.subarray(done, start);
    done = end;
    return [kept, Buffer.from(text, "latin1")];
  });
  return Buffer.concat([...parts, base.subarray(done)]);
}

function lengthAlike(a: Buffer, aFrom: number, b: Buffer, bFrom: number): number {
  const most = Math.min(a.length - aFrom, b.length - bFrom);
  let length = 0;
  for (const stride of [16 * STRIDE, STRIDE]) {
    const isAlike = (at: number): boolean =>
      a.compare(b, bFrom + at, bFrom + at + stride, aFrom + at, aFrom + at + stride) === 0;
    while (length + stride <= most && isAlike(length)) length += stride;
  }
  while (length < most && a[aFrom + length] === b[bFrom + length]) length++;
  return length;
}

function nextMark(bytes: Buffer, from: number): number {
  let at = from;
  while (at < bytes.length && !MARK[bytes[at] ?? 0]) at++;
  return at;
}
