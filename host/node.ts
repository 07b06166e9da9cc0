// Reads the built files on Node, each when it is first needed.
import { openSync, readFileSync, readSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Script } from "node:vm";
import type { Assets, Pieces } from "./embed/assets.ts";
import { Archive } from "./system/archive.ts";

interface Builtins {
  "node:crypto": typeof import("node:crypto");
  "node:os": typeof import("node:os");
  "node:tty": typeof import("node:tty");
}

/** For the modules of Node that take milliseconds to load, and that most runs do without. */
export function loadBuiltin<Name extends keyof Builtins>(name: Name): Builtins[Name] {
  return createRequire(process.execPath)(name) as Builtins[Name];
}

function openArchive(path: string): Archive {
  let descriptor: number | undefined;
  return new Archive((offset, size) => {
    const bytes = new Uint8Array(size);
    readSync((descriptor ??= openSync(path, "r")), bytes, 0, size, offset);
    return bytes;
  });
}

/** The engine ignores a cache from another version of itself. */
export function runPiece<Name extends keyof Pieces>(directory: string, name: Name, cachedData?: Uint8Array) {
  const filename = join(directory, `${name}.js`);
  const script = new Script(`(function (module) {${readFileSync(filename, "utf8")}\n})`, { filename, cachedData });
  const module = { exports: {} as Pieces[Name] };
  (script.runInThisContext() as (module: unknown) => void)(module);
  return { script, piece: module.exports };
}

export function loadLibrary(directory: string): Omit<Assets, "core" | "image"> {
  const pieces: Partial<Pieces> = {};
  const cacheOf = (name: keyof Pieces) =>
    name === "compiler" ? readFileSync(join(directory, "compiler.cache")) : undefined;
  return {
    code: openArchive(join(directory, "library.bin")),
    sources: openArchive(join(directory, "sources.bin")),
    piece: <Name extends keyof Pieces>(name: Name) =>
      (pieces[name] ??= runPiece(directory, name, cacheOf(name)).piece) as Pieces[Name],
  };
}

export function loadAssets(directory: string): Assets {
  const read = (name: string): Uint8Array<ArrayBuffer> => readFileSync(join(directory, name));
  return { ...loadLibrary(directory), core: new WebAssembly.Module(read("core.wasm")), image: read("image.bin") };
}
