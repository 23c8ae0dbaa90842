import type { Headers } from "../../model/page.js";
import { headerValue } from "../../parse/http/headers.js";

/** The status with which some networks turn bots away. */
const NO_BOTS = 999;

/** A header that a vendor sends with a challenge alone. */
const BY_HEADER: [vendor: string, name: string, value: RegExp][] = [
  ["Cloudflare", "cf-mitigated", /challenge/i],
  ["AWS WAF", "x-amzn-waf-action", /challenge|captcha|block/i],
  ["Vercel", "x-vercel-mitigated", /challenge|deny/i],
  ["SiteGround", "sg-captcha", /challenge/i],
  ["Sucuri", "x-sucuri-block", /./],
];

/** A header that a vendor may send with any page, and that makes a refusal its own. */
const BY_REFUSAL: typeof BY_HEADER = [
  ["DataDome", "x-datadome", /./],
  ["DataDome", "x-dd-b", /./],
  ["Kasada", "x-kpsdk-ct", /./],
  ["Akamai", "server", /^AkamaiGHost/i],
];

/**
 * Markup of the vendors' own pages. Sites that they guard load some of the same scripts on every page, so it counts only
 * where there is next to no text. No captcha widget is among it, since real pages have those.
 */
const BY_MARKUP: [vendor: string, markup: RegExp][] = [
  ["Cloudflare", /_cf_chl_opt|cf-browser-verification|id=["']cf-error-details[^]{0,4000}(?:been blocked|Error 10\d\d)/],
  ["DataDome", /captcha-delivery\.com\/(?:captcha|interstitial|[ci]\.js)/],
  ["HUMAN", /id=["']px-captcha|_pxCaptchaSrc|captcha\.px-cdn\.net/],
  [
    "Imperva",
    /Incapsula incident ID|<iframe[^>]{0,200}_Incapsula_Resource|_Incapsula_Resource[^>]{0,200}>\s{0,20}<\/script>\s{0,20}<body>\s{0,20}<\/body>/,
  ],
  ["AWS WAF", /window\.gokuProps|AwsWafIntegration\.(?:checkForceRefresh|saveReferrer)/],
  ["Akamai", /[?&]bm-verify=|id=["']sec-if-cpt-container|errors(?:\.|&#46;)edgesuite/],
  ["Anubis", /id=["']anubis_challenge/],
  ["Sucuri", /sucuri_cloudproxy_js/],
  ["SiteGround", /\/\.well-known\/sgcaptcha/],
  ["DDoS-Guard", /\/\.well-known\/ddos-guard\/js-challenge|<title>DDoS-Guard</i],
  ["Fastly", /\/_fs-ch-\w+\/[^]{0,2000}Client Challenge/],
  ["Amazon", /\/errors\/validateCaptcha/],
];

/** Whose bot wall an answer is by its status and headers; null if they do not show one. */
export function vendorInHeaders(status: number, headers: Headers): string | null {
  const has = ([, name, value]: (typeof BY_HEADER)[number]): boolean =>
    name in headers && value.test(headerValue(headers, name) ?? "");
  const isRefusal = status === 403 || (status === 429 && "x-kpsdk-ct" in headers);
  const [vendor] = BY_HEADER.find(has) ?? (isRefusal ? BY_REFUSAL.find(has) : undefined) ?? [];
  return vendor ?? (status === NO_BOTS ? `status ${NO_BOTS}` : null);
}

export function vendorInMarkup(html: string): string | null {
  return BY_MARKUP.find(([, markup]) => markup.test(html))?.[0] ?? null;
}
