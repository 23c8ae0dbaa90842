import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeTextFile } from "../../src/parse/text-file.js";
import { fuzzing } from "./fuzz-settings.js";

test("bytes that are not UTF-8 are Windows-1252", () => {
  expect(decodeTextFile(Buffer.from("\x93caf\xe9\x94 \x80", "latin1"))).toBe("“café” €");
});

test("an empty file is empty text", () => expect(decodeTextFile(new Uint8Array())).toBe(""));

test("text survives every Unicode encoding, marked or not", () => {
  fc.assert(
    fc.property(fc.string({ unit: "grapheme" }), fc.constantFrom("", "\ufeff"), (rest, mark) => {
      const text = `# ${rest}`;
      const files = [
        Buffer.from(mark + text),
        Buffer.from(mark + text, "utf16le"),
        Buffer.from(mark + text, "utf16le").swap16(),
      ];
      expect(files.map(decodeTextFile)).toEqual([text, text, text]);
    }),
    fuzzing,
  );
});
