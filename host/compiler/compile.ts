// Source text to code: the compiler's entry point.

import type { Root } from "./ast.ts";
import { CodeFlag, type CodeUnit } from "./bytecode/code.ts";
import { compileModule } from "./codegen/definitions.ts";
import { type WarningSink, withinStack } from "./errors.ts";
import { parse, type ParseMode, type ParseOptions, type Roots } from "./parser/parse.ts";
import { findFutures } from "./scopes/future.ts";
import type { SymbolTable } from "./scopes/scope.ts";
import { buildSymbolTable } from "./scopes/table.ts";

export type { CodeUnit };
export { marshalCode } from "./bytecode/marshal.ts";

const DONT_IMPLY_DEDENT = 0x200;
const TYPE_COMMENTS = 0x1000;
const ALLOW_INCOMPLETE_INPUT = 0x4000;
/** For the library's `run`: a module that ends with an expression returns its value. Python's `compile` refuses it. */
const RETURNS_LAST_VALUE = 1 << 29;

export interface CompileOptions<Mode extends ParseMode = "exec" | "eval" | "single"> extends Pick<
  ParseOptions,
  "featureVersion" | "maxIntegerDigits"
> {
  filename: string;
  mode: Mode;
  /** As for Python's `compile`: the flags of future features, and the PyCF_ flags that apply to making code. */
  flags?: number;
  /** 1 leaves out assertions, and 2 docstrings as well. */
  optimize?: number;
  /** Makes the code pass for native: tracebacks and introspection skip its frames, and it has no annotations. */
  hidden?: boolean;
  warn?: WarningSink;
  /** Gives the code point that `\N{name}` stands for. */
  lookupName?: ParseOptions["lookupCharacterName"];
}

/** Throws a CompileError if the source is wrong. */
export function compile(source: string, options: CompileOptions): CodeUnit {
  return compileTree(parseSource(source, options), options);
}

export function parseSource<Mode extends ParseMode>(source: string, options: CompileOptions<Mode>): Roots[Mode] {
  const { mode, flags = 0, warn, lookupName, featureVersion, maxIntegerDigits } = options;
  return parse(source, {
    mode,
    featureVersion,
    maxIntegerDigits,
    typeComments: (flags & TYPE_COMMENTS) !== 0,
    warn,
    lookupCharacterName: lookupName,
    barryAsFlufl: (flags & CodeFlag.FutureBarry) !== 0,
    dontImplyDedent: (flags & DONT_IMPLY_DEDENT) !== 0,
    allowIncompleteInput: (flags & ALLOW_INCOMPLETE_INPUT) !== 0,
  });
}

/** The flags that it gives include those of the tree's own `from __future__` imports. */
export function scopesOf(root: Root, options: CompileOptions<ParseMode>): { table: SymbolTable; flags: number } {
  const futures = findFutures(root);
  const flags = (futures.flags |= options.flags ?? 0);
  return { table: buildSymbolTable(root, futures, options.warn), flags };
}

/** The tree must be well formed, as the parser's are. */
export function compileTree(
  root: Exclude<Root, { kind: "FunctionType" }>,
  options: CompileOptions<ParseMode>,
): CodeUnit {
  const { filename, optimize = 0, hidden = false, warn } = options;
  const isInteractive = root.kind === "Interactive";
  return withinStack(() => {
    const { table, flags } = scopesOf(root, options);
    return compileModule(
      { table, filename, flags, optimize, hidden, isInteractive, warn, warned: new Set(), compiled: new Map() },
      root,
      (flags & RETURNS_LAST_VALUE) !== 0,
    );
  });
}
