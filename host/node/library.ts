// The library on Node. It is a bundle of its own, so that the engine need not compile it each time.
import { openSync, readFileSync, readv } from "node:fs";
import type { Assets } from "../embed/assets.ts";
import { libraryFor } from "../embed/library.ts";
import { loadAssets, loadCore } from "./assets.ts";
import { mountFolders } from "./mounts.ts";

declare const BUILD: string;

let zeros: number | undefined;

/** Where there is no such device, the pages come when they are first written. */
function touchMemory(ranges: Uint8Array[]): Promise<void> {
  const reading = new Promise<void>((done) => readv((zeros ??= openSync("/dev/zero", "r")), ranges, () => done()));
  return reading.catch(() => {});
}

export function load(directory: string): ReturnType<typeof libraryFor> {
  let assets: Assets | undefined;
  let ownCore: WebAssembly.Module | undefined;
  return libraryFor({
    build: BUILD,
    loadAssets: (given) => {
      const core = given ?? (ownCore ??= loadCore(directory));
      return { ...(assets ??= loadAssets(directory, core)), core };
    },
    stdout: (text) => process.stdout.write(text),
    stderr: (text) => process.stderr.write(text),
    nextTurn: (callback) => void setImmediate(callback),
    sleep: (milliseconds) => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds),
    touchMemory,
    mountFolders,
    readFile: (place) => readFileSync(place),
  });
}
