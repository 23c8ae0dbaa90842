// Addresses that cannot be what their author meant, whatever a browser makes of them.

const SCHEME = /^([a-z][a-z\d+.-]*):/i;
/** The letters of https in another order or number, or http with one letter more or other. */
const LIKE_HTTP = /^(?:[hpst]{3,7}|.https?|https?.|.ttps?|h.tps?|ht.ps?|htt.s?)$/;
const LIKE_MAILTO = /^(?:mail|mailo|maito|malto|milto|mialto|mailt|mailot|mailtoo|mail-to|emailto)$/;
const REAL = new Set(["ssh", "shttp", "httpu"]);
const NO_COLON = /^https?;?\/\//i;
const TWO_SLASHES = /^https?:\/\/(?![/\\])/i;
const TWICE = /^https?:\/\/https?:?\/\//i;
const HOST_AND_PORT = /^(?:localhost|[a-z\d-]+(?:\.[a-z\d-]+)+):\d{2,5}(?:$|[/?#])/i;
/** `file://server/` is left out, since an intranet may mean it. */
const ON_A_DISK = /^(?:[a-z]:[/\\]|file:(?:\/\/localhost|\/\/)?\/(?!\/))/i;

/** What is wrong with an address as it is written; null if nothing is. `isResolved` says that it gave an http(s) URL. */
export function flawIn(written: string, isResolved: boolean): string | null {
  if (isResolved && !written.includes(":") && !written.includes("//")) return null;
  const address = written.replace(/[\t\n\r]/g, "").trim();
  const scheme = SCHEME.exec(address)?.[1]?.toLowerCase();
  if (scheme === undefined) {
    if (NO_COLON.test(address)) return "the scheme lacks its colon";
    // Against a base such as about:blank, a good relative address gives no URL either.
    return isResolved || URL.canParse(address, "https://host/") ? null : "it is no valid URL";
  }
  if (scheme === "http" || scheme === "https") {
    if (!TWO_SLASHES.test(address)) return `${scheme}: must be followed by two slashes`;
    if (TWICE.test(address)) return "it has its scheme twice";
    return isResolved || URL.canParse(address) ? null : "it is no valid URL";
  }
  if (HOST_AND_PORT.test(address)) return "it lacks http:// or https://";
  if (ON_A_DISK.test(address)) return "it is a path on someone's disk";
  const isTypo = (LIKE_HTTP.test(scheme) && !REAL.has(scheme)) || LIKE_MAILTO.test(scheme);
  return isTypo ? `the scheme ${scheme}: is misspelled` : null;
}
