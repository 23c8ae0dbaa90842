import { FLAGS, type SettingOptions } from "../index.js";
import type { Args, Flag } from "./args.js";
import { COMMON_FLAGS, EXPORT_FLAGS } from "./flags.js";

/** The flags of `crawl` that are no settings. */
export const OUTPUT_FLAGS: readonly Flag[] = [
  ...EXPORT_FLAGS,
  { name: "json", type: "switch", help: "Print the summary as JSON" },
  { name: "verbose", alias: "v", type: "switch", help: "A line per URL" },
];

export const SETTING_FLAGS = FLAGS.filter(({ name }) => !COMMON_FLAGS.some((own) => own.name === name));

/** The flags that were given, as typed, under the library's names. */
export function settingsOf(args: Args): SettingOptions {
  const settings: Record<string, unknown> = {};
  for (const { name, type, repeatable } of SETTING_FLAGS) {
    if (args.value(name) === undefined) continue;
    const key = name.replace(/-(.)/g, (_dash, letter: string) => letter.toUpperCase());
    settings[key] = type === "switch" ? args.switch(name) : repeatable ? args.values(name) : args.value(name);
  }
  return settings;
}
