/** Takes the password out of each PostgreSQL URL in a text, even one that is not well formed. */
export function withoutPasswords(text: string): string {
  return text
    .replace(/(postgres(?:ql)?:\/+[^\s:/]*):\S*@/gi, "$1@")
    .replace(/(postgres(?:ql)?:\S*?[?&])password=[^&\s]*&?/gi, "$1")
    .replace(/(postgres(?:ql)?:\S*)[?&](?=\s|$)/gi, "$1");
}

/** Whether some web address in this text has `user:password@` in it. */
export function holdsPassword(text: string): boolean {
  return text.includes("@") && /(?:^|https?:\/\/)[^\s/@:]{0,200}:(?!\/\/)[^\s/@]{1,200}@/im.test(text);
}
