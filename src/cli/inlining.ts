let isOff = false;

/**
 * For a command that ends with a job that judges many pages on every core. Each thread would have V8 inline the recursive
 * walks of a tree, which costs a tenth more CPU time than it gains. The flag holds for the whole process, so the library
 * leaves it alone.
 */
export function turnOffInlining(): void {
  if (!isOff) process.getBuiltinModule("node:v8").setFlagsFromString("--no-turbo-inlining");
  isOff = true;
}
