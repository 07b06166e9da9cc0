// The library's public types. docs/embedding.md is their reference.
/// <reference lib="esnext.disposable" preserve="true" />
import type { PackageProgress, PackageSource } from "../packages/types.ts";

/* eslint-disable @typescript-eslint/no-explicit-any -- only the user knows what a script takes and gives */

/** `Infinity` lifts a limit. */
export interface Limits {
  /** For each call. Sleeps and lock waits count; waits for the host's functions, stdin and downloads do not. */
  timeoutMs?: number;
  /** For each call. With a fixed `hashSeed`, a script stops at the same point on every run. */
  maxSteps?: number;
  /** The interpreter's heap, its files and the buffers that the host keeps for it. */
  maxMemoryBytes?: number;
  /** For each call: standard output and standard error together. */
  maxOutputBytes?: number;
  /** Without this the depth is 1,000, and the script may raise it. */
  maxRecursionDepth?: number;
}

/** Gets a line with its ending, or what there is of one when the script waits, pauses or ends. */
export type OutputCallback = (text: string) => unknown;
/** Gives a line, with or without its ending, or null at the end of the input. */
export type InputCallback = (prompt: string) => string | null | undefined | PromiseLike<string | null | undefined>;

export interface Streams {
  /** The default is the console. */
  stdout?: OutputCallback;
  stderr?: OutputCallback;
  /** All the input, or a source of lines. The default is empty. */
  stdin?: string | InputCallback | null;
}

export interface Mount {
  /** A folder or a file of this machine's. */
  host: string;
  /** The absolute path at which Python sees it. */
  guest: string;
  /** It is read-only without this. */
  writable?: boolean;
}

/** What a fork can have of its own. It inherits what is left out. */
export interface ForkOptions extends Streams {
  limits?: Limits;
  /** Modules that Python can import, each an object of functions and values. */
  modules?: Record<string, object>;
  /** Added to the in-memory file system, by path. */
  files?: Record<string, string | Uint8Array>;
  /** Node only. */
  mounts?: Mount[];
  /** The hosts that `urllib` may reach: `"example.com"`, `"*.example.com"`, `"localhost:8080"` or `"*"`. The default is none. */
  allowHosts?: string[];
  /** `os.environ`. The default is empty. */
  env?: Record<string, string | undefined>;
  /** `sys.argv`. */
  argv?: string[];
  /** Whether hot code is compiled to Wasm, which is the default. "eager" compiles everything, for testing. */
  jit?: boolean | "eager";
}

export interface PythonOptions extends ForkOptions {
  /** Start from what `snapshot()` gave, in the same build of Krait. */
  snapshot?: Uint8Array | ArrayBuffer;
  /** Pure-Python wheels to install, with their dependencies. */
  packages?: PackageSource[];
  /** The URL of the simple index in which packages are looked up. The default is PyPI's. */
  packageIndex?: string;
  onPackageProgress?: (progress: PackageProgress) => void;
  /** As PYTHONHASHSEED, from 0 to 4294967295. The default is random. A snapshot keeps its own. */
  hashSeed?: number;
  /** In a browser: modules of the library to download first, for synchronous calls to import. */
  preload?: string[];
  /** The package's `core.wasm`, compiled already. */
  wasmModule?: WebAssembly.Module;
}

export interface CallSettings extends Streams {
  /** Aborting stops the script, and the call fails with the signal's reason. */
  signal?: AbortSignal;
  /** Laid over the interpreter's, for this call. */
  limits?: Limits;
}

export interface RunOptions extends CallSettings {
  /** Set as globals before the code runs. */
  inputs?: Record<string, unknown>;
  /** For tracebacks. */
  filename?: string;
}

export interface CallRequest extends CallSettings {
  /** A global's name, or a function that Python gave. */
  name: string | PythonFunction;
  args?: unknown[];
  kwargs?: Record<string, unknown>;
  /** Set as globals before the call. */
  inputs?: Record<string, unknown>;
}

/** A Python object with no JavaScript form. It can only be passed back. */
export interface PythonHandle extends Disposable {
  /** The name of its class. */
  readonly type: string;
  /** Lets go of the object now, as garbage collection would later. */
  dispose(): void;
}

/** A Python callable. It returns a promise only if it has to wait for something asynchronous. */
export interface PythonFunction extends Disposable {
  (...args: unknown[]): any;
  dispose(): void;
}

/** The variables of `__main__`. */
export interface Globals {
  /** Gives undefined if there is none of that name. */
  get<T = any>(name: string): T;
  set(name: string, value: unknown): void;
}

/** The in-memory file system. */
export interface Files {
  read(path: string): Uint8Array;
  /** Text is written as UTF-8. Missing folders are made. */
  write(path: string, data: string | Uint8Array): void;
}

/** Ways into Python. The synchronous ones cannot wait for a promise. */
export interface Caller {
  /** Gives the value of the last expression. */
  run<T = any>(code: string, options?: RunOptions): Promise<T>;
  runSync<T = any>(code: string, options?: RunOptions): T;
  call<T = any>(name: string | PythonFunction, ...args: unknown[]): Promise<T>;
  call<T = any>(request: CallRequest): Promise<T>;
  callSync<T = any>(name: string | PythonFunction, ...args: unknown[]): T;
  callSync<T = any>(request: CallRequest): T;
  readonly globals: Globals;
  readonly files: Files;
}

/** A host function's way back into the interpreter that called it. Its calls nest, and share that call's budget. */
export interface CallContext extends Caller {
  /** Aborted when the call is stopped by a limit, by its own signal or by `dispose`. */
  readonly signal: AbortSignal;
}

export interface Python extends Caller, Disposable {
  /** The whole state, for the option `snapshot`. It is a cache that only this build of Krait reads. */
  snapshot(): Uint8Array;
  /** An independent copy. */
  fork(options?: ForkOptions): Python;
  /** Stops what is running, and lets go of the memory. */
  dispose(): void;
}
