import type { HTMLElement } from "node-html-parser";

/** A form to sign in by, as a browser would send it once it is filled in. */
export interface LoginForm {
  /** Absolute; null if it is no valid address. */
  action: string | null;
  isPost: boolean;
  /** Null for a form that asks for a password alone. */
  userField: string | null;
  passwordField: string;
  /** All that the page has filled in itself, such as hidden tokens, and its first button. */
  fields: [name: string, value: string][];
}

const USER_NAME = /user|login|mail|name|account|^(?:u|log|id)$/i;

/** The first form with one password field. One with more is for registering, or for changing a password. */
export function loginFormIn(document: HTMLElement, pageUrl: string): LoginForm | null {
  const forms = document.querySelectorAll("form");
  for (const form of forms) {
    const controls = controlsOf(document, form, forms.length === 1);
    const [password, ...others] = controls.filter((control) => typeOf(control) === "password");
    if (!password || others.length > 0 || isForRegistering(form, password)) continue;
    const texts = controls
      .slice(0, controls.indexOf(password))
      .filter((control) => /^(?:text|email|tel)$/.test(typeOf(control)));
    const user =
      texts.find((control) => /username/.test(control.getAttribute("autocomplete") ?? "")) ??
      texts.findLast((control) => USER_NAME.test(nameOf(control))) ??
      texts.at(-1);
    const button = controls.slice(controls.indexOf(password)).find((control) => typeOf(control) === "submit");
    const sent = controls.filter(
      (control) => control === button || (control !== user && control !== password && isSent(control)),
    );
    const base = URL.parse(document.querySelector("base[href]")?.getAttribute("href") ?? "", pageUrl)?.href;
    const action = form.getAttribute("action");
    return {
      action: action ? (URL.parse(action, base ?? pageUrl)?.href ?? null) : pageUrl,
      isPost: form.getAttribute("method")?.toLowerCase() === "post",
      userField: user ? nameOf(user) : null,
      passwordField: nameOf(password),
      fields: sent.map((control) => [nameOf(control), valueOf(control)]),
    };
  }
  return null;
}

/** Some sign-in forms say `new-password` too, to keep a browser from filling them in. */
function isForRegistering(form: HTMLElement, password: HTMLElement): boolean {
  const names = ["action", "id", "name"].map((name) => form.getAttribute(name)?.replace(/\?.*/s, "")).join(" ");
  if (/regist|sign[-_]?up|create|join/i.test(names) && !/log-?[io]n|sign[-_]?in/i.test(names)) return true;
  const root = form.closest("html") ?? form;
  return (
    password.getAttribute("autocomplete") === "new-password" && root.querySelectorAll("input[type=password]").length > 1
  );
}

/** A form that is opened between the rows of a table is empty in the tree, and yet owns the fields after it. */
function controlsOf(document: HTMLElement, form: HTMLElement, isOnlyForm: boolean): HTMLElement[] {
  const within = (element: HTMLElement) => element.querySelectorAll("input, button, select, textarea");
  const own = within(form);
  const controls = isOnlyForm && !own.some((control) => typeOf(control) === "password") ? within(document) : own;
  return controls.filter((control) => nameOf(control) !== "" && !control.hasAttribute("disabled"));
}

function nameOf(control: HTMLElement): string {
  return control.getAttribute("name") ?? "";
}

function typeOf(control: HTMLElement): string {
  const tag = control.rawTagName.toLowerCase();
  const usual = tag === "input" ? "text" : tag === "button" ? "submit" : tag;
  return control.getAttribute("type")?.toLowerCase() ?? usual;
}

function isSent(control: HTMLElement): boolean {
  const type = typeOf(control);
  return /^(?:checkbox|radio)$/.test(type)
    ? control.hasAttribute("checked")
    : !/^(?:submit|button|reset|image|file)$/.test(type);
}

function valueOf(control: HTMLElement): string {
  const type = typeOf(control);
  if (type === "textarea") return control.text;
  if (type !== "select") return control.getAttribute("value") ?? (/^(?:checkbox|radio)$/.test(type) ? "on" : "");
  const option = control.querySelector("option[selected]") ?? control.querySelector("option");
  return option?.getAttribute("value") ?? option?.text.trim() ?? "";
}
