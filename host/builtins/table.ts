// The host's builtins. A native in the core declares each by its signature, and reaches it with `callHost(name, ...)`.
import type { Assets } from "../embed/assets.ts";
import { errorCodeOf, LINUX_ERRORS } from "../system/errors.ts";
import type { System } from "../system/system.ts";
import { codeBuiltins } from "./code.ts";
import { systemBuiltins } from "./system.ts";
import { timeBuiltins } from "./time.ts";
import { unicodeBuiltins } from "./unicode.ts";
import { decodeValue, encodeValue, type HostValue, Marshalled, PythonException } from "./values.ts";

export type HostBuiltins = Record<string, (...operands: never[]) => HostValue | Marshalled | void>;

export interface Reply {
  /** The result, or else the name of an exception's class and its arguments. */
  bytes: Uint8Array;
  isException: boolean;
}

export function hostBuiltins(assets: Assets, system: System): HostBuiltins {
  return {
    ...codeBuiltins(assets),
    ...unicodeBuiltins(assets),
    ...systemBuiltins(system),
    ...timeBuiltins(system.platform),
  };
}

function describe(error: unknown): [type: string, args: HostValue[]] {
  if (error instanceof PythonException) return [error.type, error.args];
  const code = errorCodeOf(error);
  if (code) return ["OSError", LINUX_ERRORS[code]];
  if (!(error instanceof RangeError)) return ["SystemError", [`the host failed: ${String(error)}`]];
  return error.message.includes("stack")
    ? ["RecursionError", ["maximum recursion depth exceeded"]]
    : ["MemoryError", []];
}

/** `request` is a marshalled tuple of a name and the arguments. */
export function answer(builtins: HostBuiltins, request: Uint8Array): Reply {
  try {
    const [name, operands] = decodeValue(request) as [string, never[]];
    const result = builtins[name](...operands) as HostValue | Marshalled;
    return { bytes: result instanceof Marshalled ? result.bytes : encodeValue(result), isException: false };
  } catch (error) {
    return { bytes: encodeValue(describe(error)), isException: true };
  }
}
