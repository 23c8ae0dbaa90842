import { expect, test } from "vitest";
import { startsZstdFrame, zstdFrameLength } from "../../src/fetch/http/zstd-frame.js";

test.each([
  ["one raw block", "28b52ffd 20 02 110000 6f6b"],
  ["a window, a run and a checksum", "28b52ffd 04 00 220300 61 090000 62 01020304"],
  ["a dictionary id and a wide size", "28b52ffd a3 01020304 01000000 090000 61"],
  ["content to skip", "5a2a4d18 02000000 6f6b"],
])("a frame with %s is measured, whole or cut", (_, hex) => {
  const frame = Buffer.from(hex.replaceAll(" ", ""), "hex");
  expect(startsZstdFrame(frame)).toBe(true);
  expect(zstdFrameLength(Buffer.concat([frame, frame]))).toBe(frame.length);
  for (let end = 0; end < frame.length; end++) expect(zstdFrameLength(frame.subarray(0, end))).toBeGreaterThan(end);
});

test.each(["", "<html>"])("%j starts no frame", (text) => {
  expect(startsZstdFrame(Buffer.from(text))).toBe(false);
});
