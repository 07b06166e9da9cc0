// The package's entry point on Node. It only loads the library's bundle: see host/node/library.ts.
import type { PythonError as PythonErrorClass } from "./embed/errors.ts";
import type { CallContext, Python, PythonOptions, RunOptions } from "./embed/types.ts";
import { runBundle } from "./node/scripts.ts";
import type { LimitError as LimitErrorClass } from "./system/limit-error.ts";

export type { PythonFrame } from "./embed/errors.ts";
export type * from "./embed/types.ts";
export type * from "./packages/types.ts";
export type { LimitKind } from "./system/limit-error.ts";

const library = runBundle<typeof import("./node/library.ts")>(__dirname, "library").exports.load(__dirname);

/** Makes an interpreter, which sees only what the options give it. */
export const createPython: (options?: PythonOptions) => Promise<Python> = library.createPython;
/** Runs code in a fresh interpreter, and gives the value of its last expression. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export const run: <T = any>(code: string, options?: PythonOptions & RunOptions) => Promise<T> = library.run;
/** For a host function, before its first `await`: the way back into the interpreter that called it. */
export const currentCall: () => CallContext = library.currentCall;
export const PythonError: typeof PythonErrorClass = library.PythonError;
export type PythonError = PythonErrorClass;
export const LimitError: typeof LimitErrorClass = library.LimitError;
export type LimitError = LimitErrorClass;
