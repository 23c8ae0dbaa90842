const MEGABYTE = 1024 * 1024;
/** A process under this size is not worth the extra collections. */
const MODEST_PROCESS_MB = 200;
const HEAP_MB = { small: 60, large: 76 };
/** By how much the heap may grow between two collections. V8's own choice is 300. */
const GROWTH_PERCENT = { loose: 180, tight: 30 };

/**
 * Has garbage collected sooner while it is what makes the process large. A small heap keeps its room: bodies count
 * against it too, so it would be collected after every few of them.
 */
export function limitHeapGrowth(): void {
  let isTight = false;
  // Any flag voids the bytecode of Node's own modules, so the first is set once they are loaded.
  setInterval(() => {
    const { rss, heapTotal } = process.memoryUsage();
    isTight = rss > MODEST_PROCESS_MB * MEGABYTE && heapTotal > (isTight ? HEAP_MB.small : HEAP_MB.large) * MEGABYTE;
    const percent = isTight ? GROWTH_PERCENT.tight : GROWTH_PERCENT.loose;
    process.getBuiltinModule("node:v8").setFlagsFromString(`--heap-growing-percent=${percent}`);
  }, 750).unref();
}
