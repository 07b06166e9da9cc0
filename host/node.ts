// Reads the built files on Node, each when it is first needed.
import { openSync, readFileSync, readSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import type { Assets, Pieces } from "./embed/assets.ts";
import { loadMachineCode, MACHINE_CODE_FILE } from "./machine-code.ts";
import { Archive } from "./system/archive.ts";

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
  const wasm = read("core.wasm");
  const core = loadMachineCode(join(directory, MACHINE_CODE_FILE), wasm) ?? new WebAssembly.Module(wasm);
  return { ...loadLibrary(directory), core, image: read("image.bin") };
}
