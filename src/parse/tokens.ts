/** Whether a run of eight or more characters, of any alphabet, was drawn by lot and is no word, name or figure. */
export function isRandom(run: string): boolean {
  if (!/\p{L}/u.test(run)) return /^\d{16,}$/.test(run);
  // An ISO date and its hour, up to the colon.
  if (/^\d{4}-\d\d-\d\dT\d\d$/.test(run)) return false;
  if (/^[a-f\d-]+$/i.test(run) && /\d/.test(run)) return true;
  // Letters and digits, or cases, alternate as no word's do.
  const turns = run.match(/\p{L}(?=\d)|\d(?=\p{L})|\p{Ll}(?=\p{Lu})/gu)?.length ?? 0;
  if (turns >= (run.length < 16 ? 2 : 3)) return true;
  if (run.length < 16 || /[/_-]/.test(run)) return false;
  const bare = run.normalize("NFD");
  const [letters, vowels] = [/[a-zа-яα-ω]/giu, /[aeiouyаеиоуыэюяαεηιουω]/giu].map(
    (kind) => bare.match(kind)?.length ?? 0,
  );
  return turns > 0 || run.length >= 28 || (vowels ?? 0) < 0.27 * (letters ?? 0);
}
