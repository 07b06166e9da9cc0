// Boots the core once, at build time, and saves its memory.
import { nodePlatform } from "../host/cli/platform.ts";
import { saveImage } from "../host/embed/image.ts";
import { Runtime } from "../host/embed/runtime.ts";
import { loadLibrary } from "../host/node.ts";
import type { Core } from "./core/compile.ts";
import { rewriteSections, Section } from "./core/wasm-code.ts";

/** `directory` has the rest of the build. */
export function bootImage({ wasm, staticData }: Core, directory: string): Uint8Array {
  const assets = { ...loadLibrary(directory), core: new WebAssembly.Module(wasm as BufferSource), image: staticData };
  const runtime = new Runtime(assets, { ...nodePlatform(), environment: {} });
  runtime.bytes(0, staticData.length).set(staticData);
  const outcome = runtime.conclude(runtime.core.boot());
  if (outcome.state === "raised") throw new Error(`the runtime does not boot:\n${outcome.text}`);
  runtime.core.prepareImage();
  return saveImage(runtime.core.memory);
}

/** The module without its data, all of which is in the image. */
export function withoutData(wasm: Uint8Array): Uint8Array {
  return rewriteSections(wasm, (id, contents) =>
    id === Section.Data || id === Section.DataCount ? undefined : contents,
  );
}
