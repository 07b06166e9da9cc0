import type { CompiledModules } from "../builtins/compiled-modules.ts";
import type { LinkedModule } from "../jit/install.ts";
import type { FileSet } from "../system/archive.ts";
import type { Waits } from "./host-calls.ts";
import type { Image } from "./image.ts";

/** The parts of the host that are bundled apart, and loaded when first needed. tools/build.ts lists their files. */
export interface Pieces {
  compiler: typeof import("../builtins/compiler.ts");
  zlib: typeof import("../builtins/zlib/piece.ts");
  jit: typeof import("../jit/jit.ts");
  packages: typeof import("../packages/gather.ts");
  unicode: typeof import("../builtins/unicode-database.ts");
}

/** What the build makes. Interpreters can share it. */
export interface Assets {
  core: WebAssembly.Module;
  image: Image;
  /** The library's marshalled code, by file name. */
  code: FileSet;
  sources: FileSet;
  /** Marshalled code for source that the library writes as it is imported, such as the methods of its dataclasses. */
  generated?: FileSet;
  compiledModules?: CompiledModules;
  /** For the JIT, where the engine does better with more than `new WebAssembly.Module`. */
  compileWasm?: (bytes: Uint8Array<ArrayBuffer>) => WebAssembly.Module;
  piece<Name extends keyof Pieces>(name: Name): Pieces[Name];
  /** Where `piece` has only those that have been downloaded. */
  downloadPiece?(name: keyof Pieces): Promise<unknown> | undefined;
  /** Where the library is not all here. For a file of `code`, or for what source imports: null, or a ticket to wait for. */
  download?(subject: string, isSource: boolean): number | null;
  /** What takes the place of these parts in an interpreter that can wait. */
  waitingIn?(waits: Waits): Pick<Assets, "download" | "sources">;
  /** For interpreters from an app's snapshot: the modules of the units in its memory, by their places in the table. */
  compiled?: [index: number, linked: LinkedModule][];
}
