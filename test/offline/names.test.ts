import { posix } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { normalizeUrl } from "../../src/parse/url.js";
import { endingFor } from "../../src/report/export/folder/endings.js";
import { filePath, hashedPath, pagePath, rivalOf } from "../../src/report/export/folder/paths.js";
import { relativeAddress } from "../../src/report/export/folder/targets.js";

const HOME = "https://example.com";
const shown = (path: string): string => path.replace("example.com/", "").replace(/~[\da-f]{12}/g, "~");

test.each([
  ["/", "index.html"],
  ["/docs/intro", "docs/intro.html"],
  ["/3.11/os.html", "3.11/os.html"],
  ["/index", "index~.html"],
  ["/index.php/Main_Page", "index.php+/Main_Page~.html"],
  ["/doku.php?id=start", "doku-id-start~.html"],
  ["/?p=1", "p-1~.html"],
  ["/aux", "aux~.html"],
  ["/a./b", "a~/b.html"],
  ["/%2e%2e%2fetc/..%5cx", "etc~/x~.html"],
])("the page %s is %s", (path, name) => expect(shown(pagePath(HOME + path))).toBe(name));

test.each([
  ["/diagram.png", "image/png", "diagram.png"],
  ["/photo.jpeg", "image/jpeg", "photo.jpeg"],
  ["/style.css?ver=1", "text/css", "style-ver-1~.css"],
  ["/load.php?x", "text/css", "load-x~.css"],
  ["/a.png", "image/webp", "a~.webp"],
  ["/x.html", "image/png", "x~.png"],
  ["/x.html", "image/x-unknown", "x~.bin"],
  ["/x.svg", "text/plain", "x~.txt"],
  ["/x.xhtml", "application/octet-stream", "x~.bin"],
  ["/x.lnk", null, "x~.bin"],
  ["/x.html", "text/html", "x~.html"],
  ["/feed.xml", "application/atom+xml", "feed~.txt"],
  ["/font.woff2", "application/octet-stream", "font.woff2"],
  ["/src.tar.gz", "application/gzip", "src.tar.gz"],
  ["/get.php?id=1", "application/zip", "get-id-1~.zip"],
])("the file %s of type %s is %s", (path, type, name) => {
  expect(shown(filePath(HOME + path, endingFor(HOME + path, type)))).toBe(name);
});

test("on no disk do two URLs share a name, or a file and a folder", () => {
  const words = "a A a.html a.png A.png a.png+ index index.html con nul.png a. é é ?q .. %2e%2e %2f %5c ~ 3.1".split(
    " ",
  );
  const segment = fc.constantFrom("", "x".repeat(300), "語".repeat(90), ...words);
  const entry = fc.tuple(fc.array(segment, { maxLength: 3 }), fc.constantFrom(null, "image/png", "text/html"));
  const check = (entries: [string[], string | null][]): void => {
    const types = new Map(entries.map(([parts, type]) => [normalizeUrl(`${HOME}/${parts.join("/")}`), type]));
    const paths = [...types].map(([url, type]) => {
      if (type !== null) return filePath(url, endingFor(url, type));
      const isContested = types.get(rivalOf(url)) === null && pagePath(rivalOf(url)) === pagePath(url);
      return isContested ? hashedPath(url, "html") : pagePath(url);
    });
    const folded = paths.map((path) => path.normalize("NFD").toLowerCase());
    expect(new Set(folded).size).toBe(types.size);
    expect(folded.filter((path) => folded.some((other) => other.startsWith(`${path}/`)))).toEqual([]);
    const isUnsafe = (part: string) =>
      /^$|^\.|[. ]$|[<>:"\\|?*]|^(?:con|nul)(?:\.|$)/i.test(part) || Buffer.byteLength(part) > 255;
    expect(paths.flatMap((path) => path.split("/")).filter(isUnsafe)).toEqual([]);
    const [from = ""] = paths;
    expect(paths.map((path) => posix.join(from, "..", decodeURI(relativeAddress(from, path))))).toEqual(paths);
  };
  fc.assert(fc.property(fc.array(entry, { maxLength: 80, size: "max" }), check), { seed: 1, numRuns: 150 });
});
