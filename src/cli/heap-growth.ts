const MEGABYTE = 1024 * 1024;
/** Garbage is collected before the heap passes this size, unless what is in use needs more. Bodies count towards it. */
const CEILING_BYTES = 128 * MEGABYTE;
/** By how much the heap may grow between two collections. V8 by itself allows the most. */
const GROWTH_PERCENT = { least: 30, most: 300, step: 10 };
/** A limit counts only from the next collection on, so it must be set soon. */
const CHECK_EVERY_MS = 100;
/** What is left of a peak after each check. A heap that has just been large is likely to be so again. */
const PEAK_KEPT = 0.995;

/** Has garbage collected the sooner, the larger the heap has lately been. */
export function limitHeapGrowth(): void {
  const { least, most, step } = GROWTH_PERCENT;
  let current = most;
  let peakBytes = 0;
  setInterval(() => {
    peakBytes = Math.max(peakBytes * PEAK_KEPT, process.memoryUsage().heapUsed);
    const room = 100 * (CEILING_BYTES / peakBytes - 1);
    const percent = Math.max(least, Math.min(most, Math.floor(room / step) * step));
    // Any flag voids the bytecode of Node's own modules, so none is set without need.
    if (percent === current) return;
    current = percent;
    process.getBuiltinModule("node:v8").setFlagsFromString(`--heap-growing-percent=${percent}`);
  }, CHECK_EVERY_MS).unref();
}
