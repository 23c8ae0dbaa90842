import { PRICE } from "../model/cues.js";

/** The ways of writing a price that the model, which has learned from English pages, does not know. */
const OTHER_PRICE = /\d\s?(?:[円元원]|(?:Kč|Ft|lei|руб|грн|TL)(?!\p{L}))|\b(?:CHF|EUR|USD|GBP|Rs\.?|kr\.?)\s?\d/u;
const MOST_LETTERS = 12;

export function hasPrice(text: string): boolean {
  return PRICE.test(text) || OTHER_PRICE.test(text);
}

/** A price with a word or two at most, such as "From £19 a night", and no sentence that names one. */
export function isPrice(text: string): boolean {
  return text.length < 50 && hasPrice(text) && text.replace(/\P{L}/gu, "").length <= MOST_LETTERS;
}
