const MAGIC = 0xfd2fb528;
const SKIPPABLE_MAGIC = 0x184d2a5;
const BLOCK_HEADER_BYTES = 3;
const RUN_LENGTH_BLOCK = 1;

export function startsZstdFrame(input: Buffer): boolean {
  return input.length >= 4 && (input.readUInt32LE(0) === MAGIC || isSkippable(input));
}

/** The length of the frame that `input` starts with (RFC 8878 section 3.1): more than `input` has if it is cut short. */
export function zstdFrameLength(input: Buffer): number {
  if (input.length < 8) return Infinity;
  if (isSkippable(input)) return 8 + input.readUInt32LE(4);
  const descriptor = input.readUInt8(4);
  const singleSegment = (descriptor >> 5) & 1;
  const dictionaryIdBytes = (1 << (descriptor & 3)) >> 1;
  const contentSizeBytes = descriptor >> 6 === 0 ? singleSegment : 1 << (descriptor >> 6);
  const checksumBytes = descriptor & 4;
  let at = 5 + (1 - singleSegment) + dictionaryIdBytes + contentSizeBytes;
  while (at + BLOCK_HEADER_BYTES <= input.length) {
    const header = input.readUIntLE(at, BLOCK_HEADER_BYTES);
    at += BLOCK_HEADER_BYTES + (((header >> 1) & 3) === RUN_LENGTH_BLOCK ? 1 : header >> 3);
    if (header & 1) return at + checksumBytes;
  }
  return Infinity;
}

function isSkippable(input: Buffer): boolean {
  return input.readUInt32LE(0) >>> 4 === SKIPPABLE_MAGIC;
}
