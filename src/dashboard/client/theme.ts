import { h } from "./dom.js";

const THEMES = ["auto", "light", "dark"];
const KEY = "crawlite-theme";

/** A button that goes through the themes. `auto` is the system's. */
export function themeButton(): HTMLElement {
  let theme = THEMES.find((name) => name === localStorage.getItem(KEY)) ?? "auto";
  const apply = (): void => {
    document.documentElement.style.colorScheme = theme === "auto" ? "" : theme;
    button.textContent = `Theme: ${theme}`;
    document.dispatchEvent(new Event("themechange"));
  };
  const click = (): void => {
    theme = THEMES[(THEMES.indexOf(theme) + 1) % THEMES.length] ?? "auto";
    localStorage.setItem(KEY, theme);
    apply();
  };
  const button = h("button", { class: "quiet", click });
  apply();
  return button;
}
