/** Soft hyphens, joiners, marks of direction and the like. */
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
const SPACES = /(?<=\S)\p{Zs}{2,}|(?! )\p{Zs}/gu;

/** A line less what no reader can see: invisible characters, the kind of a space, and how an accent is encoded. */
export function visibleOf(line: string): string {
  if (!/[^\t-~]/.test(line)) return line;
  const rest = line.replace(INVISIBLE, "").normalize();
  const spaced = rest.replace(SPACES, " ").trimEnd();
  return /^\s/.test(line) ? spaced : spaced.trimStart();
}

/** The same, less what is only typesetting: the shape of quotes and hyphens, and a space beside a comma or a bracket. */
export function plainOf(line: string): string {
  return visibleOf(line)
    .replace(/[‘’‚‛ʼ]/g, "'")
    .replace(/[“”„‟]/g, '"')
    .replace(/[\u2010\u2011]/g, "-")
    .replaceAll("…", "...")
    .replace(/(?<=\S) (?=[,.:;!?)\]](?:\D|$))|(?<=\D[,:;)]|[([]) /g, "");
}
