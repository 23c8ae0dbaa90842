import { useLayoutEffect, useState } from "preact/hooks";

const THEMES = ["auto", "light", "dark"];
const KEY = "crawlite-theme";

/** A button that goes through the themes. `auto` is the system's. */
export function ThemeButton() {
  const [theme, setTheme] = useState(THEMES.find((name) => name === localStorage.getItem(KEY)) ?? "auto");
  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = theme === "auto" ? "" : theme;
    document.dispatchEvent(new Event("themechange"));
  }, [theme]);
  const next = (): void => {
    const chosen = THEMES[(THEMES.indexOf(theme) + 1) % THEMES.length] ?? "auto";
    localStorage.setItem(KEY, chosen);
    setTheme(chosen);
  };
  return (
    <button class="quiet" onClick={next}>
      Theme: {theme}
    </button>
  );
}
