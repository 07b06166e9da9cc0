// The engine's optimised code for the core, which spares each start from compiling it. Node has no interface for this,
// so it goes through V8's own intrinsics, and only on the very engine that made the code. Any other compiles as usual.
import { closeSync, existsSync, fstatSync, openSync, readvSync, writeFileSync } from "node:fs";
import { loadBuiltin, nodeBinding } from "./builtins.ts";

export const MACHINE_CODE_FILE = "core.cache";
/** V8 itself checks its flags and the processor's features. */
const ENGINE = Buffer.from(`${process.version} ${process.versions.v8} ${process.platform} ${process.arch}\n`);

export function setEngineFlags(flags: string): void {
  (nodeBinding("v8") ?? loadBuiltin("node:v8")).setFlagsFromString(flags);
}

/** Has the engine read a module's branch hints, as later ones do unasked. */
export function withBranchHints<T>(compile: () => T): T {
  if (parseInt(process.versions.v8) >= 13) return compile();
  setEngineFlags("--experimental-wasm-branch-hinting");
  try {
    return compile();
  } finally {
    setEngineFlags("--no-experimental-wasm-branch-hinting");
  }
}

/** Gives undefined on an engine that lacks the intrinsic. */
function callIntrinsic(name: string, ...operands: unknown[]): unknown {
  const parameters = operands.map((_, index) => `operand${index}`).join();
  setEngineFlags("--allow-natives-syntax");
  try {
    return new Function(parameters, `return %${name}(${parameters})`)(...operands);
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof EvalError) return undefined;
    throw error;
  } finally {
    setEngineFlags("--no-allow-natives-syntax");
  }
}

/** Saves those of the module's functions that have been optimised. */
export function saveMachineCode(path: string, core: WebAssembly.Module): void {
  const code = callIntrinsic("SerializeWasmModule", core) as ArrayBuffer | undefined;
  if (code) writeFileSync(path, Buffer.concat([ENGINE, new Uint8Array(code)]));
}

export function loadMachineCode(path: string, wasm: Uint8Array): WebAssembly.Module | undefined {
  // The saved code leaves its bounds checks to the trap handler, which an option can turn off.
  if (!existsSync(path) || `${process.execArgv.join()} ${process.env.NODE_OPTIONS}`.includes("wasm")) return undefined;
  // The engine wants the code as a whole buffer, so it is read apart from the line before it.
  const descriptor = openSync(path, "r");
  const engine = Buffer.alloc(ENGINE.length);
  const code = new ArrayBuffer(Math.max(fstatSync(descriptor).size - ENGINE.length, 0));
  readvSync(descriptor, [engine, new Uint8Array(code)]);
  closeSync(descriptor);
  if (!ENGINE.equals(engine)) return undefined;
  return callIntrinsic("DeserializeWasmModule", code, wasm) as WebAssembly.Module | undefined;
}
