// A memory image: the memory's size in bytes, then runs of offset, length and bytes. What is left out is zero.
import type { CoreExports } from "../generated/boundary.ts";

const CHUNK_SIZE = 4096;
const WASM_PAGE_SIZE = 65536;

type Run = [start: number, end: number];

/** The parts of a running core's memory outside its large free ranges, which hold only stale bytes. */
export function usedRuns(core: CoreExports): Run[] {
  const runs: Run[] = [];
  let start = 0;
  for (let free = 0; (free = core.findFreeRange(free) >>> 0);) {
    const end = core.endOfFreeRange(free) >>> 0;
    if (end - free < CHUNK_SIZE) continue;
    runs.push([start, free]);
    start = end;
  }
  return [...runs, [start, core.claimedBytes() >>> 0]];
}

/** Even growing by nothing makes a new buffer, which brings the engine's next collection nearer. */
function growTo(memory: WebAssembly.Memory, size: number): void {
  if (size > memory.buffer.byteLength) memory.grow((size - memory.buffer.byteLength) / WASM_PAGE_SIZE);
}

/** The target must be fresh. */
export function copyMemory(target: WebAssembly.Memory, source: WebAssembly.Memory, runs: Run[]): void {
  growTo(target, runs.at(-1)![1]);
  const bytes = new Uint8Array(target.buffer);
  for (const [start, end] of runs) bytes.set(new Uint8Array(source.buffer, start, end - start), start);
}

function withoutZeros(memory: WebAssembly.Memory, given: Run[]): Run[] {
  const runs: Run[] = [];
  for (const [first, limit] of given) {
    for (let start = first, end; start < limit; start = end) {
      end = Math.min(start - (start % CHUNK_SIZE) + CHUNK_SIZE, limit);
      if (!new Int32Array(memory.buffer, start, (end - start) / 4).some(Boolean)) continue;
      const last = runs.at(-1);
      if (last?.[1] === start) last[1] = end;
      else runs.push([start, end]);
    }
  }
  return runs;
}

export function saveImage(memory: WebAssembly.Memory, used: Run[] = [[0, memory.buffer.byteLength]]): Uint8Array {
  const runs = withoutZeros(memory, used);
  const size = used.at(-1)![1];
  const image = new Uint8Array(runs.reduce((total, [start, end]) => total + 8 + end - start, 4));
  const view = new DataView(image.buffer);
  view.setUint32(0, size, true);
  let position = 4;
  for (const [start, end] of runs) {
    view.setUint32(position, start, true);
    view.setUint32(position + 4, end - start, true);
    image.set(new Uint8Array(memory.buffer, start, end - start), position + 8);
    position += 8 + end - start;
  }
  return image;
}

/** An image's bytes, or a function that fills `target` from a position in them and says how many there were. */
export type Image = Uint8Array | ((target: Uint8Array, position: number) => number);

function read(image: Image, target: Uint8Array, position: number): number {
  if (typeof image === "function") return image(target, position);
  const part = image.subarray(position, position + target.length);
  target.set(part);
  return part.length;
}

export function memorySizeOf(image: Image): number {
  const word = new Uint8Array(4);
  read(image, word, 0);
  return new DataView(word.buffer).getUint32(0, true);
}

interface Part {
  target: Uint8Array;
  position: number;
}

function partsOf(memory: WebAssembly.Memory, image: Image): Part[] {
  growTo(memory, memorySizeOf(image));
  const heading = new Uint8Array(8);
  const view = new DataView(heading.buffer);
  const parts: Part[] = [];
  for (let position = 4; read(image, heading, position); position += 8 + view.getUint32(4, true)) {
    const target = new Uint8Array(memory.buffer, view.getUint32(0, true), view.getUint32(4, true));
    parts.push({ target, position: position + 8 });
  }
  return parts;
}

function fill(parts: Part[], image: Image): void {
  for (const { target, position } of parts) read(image, target, position);
}

/** The memory must be fresh. */
export function restoreImage(memory: WebAssembly.Memory, image: Image): void {
  fill(partsOf(memory, image), image);
}

/** Most of the time goes into getting new pages from the system, so another thread gets those of the second half. */
export async function restoreImageWithHelp(
  memory: WebAssembly.Memory,
  image: Uint8Array,
  touch: (ranges: Uint8Array[]) => Promise<void>,
): Promise<void> {
  const parts = partsOf(memory, image);
  const middle = parts.findLastIndex(({ position }) => position <= image.length / 2);
  const { target, position } = parts[middle];
  const cut = Math.floor(image.length / 2 - position);
  const first = [...parts.slice(0, middle), { target: target.subarray(0, cut), position }];
  const second = [{ target: target.subarray(cut), position: position + cut }, ...parts.slice(middle + 1)];
  const touched = touch(second.map((part) => part.target));
  fill(first, image);
  await touched;
  fill(second, image);
}
