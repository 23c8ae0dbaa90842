import type { Settings } from "../../../model/settings.js";
import type { Digest, Medium } from "../../../report/digest/layout.js";

export type WebhookFormat = NonNullable<Settings["webhookFormat"]>;

export interface Message {
  body: string;
  headers: Record<string, string>;
  /** Parameters to add to the URL. */
  query?: Record<string, string>;
}

/** A chat service: how text is made inert there, how much fits one message, and what that looks like. */
interface Service extends Medium {
  message(digest: Digest): Message;
}

export const JSON_HEADERS = { "content-type": "application/json" };

/** Slack splits a longer text into several messages, Discord refuses it, and ntfy makes an attachment of it. */
const SLACK_CHARS = 4000;
const DISCORD_CHARS = 2000;
const NTFY_BYTES = 4096;
const DISCORD_SUPPRESS_EMBEDS = 1 << 2;

/**
 * Breaks up each @mention, since not every server that takes a service's format heeds the field that turns mentions
 * off.
 */
const unmentioned = (text: string): string => text.replace(/(?<![\p{L}\p{N}])@(?=[\p{L}\p{N}!&])/gu, "@\u200b");
/** Every mention and every link with a label starts with `<`. */
const forSlack = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

export const SERVICES: Record<Exclude<WebhookFormat, "json">, Service> = {
  slack: {
    fits: (message) => message.length <= SLACK_CHARS,
    text: (line) => forSlack(unmentioned(line)),
    link: forSlack,
    message: ({ text }) => ({
      headers: JSON_HEADERS,
      body: JSON.stringify({ text, mrkdwn: false, link_names: false, unfurl_links: false, unfurl_media: false }),
    }),
  },

  discord: {
    fits: (message) => message.length <= DISCORD_CHARS,
    // Markdown cannot be switched off. A colon with no space after it would start a link or an emoji.
    text: (line) =>
      unmentioned(line).replace(/[\\*_~`|[\]<]|(?<!\d):(?=\S)|:(?=[^\s\d])|(?<=^\s*)[-#>]|(?<=^\s*\d+)\./g, "\\$&"),
    link: (url) => `<${url.replace(/[<>`\s]/g, encodeURIComponent)}>`,
    message: ({ text }) => ({
      headers: JSON_HEADERS,
      // Without it, a message that was not saved is no error.
      query: { wait: "true" },
      body: JSON.stringify({ content: text, allowed_mentions: { parse: [] }, flags: DISCORD_SUPPRESS_EMBEDS }),
    }),
  },

  ntfy: {
    fits: (message) => Buffer.byteLength(message) < NTFY_BYTES,
    text: (line) => line,
    link: (url) => url,
    message: ({ summary, text }) => ({
      headers: { "content-type": "text/plain; charset=utf-8", title: headerText(summary) },
      body: text.slice(text.indexOf("\n")).trimStart(),
    }),
  },
};

/** As in RFC 2047, unless it is plain ASCII. */
function headerText(text: string): string {
  return /[^ -~]|=\?/.test(text) ? `=?UTF-8?B?${Buffer.from(text).toString("base64")}?=` : text;
}

/** The format that a webhook's address shows it to take. */
export function formatOf({ hostname, pathname }: URL): WebhookFormat {
  if (/^hooks\.slack(?:-gov)?\.com$/.test(hostname)) return "slack";
  // Discord takes Slack's format at this path.
  if (/(?:^|\.)discord(?:app)?\.com$/.test(hostname)) return pathname.endsWith("/slack") ? "slack" : "discord";
  return hostname.startsWith("ntfy.") ? "ntfy" : "json";
}
