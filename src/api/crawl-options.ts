import type { SettingOptions } from "../config/options.js";
import type { Hooks } from "../model/hooks.js";

export interface CrawlOptions extends SettingOptions, Hooks {}
