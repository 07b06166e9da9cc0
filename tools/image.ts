// Boots the core once, at build time, and saves its memory.
import { Core as RunningCore } from "../host/embed/core.ts";
import { saveImage } from "../host/embed/image.ts";
import type { Core } from "./core/compile.ts";

const DATA_SECTIONS = [11, 12];

export function bootImage({ wasm, staticData }: Core): Uint8Array {
  const core = new RunningCore(new WebAssembly.Module(wasm as BufferSource), (_, bytes) => process.stderr.write(bytes));
  core.bytes.set(staticData);
  core.exports.boot();
  return saveImage(core.exports.memory);
}

/** The module without its data, all of which is in the image. */
export function withoutData(wasm: Uint8Array): Uint8Array {
  const kept = [wasm.subarray(0, 8)];
  for (let start = 8, end = start; start < wasm.length; start = end) {
    let size = 0;
    end = start + 1;
    for (let shift = 0; ; shift += 7) {
      size |= (wasm[end] & 0x7f) << shift;
      if (wasm[end++] < 0x80) break;
    }
    end += size;
    if (!DATA_SECTIONS.includes(wasm[start])) kept.push(wasm.subarray(start, end));
  }
  return Buffer.concat(kept);
}
