/** The address of a file that the build makes. This file is one folder below package.json in both src and dist. */
export function builtFile(name: string): URL {
  return new URL(`../dist/${name}`, import.meta.url);
}
