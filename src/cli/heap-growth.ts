const MEGABYTE = 1024 * 1024;
/** A process under this size is not worth the extra collections. */
const MODEST_PROCESS_MB = 210;
const HEAP_MB = { small: 60, large: 76 };
/** 0 stands for V8's own rule, which lets the heap grow fourfold between collections. */
const GROWTH_PERCENT = { free: 0, tight: 30 };

/**
 * Has garbage collected sooner while it is what makes the process large. A small heap keeps its room: bodies count
 * against it too, so it would be collected after every few of them.
 */
export function limitHeapGrowth(): void {
  // Any flag voids the bytecode of Node's own modules, so none is set before it is needed.
  let percent = GROWTH_PERCENT.free;
  setInterval(() => {
    const { rss, heapTotal } = process.memoryUsage();
    const least = percent === GROWTH_PERCENT.tight ? HEAP_MB.small : HEAP_MB.large;
    const isTight = rss > MODEST_PROCESS_MB * MEGABYTE && heapTotal > least * MEGABYTE;
    const wanted = isTight ? GROWTH_PERCENT.tight : GROWTH_PERCENT.free;
    if (wanted !== percent) process.getBuiltinModule("node:v8").setFlagsFromString(`--heap-growing-percent=${wanted}`);
    percent = wanted;
  }, 500).unref();
}
