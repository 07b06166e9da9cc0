import type { CompiledModules } from "../builtins/compiled-modules.ts";
import type { Archive } from "../system/archive.ts";
import type { Image } from "./image.ts";

/** The parts of the host that are bundled apart, and loaded when first needed. tools/build.ts lists their files. */
export interface Pieces {
  bzip2: typeof import("../builtins/bzip2/streams.ts");
  compiler: typeof import("../builtins/compiler.ts");
  zlib: typeof import("../builtins/zlib.ts");
  jit: typeof import("../jit/jit.ts");
  packages: typeof import("../packages/gather.ts");
  unicode: typeof import("../builtins/unicode-database.ts");
}

/** What the build makes. Interpreters can share it. */
export interface Assets {
  core: WebAssembly.Module;
  image: Image;
  /** The library's marshalled code, by file name. */
  code: Archive;
  sources: Archive;
  /** Marshalled code for source that the library writes as it is imported, such as the methods of its dataclasses. */
  generated?: Archive;
  compiledModules?: CompiledModules;
  piece<Name extends keyof Pieces>(name: Name): Pieces[Name];
}
