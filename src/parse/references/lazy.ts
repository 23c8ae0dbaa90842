// Where scripts that load images lazily keep the address until they do.

/** These few overrule even a `src` that looks real. */
export const USUAL_SOURCES = ["data-src", "data-lazy-src", "data-original"];
export const OTHER_SOURCES =
  "nitro-lazy-src data-lazy data-lazyload data-original-src data-lzl-src data-delayed-url data-echo data-actualsrc data-img-url data-image data-url".split(
    " ",
  );
export const LAZY_SOURCE_SETS = ["data-srcset", "data-lazy-srcset", "nitro-lazy-srcset"];
/** Each holds an address, or the CSS of a `background-image`. */
export const LAZY_BACKGROUNDS = ["data-bg", "data-bg-image", "data-background", "data-background-image"];

const PLACEHOLDER =
  /(?:^|[/_.-])(?:blank|spacer|pixel|transparent|placeholder|loading|loader|lazy|lazyload|1x1|grey|empty)[\w-]{0,20}\.(?:gif|png|svg|jpe?g)(?:\?|$)/i;

/** Whether the value of such an attribute is an address at all. */
export function isAddress(value: string | undefined): value is string {
  return value !== undefined && /[./]/.test(value) && !/^\s*(?:data:|blob:|about:|[{[])/i.test(value);
}

/** Whether a `src` names a file, be it a placeholder. */
export function isGiven(source: string | undefined): source is string {
  return source !== undefined && source.trim() !== "" && !/^\s*(?:data|about):/i.test(source);
}

export function isPlaceholderName(source: string): boolean {
  return PLACEHOLDER.test(source);
}

/** Shopify's themes leave the width for a script to fill in. */
export function withWidth(address: string): string {
  return address.replace("{width}", "1024");
}
