import { hash } from "node:crypto";
import { unescape } from "node:querystring";
import { splitUrl } from "../../parse/url.js";

/** A name that is the same on every disk. Any other gets a `~` and a hash, so no two URLs share a file. */
const PLAIN = /^[a-z\d_](?:[a-z\d._-]{0,78}[a-z\d_-])?$/;
const DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i;
/** Beyond this, the rest of a path goes into the file's name. */
const LONGEST_FOLDER = 140;

function nameFor(text: string, isTaken: boolean): string {
  if (PLAIN.test(text) && !DEVICE.test(text) && !isTaken) return text;
  const legible = unescape(text.replace(/#!?/, "-route"))
    .normalize("NFC")
    .replace(/[^\p{L}\p{N}_-]+/gu, "-")
    .replace(/^-|-$/g, "");
  return `${Array.from(legible).slice(0, 40).join("")}~${hash("sha256", text).slice(0, 12)}`;
}

/** Where a page goes in a mirror, with `/` between the parts. It depends on the URL alone, and so never changes. */
export function mirrorPath(url: string): string {
  const { origin, host, target } = splitUrl(url);
  const port = origin.slice(origin.indexOf("//") + 3 + host.length);
  const scheme = url.startsWith("https:") ? "" : "http";
  const parts = [nameFor(host, host.endsWith(".md")) + (scheme || port ? `+${scheme}${port}` : "")];
  const queryAt = target.includes("?") ? target.indexOf("?") : target.length;
  const segments = target.slice(1, queryAt).split("/");
  for (let length = 0; segments.length > 1 && length < LONGEST_FOLDER; ) {
    const segment = segments.shift() ?? "";
    parts.push(nameFor(segment, segment.endsWith(".md")));
    length += Buffer.byteLength(parts.at(-1) ?? "") + 1;
  }
  const rest = segments.join("/") + target.slice(queryAt);
  return [...parts, `${rest === "" ? "index" : nameFor(rest, rest === "index")}.md`].join("/");
}
