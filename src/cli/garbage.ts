const MEGABYTE = 1024 * 1024;
/** Garbage is collected before the heap passes this size, unless what is in use needs more. Bodies count towards it. */
const CEILING_BYTES = 84 * MEGABYTE;
/** A heap of this size may be growing towards a limit that V8 set while the heap was small. */
const OVERSHOOT_BYTES = 1.5 * CEILING_BYTES;
/** By how much the heap may grow between two collections. V8 by itself allows the most. */
const GROWTH_PERCENT = { least: 30, most: 300, step: 10 };
/** A limit counts only from the next collection on, so it must be set soon. */
const CHECK_EVERY_MS = 100;
/** What is left of a peak after each check. A heap that has just been large is likely to be so again. */
const PEAK_KEPT = 0.995;
/** Late enough for Node's own modules to have loaded, and before the first requests have misled V8. */
const PRETENURING_OFF_AFTER_MS = 200;

/** Fits V8's garbage collector to a crawl. Only the command does so: the library leaves V8 to the program that uses it. */
export function tuneGarbageCollector(): void {
  limitHeapGrowth();
  // When many requests are in flight at a collection, V8 concludes that such objects live long. From then on it makes
  // them in the old generation, where the dead ones keep their young parts alive.
  setTimeout(() => setFlag("--no-allocation-site-pretenuring"), PRETENURING_OFF_AFTER_MS).unref();
}

/** Has garbage collected the sooner, the larger the heap has lately been. */
function limitHeapGrowth(): void {
  const { least, most, step } = GROWTH_PERCENT;
  let current = most;
  let mayHaveLooseLimit = true;
  let peakBytes = 0;
  setInterval(() => {
    const { heapUsed } = process.memoryUsage();
    peakBytes = Math.max(peakBytes * PEAK_KEPT, heapUsed);
    const room = 100 * (CEILING_BYTES / peakBytes - 1);
    const percent = Math.max(least, Math.min(most, Math.floor(room / step) * step));
    if (percent !== current) setFlag(`--heap-growing-percent=${percent}`);
    current = percent;
    if (percent > least) mayHaveLooseLimit = true;
    else if (mayHaveLooseLimit && heapUsed > OVERSHOOT_BYTES) {
      collectGarbage();
      mayHaveLooseLimit = false;
    }
  }, CHECK_EVERY_MS).unref();
}

function collectGarbage(): void {
  setFlag("--expose-gc");
  process.getBuiltinModule("node:vm").runInNewContext("gc()");
}

/** Any flag voids the bytecode of Node's own modules, so none is set at the start or without need. */
function setFlag(flag: string): void {
  process.getBuiltinModule("node:v8").setFlagsFromString(flag);
}
