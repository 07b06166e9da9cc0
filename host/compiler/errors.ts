import type { Position } from "./ast.ts";

/** The Python exception to raise. `_IncompleteInputError` tells `codeop` that more lines may complete the source. */
export type CompileErrorType =
  | "SyntaxError"
  | "IndentationError"
  | "TabError"
  | "_IncompleteInputError"
  | "RecursionError"
  | "MemoryError"
  | "SystemError"
  | "TypeError"
  | "ValueError";

/** The attributes of a Python SyntaxError. Lines and offsets count from 1. */
export interface ErrorLocation {
  lineno: number | null;
  offset: number | null;
  end_lineno: number | null;
  end_offset: number | null;
  text: string | null;
}

export class CompileError extends Error implements ErrorLocation {
  readonly type: CompileErrorType;
  lineno: number | null;
  offset: number | null;
  end_lineno: number | null;
  end_offset: number | null;
  text: string | null;
  /** `SyntaxError._metadata`: the line and column where `traceback` looks for a misspelt keyword, and the source. */
  metadata: [number, number, string] | null = null;

  constructor(type: CompileErrorType, message: string, location: Partial<ErrorLocation> = {}) {
    super(message);
    this.name = "CompileError";
    this.type = type;
    this.lineno = location.lineno ?? null;
    this.offset = location.offset ?? null;
    this.end_lineno = location.end_lineno ?? null;
    this.end_offset = location.end_offset ?? null;
    this.text = location.text ?? null;
  }
}

/** An error found after parsing. As in CPython, its offsets count bytes, and it has no text yet. */
export function errorAt(position: Position, message: string, type: CompileErrorType = "SyntaxError"): CompileError {
  return new CompileError(type, message, {
    lineno: position.lineno,
    offset: position.col_offset + 1,
    end_lineno: position.end_lineno,
    end_offset: position.end_col_offset + 1,
  });
}

/** A SyntaxWarning. */
export interface CompileWarning {
  message: string;
  lineno: number;
  /** The SyntaxError to throw in its place when the warning filters turn it into an error. */
  toError(): CompileError;
}

/** Receives each warning once. Whatever it throws ends the compilation. */
export type WarningSink = (warning: CompileWarning) => void;

export function warningAt(position: Position, message: string): CompileWarning {
  return { message, lineno: position.lineno, toError: () => errorAt(position, message) };
}

/** Whether the engine ran out of stack. Firefox has an error type of its own for that. */
export function isStackOverflow(error: unknown): boolean {
  return error instanceof RangeError || (error instanceof Error && error.name === "InternalError");
}

/** Runs a pass that recurses on the tree, and turns the end of the engine's stack into a RecursionError. */
export function withinStack<Result>(pass: () => Result): Result {
  try {
    return pass();
  } catch (error) {
    if (!isStackOverflow(error)) throw error;
    throw new CompileError("RecursionError", "maximum recursion depth exceeded during compilation");
  }
}
