// Every relative link in the README and the manual leads to a file, and to a heading if it names one.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { posix, sep } from "node:path";
import markdownIt from "markdown-it";
import { expect, test } from "vitest";

interface Page {
  links: string[];
  anchors: Set<string>;
}

/** As GitHub names a heading: a repeated one is numbered from 1. */
function anchorsOf(headings: string[]): Set<string> {
  const anchors = new Set<string>();
  for (const heading of headings) {
    const name = heading
      .toLowerCase()
      .replace(/[^\p{L}\p{M}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-");
    let anchor = name;
    for (let n = 1; anchors.has(anchor); n++) anchor = `${name}-${n}`;
    anchors.add(anchor);
  }
  return anchors;
}

function parsePage(markdown: string): Page {
  const blocks = markdownIt().parse(markdown, {});
  const headings = blocks
    .filter((_, index) => blocks[index - 1]?.type === "heading_open")
    .map(({ children }) => (children ?? []).map(({ content }) => content).join(""));
  const links = blocks
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? [])
    .map(String)
    .filter((link) => !URL.canParse(link));
  return { links, anchors: anchorsOf(headings) };
}

function brokenLinks(pages: Map<string, Page>): string[] {
  const resolves = (file: string, link: string) => {
    const [path = "", anchor] = link.split("#").map(decodeURIComponent);
    const target = path === "" ? file : posix.join(posix.dirname(file), path);
    if (anchor !== undefined) return pages.get(target)?.anchors.has(anchor) ?? false;
    // The manual's pages go by the list, since some disks would find a name in the wrong case.
    return /^docs\/.*\.md$/.test(target) ? pages.has(target) : existsSync(target);
  };
  return [...pages].flatMap(([file, { links }]) =>
    links.filter((link) => !resolves(file, link)).map((link) => `${file}: ${link}`),
  );
}

const MANUAL = new Map(
  readdirSync("docs", { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".md"))
    .map((file) => `docs/${file.replaceAll(sep, "/")}`)
    .concat("README.md")
    .map((file) => [file, parsePage(readFileSync(file, "utf8"))]),
);

test("every link in the README and the manual resolves", () => {
  expect(MANUAL.get("README.md")?.links).toContain("docs/commands.md");
  expect(brokenLinks(MANUAL)).toEqual([]);
});

test.for([
  ["[a](../b.md#what---flag-does) [b](../b.md#notes-1) [c](#here) [d](../../LICENSE) [e](https://example.com/#x)", []],
  ["`[a](gone.md)`\n\n```\n[a](gone.md)\n```", []],
  ["[a](b.md) [b](../B.md) ![c](gone.png)", ["b.md", "../B.md", "gone.png"]],
  ["[a](../b.md#notes-2) [b](../b.md#comment) [c](#notes)", ["../b.md#notes-2", "../b.md#comment", "#notes"]],
  ["| a |\n| --- |\n| [a](gone.md) |", ["gone.md"]],
] as const)("the check finds in %j the broken links %j", ([text, broken]) => {
  const pages = new Map([
    ["docs/more/a.md", parsePage(`# Here\n\n${text}`)],
    ["docs/b.md", parsePage("# What `--flag` does?\n## Notes\n## Notes\n```sh\n# comment\n```")],
  ]);
  expect(brokenLinks(pages)).toEqual(broken.map((link) => `docs/more/a.md: ${link}`));
});
