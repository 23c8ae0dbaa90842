import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { FLAGS, type Flag } from "../../src/config/table.js";
import { VERSION } from "../../src/config/version.js";
import { parseSeedFile } from "../../src/parse/seeds/seed-file.js";
import { Project } from "./support.js";

const page = readFileSync(new URL("../../docs/settings.md", import.meta.url), "utf8");

function rowOf({ name, alias, placeholder, defaultText, remembered, repeatable, help }: Flag): string {
  const usage = `${alias ? `-${alias}, ` : ""}--${name} ${placeholder}`.trim().replaceAll("|", "\\|");
  const meaning = `${help.replace(/(?<=\s)(?:--|\.?\/)\S*?(?=[;,]|\s|$)/g, "`$&`")}.${repeatable ? " Repeatable." : ""}`;
  return `| \`${usage}\` | ${defaultText.replace(VERSION, "VERSION")} | ${remembered ? "yes" : "no"} | ${meaning} |`;
}

test("the page has a row for each flag, and for no other", () => {
  const section = page.split("\n## ").find((text) => text.startsWith("Flags\n")) ?? "";
  expect(section.split("\n").filter((line) => line.startsWith("| `"))).toEqual(FLAGS.map(rowOf));
});

test("its config file is valid", () => {
  const { settings } = new Project(/```toml\n(.*?)```/s.exec(page)?.[1]).crawl();
  expect(settings.hosts).not.toEqual([]);
});

test("its seed file is valid", () => {
  const lines = [...parseSeedFile(/```text\n(.*?)```/s.exec(page)?.[1] ?? "")];
  expect(lines.map((line) => "url" in line)).toEqual([true, true, true, true]);
});

test("the config file of the page on rules is valid", () => {
  const rules = readFileSync(new URL("../../docs/rules.md", import.meta.url), "utf8");
  const { settings } = new Project(/```toml\n(.*?)```/s.exec(rules)?.[1]).crawl();
  expect(settings.ignoreTexts.map(({ pattern }) => pattern)).toEqual([null, "/sale/"]);
});
