import type { BuiltinAssets, BuiltinPieces } from "../builtins/assets.ts";
import type { LinkedModule } from "../jit/install.ts";
import type { Waiting } from "../system/tickets.ts";
import type { Image } from "./image.ts";

/** The parts of the host that are bundled apart, and loaded when first needed. tools/build.ts lists their files. */
export interface Pieces extends BuiltinPieces {
  jit: typeof import("../jit/jit.ts");
  packages: typeof import("../packages/gather.ts");
}

/** What the build makes. Interpreters can share it. */
export interface Assets extends BuiltinAssets<Pieces> {
  core: WebAssembly.Module;
  image: Image;
  /** For the JIT, where the engine does better with more than `new WebAssembly.Module`. */
  compileWasm?: (bytes: Uint8Array<ArrayBuffer>) => WebAssembly.Module;
  /** Where `piece` has only those that have been downloaded. */
  downloadPiece?(name: keyof Pieces): Promise<unknown> | undefined;
  /** What takes the place of these parts in an interpreter that can wait. */
  waitingIn?(waits: Waiting): Pick<Assets, "download" | "sources">;
  /** For interpreters from an app's snapshot: the modules of the units in its memory, by their places in the table. */
  compiled?: [index: number, linked: LinkedModule][];
}
