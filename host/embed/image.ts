// A memory image: the memory's size in bytes, then runs of offset, length and bytes. What is left out is zero.
import type { CoreExports } from "../generated/boundary.ts";

const CHUNK_SIZE = 4096;
const WASM_PAGE_SIZE = 65536;

type Run = [start: number, end: number];

/** The parts of a running core's memory outside its large free blocks, which hold only stale bytes. */
export function usedRuns(core: CoreExports): Run[] {
  const runs: Run[] = [];
  let start = 0;
  for (let free = 0; (free = core.findFreeRange(free) >>> 0);) {
    const end = core.endOfFreeRange(free) >>> 0;
    if (end - free < CHUNK_SIZE) continue;
    runs.push([start, free]);
    start = end;
  }
  return [...runs, [start, core.memory.buffer.byteLength]];
}

/** The target must be fresh. */
export function copyMemory(target: WebAssembly.Memory, source: WebAssembly.Memory, runs: Run[]): void {
  target.grow((source.buffer.byteLength - target.buffer.byteLength) / WASM_PAGE_SIZE);
  const bytes = new Uint8Array(target.buffer);
  for (const [start, end] of runs) bytes.set(new Uint8Array(source.buffer, start, end - start), start);
}

function filledRuns(memory: WebAssembly.Memory): Run[] {
  const size = memory.buffer.byteLength;
  const runs: Run[] = [];
  for (let offset = 0; offset < size; offset += CHUNK_SIZE) {
    if (!new Int32Array(memory.buffer, offset, CHUNK_SIZE / 4).some(Boolean)) continue;
    const last = runs.at(-1);
    if (last?.[1] === offset) last[1] += CHUNK_SIZE;
    else runs.push([offset, offset + CHUNK_SIZE]);
  }
  return runs;
}

export function saveImage(memory: WebAssembly.Memory, runs = filledRuns(memory)): Uint8Array {
  const size = memory.buffer.byteLength;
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

/** The memory must be fresh. */
export function restoreImage(memory: WebAssembly.Memory, image: Image): void {
  memory.grow((memorySizeOf(image) - memory.buffer.byteLength) / WASM_PAGE_SIZE);
  const heading = new Uint8Array(8);
  const view = new DataView(heading.buffer);
  for (let position = 4; read(image, heading, position);) {
    const run = new Uint8Array(memory.buffer, view.getUint32(0, true), view.getUint32(4, true));
    position += 8 + read(image, run, position + 8);
  }
}
