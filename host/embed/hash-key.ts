const KEY_SIZE = 16;

/** The key for hashing strings. A seed gives the key that CPython derives from the same PYTHONHASHSEED. */
export function hashKeyFor(seed?: number): Uint8Array {
  // The engine seeds Math.random from the system, and Python never sees it. Loading `crypto` would take milliseconds.
  if (seed === undefined) return new Uint8Array(KEY_SIZE).map(() => Math.random() * 256);
  let state = seed;
  return new Uint8Array(KEY_SIZE).map(() => seed && (state = (Math.imul(state, 214013) + 2531011) | 0) >> 16);
}
