import fc from "fast-check";

/** Seeded and quick. For a long run, set FUZZ_RUNS. */
export const fuzzing = { seed: 20260101, numRuns: Number(process.env.FUZZ_RUNS ?? 300) };

/** Text made of a format's own pieces, which reaches much further into a parser than random characters do. */
export function textOf(pieces: string[], maxLength = 40) {
  const piece = fc.oneof(
    { weight: 12, arbitrary: fc.constantFrom(...pieces) },
    { weight: 1, arbitrary: fc.string({ unit: "binary", maxLength: 3 }) },
  );
  return fc.array(piece, { maxLength, size: "max" }).map((parts) => parts.join(""));
}
