/** Takes the password out of each PostgreSQL URL in a text, even one that is not well formed. */
export function withoutPasswords(text: string): string {
  return text
    .replace(/(postgres(?:ql)?:\/+[^\s:/]*):\S*@/gi, "$1@")
    .replace(/(postgres(?:ql)?:\S*?[?&])password=[^&\s]*&?/gi, "$1")
    .replace(/(postgres(?:ql)?:\S*)[?&](?=\s|$)/gi, "$1");
}
