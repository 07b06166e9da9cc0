// The host's builtins. A native in the core declares each by its signature, and reaches it with `callHost(name, ...)`.
import type { BuiltinAssets } from "./assets.ts";
import { errorCodeOf, LINUX_ERRORS } from "../system/errors.ts";
import type { System } from "../system/system.ts";
import { codeBuiltins } from "./code.ts";
import type { Meter } from "./meter.ts";
import { systemBuiltins } from "./system.ts";
import { timeBuiltins } from "./time.ts";
import { unicodeBuiltins } from "./unicode.ts";
import { decodeValue, encodeValue, type HostValue, Marshalled, PythonException } from "./values.ts";

export type HostBuiltins = Record<string, (...operands: never[]) => HostValue | Marshalled | void>;

const LARGE_REQUEST_SIZE = 16384;

export interface Reply {
  /** The result, or else the name of an exception's class and its arguments. */
  bytes: Uint8Array;
  isException: boolean;
}

export function hostBuiltins(assets: BuiltinAssets, system: System, meter: Meter): HostBuiltins {
  return {
    ...codeBuiltins(assets, meter),
    ...unicodeBuiltins(assets),
    ...systemBuiltins(system, meter),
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
export function answer(builtins: HostBuiltins, request: Uint8Array, meter: Meter): Reply {
  try {
    const result = meter.around(() => {
      // A large request is metered as it is read, which may move the core's memory.
      const isLarge = request.length > LARGE_REQUEST_SIZE;
      const decoded = isLarge ? decodeValue(request.slice(), meter.progress) : decodeValue(request);
      const [name, operands] = decoded as [string, never[]];
      return builtins[name](...operands) as HostValue | Marshalled;
    });
    return { bytes: result instanceof Marshalled ? result.bytes : encodeValue(result), isException: false };
  } catch (error) {
    return { bytes: encodeValue(describe(error)), isException: true };
  }
}
