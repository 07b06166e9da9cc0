import type { FileSet } from "../system/archive.ts";
import type { CompiledModules } from "./compiled-modules.ts";

export interface BuiltinPieces {
  compiler: typeof import("./compiler.ts");
  zlib: typeof import("./zlib/piece.ts");
  unicode: typeof import("./unicode-database.ts");
}

/** What the builtins need of the build. `Pieces` are bundled apart, and loaded when first needed. */
export interface BuiltinAssets<Pieces = BuiltinPieces> {
  /** The library's marshalled code, by file name. */
  code: FileSet;
  sources: FileSet;
  /** Marshalled code for source that the library writes as it is imported, such as the methods of its dataclasses. */
  generated?: FileSet;
  compiledModules?: CompiledModules;
  piece<Name extends keyof Pieces>(name: Name): Pieces[Name];
  /** Where the library is not all here. For a file of `code`, or for what source imports: null, or a ticket to wait for. */
  download?(subject: string, isSource: boolean): number | null;
}
