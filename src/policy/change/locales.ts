/** The languages whose words for dates and ages are known. The words themselves come from `Intl`. */
export const LOCALES = (
  "en de fr es pt it nl sv da nb fi is pl cs sk sl hr sr bg ru uk ro hu et lv lt el tr ca eu ga cy " +
  "ar he fa hi bn ta ur th vi id ms fil sw ja ko zh zh-Hant"
).split(" ");

/** Stands for what has been taken out of a line as noise. */
export const MASK = "\u2423";

/** With the digits of any script as ours. Each script has its ten in a row, from a code that ends in 0 or 6. */
export function withPlainDigits(text: string): string {
  return text.replace(/[\u0660-\u0669\u06f0-\u06f9\u0966-\u096f\u09e6-\u09ef\u0e50-\u0e59\uff10-\uff19]/g, (digit) => {
    const code = digit.charCodeAt(0);
    return String((code - (code >= 0x966 && code <= 0x9ef ? 6 : 0)) % 16);
  });
}
