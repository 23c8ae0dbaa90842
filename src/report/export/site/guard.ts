/**
 * Runs before a page's own scripts, where those are kept. The page's policy refuses what they would load from the network,
 * and this spares them the attempt, and the errors. It also keeps the page from leaving, which no policy can: many do if
 * they find themselves on the wrong host. A script that means to can get round it.
 */
const GUARD = `{
const top = new URL(document.currentScript.dataset.top, location.href).href;
const isOutside = (address) => { try { const { href } = new URL(address, location.href); return !href.startsWith(top) && !/^(data|blob|about):/.test(href); } catch { return true; } };
const fail = (target) => setTimeout(() => target.dispatchEvent(new Event("error")));
for (const [{ prototype }, name] of [[HTMLScriptElement, "src"], [HTMLImageElement, "src"], [HTMLIFrameElement, "src"], [HTMLLinkElement, "href"]]) {
const { get, set } = Object.getOwnPropertyDescriptor(prototype, name);
Object.defineProperty(prototype, name, { get, set(address) { if (isOutside(address)) fail(this); else set.call(this, address); } });
}
window.fetch = () => Promise.reject(new TypeError("This is an offline copy."));
XMLHttpRequest.prototype.send = function () { fail(this); };
navigator.sendBeacon = () => false;
window.navigation?.addEventListener("navigate", (event) => { if (!event.userInitiated && isOutside(event.destination.url)) event.preventDefault(); });
}`;

/** For the page at this path in the copy. */
export function guardScript(path: string): string {
  return `<script data-top="./${"../".repeat(path.split("/").length - 1)}">${GUARD}</script>`;
}
