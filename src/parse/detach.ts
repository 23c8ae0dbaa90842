/** A copy of `text`. In V8 a substring keeps alive the whole document that it was cut from, and the copy does not. */
export function detach(text: string): string {
  return Buffer.from(text).toString();
}
