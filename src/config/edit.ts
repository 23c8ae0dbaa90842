import { UsageError } from "../model/errors.js";
import { checkInput, entryId } from "./input.js";
import { entriesOf, loadLayers, withFlags } from "./layers.js";
import { formatMemory, type Memory } from "./memory.js";
import { findSetting, type Named, shown } from "./names.js";
import { suggestion } from "./suggestion.js";
import { type Given, namesSeeds, type SettingRow } from "./options.js";
import { ALL_SETTINGS, COMMAND_SETTINGS, type Setting, SETTINGS } from "./table.js";

export function describeSettings(remembered: string | null, given: Given, cwd = process.cwd()): SettingRow[] {
  const layers = loadLayers(given.texts, remembered, cwd);
  const { file, used } = layers.memory;
  const rows: SettingRow[] = [];
  for (const setting of ALL_SETTINGS) {
    const { name: key, kind, variable, help = "" } = setting;
    const entries = entriesOf(setting, layers);
    const own = entries.map(({ text, source }): SettingRow => {
      const value = kind.mask?.(text) ?? (kind.path ? text.replace(/(?<=:\/\/).*@/, "***@") : text);
      return { key, value, source, help: (key === "config" && layers.fileProblem) || help };
    });
    for (const id of used[setting.key] ?? []) {
      const value = `${id} (used before; give it again or unset it)`.trim();
      if (!entries.some((entry) => entry.id === id)) own.push({ key, value, source: "remembered", help });
    }
    if (variable && process.env[variable] && !layers.flags[setting.key]) {
      own.splice(0, own.length, { key, value: `*** (from ${variable})`, source: "default", help });
    }
    if (key === "seeds") for (const value of file?.seeds ?? []) own.push({ key, value, source: "file", help });
    if (own.length === 0 && !COMMAND_SETTINGS.includes(setting)) own.push({ key, value: "", source: "default", help });
    for (const row of own) rows.push(row);
  }
  for (const [rule, texts] of Object.entries(file?.hosts ?? {})) {
    for (const { key, name, help = "" } of SETTINGS) {
      for (const value of texts[key] ?? []) rows.push({ key: `hosts."${rule}".${name}`, value, source: "file", help });
    }
  }
  return rows;
}

/** Has the effect that the flag has on later runs. */
export function setSetting(remembered: string | null, key: string, value: string, cwd = process.cwd()): string {
  const named = settingNamed(key);
  const { setting } = named;
  if (!setting.remembered) {
    throw new UsageError(
      `${setting.name} is not remembered; give --${setting.name} each time, or put it in a config file`,
    );
  }
  if (setting.key === "seeds" && namesSeeds(value)) {
    throw new UsageError("seeds is the name of the seed file; add a URL with `crawlite seed add URL`");
  }
  const texts = { [setting.key]: checkInput(named, value, setting.name, "code") };
  return formatMemory(withFlags(loadLayers(texts, remembered, cwd)));
}

/** With `value`, takes out one entry, named in full or by its host, pattern or header name. */
export function unsetSetting(remembered: string | null, key: string, value?: string, cwd = process.cwd()): string {
  const { setting } = settingNamed(key);
  const { name } = setting;
  if (value !== undefined && !setting.repeatable) throw new UsageError(`${name} has one value; unset it without one`);
  const { memory } = loadLayers({}, remembered, cwd);
  if (name === "config") {
    return formatMemory({ ...memory, file: null, droppedFile: memory.file?.path ?? memory.droppedFile });
  }

  const ids = value === undefined ? null : idsNamedBy(setting, value.trim(), memory);
  const isMeant = (id: string) => ids?.includes(id) ?? true;
  const isMeantText = (text: string) => isMeant(entryId(setting, text));
  const flags = memory.flags[setting.key] ?? [];
  const used = memory.used[setting.key] ?? [];
  if (!flags.some(isMeantText) && !used.some(isMeant)) {
    if (memory.file?.texts[setting.key]?.some(isMeantText) || (name === "seeds" && memory.file?.seeds.length)) {
      throw new UsageError(`${name} is set in ${memory.file?.path}; take it out there`);
    }
    if (value !== undefined) {
      throw new UsageError(`${name} has no ${setting.kind.mask ? "such entry" : `entry ${shown(value)}`}`);
    }
  }
  memory.flags[setting.key] = flags.filter((text) => !isMeantText(text));
  memory.used[setting.key] = used.filter((id) => !isMeant(id));
  return formatMemory(memory);
}

function idsNamedBy(setting: Setting, value: string, { flags, file }: Memory): string[] {
  const { key, kind } = setting;
  const { joiner, schema } = kind;
  if (kind.patternOf) {
    const known = [...(flags[key] ?? []), ...(file?.texts[key] ?? [])];
    const named = known.filter((text) => kind.patternOf?.(schema.parse(text)) === value);
    // A pattern on its own would be read as an entry that has none.
    const { data } = schema.safeParse(value);
    if (named.length > 0 || !data || kind.problemOf?.(data)) return named.map((text) => entryId(setting, text));
  }
  // Every kind with a joiner takes 0 as a value, which makes a whole entry of a name.
  const texts = joiner ? [value, `${value}${joiner}0`] : [value];
  return texts.filter((text) => schema.safeParse(text).success).map((text) => entryId(setting, text));
}

function settingNamed(key: string): Named {
  const named = findSetting(key, ALL_SETTINGS);
  if (named) return named;
  if (/^hosts\b/.test(key)) throw new UsageError("a host's own settings are edited in the config file");
  const names = SETTINGS.map(({ name }) => name);
  throw new UsageError(
    `there is no setting ${shown(key)}${suggestion(key, names) || "; `crawlite config` lists them"}`,
  );
}
