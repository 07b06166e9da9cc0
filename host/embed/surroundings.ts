// What the library needs from the engine that it runs on. Each entry point of the package supplies it.
import type { MemoryFiles } from "../system/memory-files.ts";
import type { FileSystem } from "../system/platform.ts";
import type { Assets } from "./assets.ts";
import type { Limits, Mount, OutputCallback } from "./types.ts";

export interface Surroundings {
  /** The version and a hash of the core and its image. A snapshot fits only the build that made it. */
  build: string;
  /** It takes the options `wasmModule` and `preload`. */
  loadAssets(core: WebAssembly.Module | undefined, preload?: string[]): Assets | Promise<Assets>;
  /** The console. */
  stdout: OutputCallback;
  stderr: OutputCallback;
  /** Calls back once the event loop has had a turn. */
  nextTurn(callback: () => void): void;
  /** Blocks, for `time.sleep` in a synchronous call. It may end early. Without it such a call fails. */
  sleep?(milliseconds: number): void;
  /** Has another thread write zeros over blank memory, so that the system hands over its pages. It may do nothing. */
  touchMemory?: (ranges: Uint8Array[]) => Promise<void>;
  /** Whether interpreters usually last for one request. */
  areShortLived?: boolean;
  /** Laid over the library's defaults. */
  limits?: Limits;
  /** Where there are real files. */
  mountFolders?(files: MemoryFiles, mounts: Mount[]): FileSystem;
  readFile?(place: string | URL): Uint8Array;
}
