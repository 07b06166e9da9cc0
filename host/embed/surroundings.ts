// What the library needs from the engine that it runs on. Each entry point of the package supplies it.
import type { MemoryFiles } from "../system/memory-files.ts";
import type { FileSystem } from "../system/platform.ts";
import type { Assets } from "./assets.ts";
import type { Mount, OutputCallback } from "./types.ts";

export interface Surroundings {
  /** The version and a hash of the core and its image. A snapshot fits only the build that made it. */
  build: string;
  /** `core` is the option `wasmModule`. */
  loadAssets(core: WebAssembly.Module | undefined): Assets | Promise<Assets>;
  /** The console. */
  stdout: OutputCallback;
  stderr: OutputCallback;
  /** Calls back once the event loop has had a turn. */
  nextTurn(callback: () => void): void;
  /** Blocks, for `time.sleep` in a synchronous call. It may end early. */
  sleep(milliseconds: number): void;
  /** Where there are real files. */
  mountFolders?(files: MemoryFiles, mounts: Mount[]): FileSystem;
  readFile?(place: string | URL): Uint8Array;
}
