import { checkOptions, type SettingOptions } from "../../src/config/options.js";
import { resolveSettings } from "../../src/config/resolve.js";
import type { Root } from "../../src/model/seed.js";
import { splitUrl } from "../../src/parse/url.js";
import { relatedHosts, HostSeeds } from "../../src/policy/host-seeds.js";
import type { Scope } from "../../src/model/settings.js";

export function settingsOf(options: SettingOptions = {}) {
  return resolveSettings({ given: checkOptions(options), remembered: "{}", purpose: "read" }).settings;
}

export function root(url: string, rest: Partial<Root> = {}): Root {
  return { url, priority: null, everyMs: null, via: null, ...rest };
}

export function hostSeedsOf(url: string, roots: Root[], scope: Scope = "host"): HostSeeds {
  const { host } = splitUrl(url);
  return new HostSeeds(
    host,
    roots.filter((each) => relatedHosts(host, scope).includes(splitUrl(each.url).host)),
  );
}
