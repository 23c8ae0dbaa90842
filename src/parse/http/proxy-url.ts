/** A proxy's address as it is typed, or the end of a sentence that says what is wrong with it. */
export function parseProxyUrl(text: string): URL | { problem: string } {
  const full = text.includes("://") ? text.trim() : `http://${text.trim()}`;
  if (/^socks\w*:/i.test(full)) {
    return { problem: "names a SOCKS proxy, which is not supported; use an http:// or https:// proxy" };
  }
  const url = URL.parse(full);
  // An "@" after the host means that a "/", "?" or "#" in the password ended the host early.
  if (url && /^https?:$/.test(url.protocol) && !(url.pathname + url.search + url.hash).includes("@")) return url;
  return {
    problem:
      "is not a proxy URL; write http://HOST:PORT or http://USER:PASSWORD@HOST:PORT, percent-encoding the password",
  };
}
