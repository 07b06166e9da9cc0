// Compresses or decompresses short data in one call, with zip.js's Wasm build of zlib. That is twice as fast as pako and
// gives the same bytes, but has no dictionaries, strategies or copies, which streams need.
import wasm from "@zip.js/zip.js/dist/zip-module.wasm";
import { appetiteAt } from "./streams.ts";

const ENDED = 1;
const FINISH = 4;
/** As in assembly/modules/host-objects.ts. */
const INPUT_SIZE = 1 << 16;
const OUTPUT_SIZE = 1 << 18;
/** The end of the name of the function that starts a stream, for each value of `wbits` that has one. */
const FORMATS: Record<number, string> = { 15: "init", 31: "init_gzip", [-15]: "init_raw" };

type Exports = Record<string, (...operands: number[]) => number> & { memory: WebAssembly.Memory };

class Direction {
  readonly create: Exports[string];
  readonly starts: Map<number, Exports[string]>;
  /** Gives the status << 24, and the size of the output. */
  readonly process: Exports[string];
  readonly end: Exports[string];

  constructor(exports: Exports, name: string) {
    this.create = exports[`${name}_new`];
    this.starts = new Map(Object.entries(FORMATS).map(([bits, start]) => [Number(bits), exports[`${name}_${start}`]]));
    this.process = exports[`${name}_process`];
    this.end = exports[`${name}_end`];
  }
}

class Library {
  private readonly deflating: Direction;
  private readonly inflating: Direction;
  /** The memory cannot grow. */
  private readonly buffer: ArrayBuffer;
  private readonly input: Uint8Array;
  private readonly inputAddress: number;
  private readonly outputAddress: number;

  constructor(module: WebAssembly.Module) {
    const exports = new WebAssembly.Instance(module).exports as Exports;
    exports._initialize();
    this.deflating = new Direction(exports, "deflate");
    this.inflating = new Direction(exports, "inflate");
    this.buffer = exports.memory.buffer;
    this.inputAddress = exports.malloc(INPUT_SIZE);
    this.outputAddress = exports.malloc(OUTPUT_SIZE);
    this.input = new Uint8Array(this.buffer, this.inputAddress, INPUT_SIZE);
  }

  code(input: Uint8Array, deflates: boolean, level: number, windowBits: number): Uint8Array | undefined {
    const { create, starts, process, end } = deflates ? this.deflating : this.inflating;
    const start = starts.get(windowBits);
    if (!start) return undefined;
    this.input.set(input);
    const stream = create();
    const result = start(stream, level)
      ? 0
      : process(stream, this.inputAddress, input.length, this.outputAddress, OUTPUT_SIZE, FINISH);
    end(stream);
    return result >> 24 === ENDED ? new Uint8Array(this.buffer, this.outputAddress, result & 0xffffff) : undefined;
  }
}

/** workerd compiles Wasm only while it starts. */
function compile(): WebAssembly.Module | undefined {
  try {
    return new WebAssembly.Module(wasm);
  } catch {
    return undefined;
  }
}

const module = compile();
let idle: Library | undefined;

/** Gives nothing if it would take more than one call, or if anything is wrong. The bytes last until the next call. */
export function codeWhole(
  input: Uint8Array,
  deflates: boolean,
  level: number,
  windowBits: number,
): Uint8Array | undefined {
  if (!module || level < -1 || input.length > appetiteAt(level)) return undefined;
  // One that runs out of stack is left in the middle of its work, and is not used again.
  const library = idle ?? new Library(module);
  idle = undefined;
  const output = library.code(input, deflates, level, windowBits);
  idle = library;
  return output;
}
