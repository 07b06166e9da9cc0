// Reads the built files on Node, each when it is first needed.
import { openSync, readFileSync, readSync } from "node:fs";
import { join } from "node:path";
import type { Assets, Pieces } from "../embed/assets.ts";
import type { Image } from "../embed/image.ts";
import { loadMachineCode, MACHINE_CODE_FILE, withBranchHints } from "./machine-code.ts";
import { runBundle } from "./scripts.ts";
import { Archive } from "../system/archive.ts";

function openArchive(path: string): Archive {
  let descriptor: number | undefined;
  return new Archive((offset, size) => {
    const bytes = new Uint8Array(size);
    readSync((descriptor ??= openSync(path, "r")), bytes, 0, size, offset);
    return bytes;
  });
}

/** The image goes straight from the file to an interpreter's memory. */
function openImage(path: string): Image {
  const descriptor = openSync(path, "r");
  return (target, position) => readSync(descriptor, target, 0, target.length, position);
}

export function loadLibrary(directory: string): Omit<Assets, "core" | "image"> {
  const pieces: Partial<Pieces> = {};
  return {
    code: openArchive(join(directory, "library.bin")),
    sources: openArchive(join(directory, "sources.bin")),
    piece: <Name extends keyof Pieces>(name: Name) =>
      (pieces[name] ??= runBundle<Pieces[Name]>(directory, name).exports) as Pieces[Name],
  };
}

export function loadCore(directory: string): WebAssembly.Module {
  const wasm = readFileSync(join(directory, "core.wasm"));
  return loadMachineCode(join(directory, MACHINE_CODE_FILE), wasm) ?? new WebAssembly.Module(wasm);
}

export function loadAssets(directory: string, core = loadCore(directory), imageName = "image.bin"): Assets {
  const generated = openArchive(join(directory, "generated.bin"));
  const compileWasm = (bytes: Uint8Array<ArrayBuffer>) => withBranchHints(() => new WebAssembly.Module(bytes));
  return {
    ...loadLibrary(directory),
    generated,
    core,
    compileWasm,
    image: openImage(join(directory, imageName)),
  };
}

/** The command makes only one interpreter, so its image has more modules. */
export const loadCommandAssets = (directory: string): Assets => loadAssets(directory, undefined, "command.bin");
