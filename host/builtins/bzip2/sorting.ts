// The Burrows-Wheeler sort.

const PREFIX_SIZE = 4;
/** A key and a position share one float, so that the engine's own numeric sort orders them. */
const POSITIONS = 1 << 20;
const FEW = 24;

/** Told of the steps that the work is worth. It throws to stop the work. */
export type Count = (steps: number) => void;

function sortRange(entries: Float64Array, start: number, end: number): void {
  if (end - start > FEW) return void entries.subarray(start, end).sort();
  for (let index = start + 1; index < end; index++) {
    const entry = entries[index];
    let place = index;
    for (; place > start && entries[place - 1] > entry; place--) entries[place] = entries[place - 1];
    entries[place] = entry;
  }
}

/** Where each rotation of the block starts, in their order. Each round sorts the ties by a prefix twice as long. */
export function sortRotations(block: Uint8Array, count: Count): Int32Array {
  const { length } = block;
  const entries = new Float64Array(length);
  const order = new Int32Array(length);
  /** For each position, where the rotations that tie with its own begin in the order. */
  const ranks = new Int32Array(length);
  /** Pairs of start and end. */
  let ties: number[] = [];

  function split(start: number, end: number): void {
    sortRange(entries, start, end);
    count(2 * (end - start));
    for (let first = start, index = start; first < end; first = index) {
      const base = Math.floor(entries[first] / POSITIONS) * POSITIONS;
      for (; index < end && entries[index] - base < POSITIONS; index++) {
        order[index] = entries[index] - base;
        ranks[order[index]] = first;
      }
      if (index - first > 1) ties.push(first, index);
    }
  }

  // One pass of counting, by the first byte and for a long block the second too, leaves short ranges to sort.
  const shift = length > 1 << 13 ? 16 : 24;
  const ends = new Int32Array(1 << (32 - shift));
  for (let position = 1 - PREFIX_SIZE, prefix = 0; position < length; position++) {
    prefix = (prefix << 8) | block[(position + PREFIX_SIZE - 1) % length];
    if (position >= 0) ends[(ranks[position] = prefix) >>> shift]++;
  }
  for (let bucket = 0, end = 0; bucket < ends.length; bucket++) ends[bucket] = (end += ends[bucket]) - ends[bucket];
  for (let position = 0; position < length; position++) {
    entries[ends[ranks[position] >>> shift]++] = (ranks[position] >>> 0) * POSITIONS + position;
  }
  for (let bucket = 0, start = 0; bucket < ends.length; start = ends[bucket++]) {
    if (ends[bucket] > start) split(start, ends[bucket]);
  }
  for (let span = PREFIX_SIZE; span < length && ties.length; span *= 2) {
    const groups = ties;
    ties = [];
    for (let group = 0; group < groups.length; group += 2) {
      for (let index = groups[group]; index < groups[group + 1]; index++) {
        const later = order[index] + span;
        entries[index] = ranks[later < length ? later : later - length] * POSITIONS + order[index];
      }
      split(groups[group], groups[group + 1]);
    }
  }
  return order;
}
