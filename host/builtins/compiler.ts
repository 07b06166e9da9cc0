// The compiler and the verifier as the core calls them. This is the entry point of a piece that loads on demand.
import type { Root } from "../compiler/ast.ts";
import { marshalConstant } from "../compiler/bytecode/marshal.ts";
import { BadCodeError, type ConstantKind, verify, verifyUnit } from "../compiler/bytecode/verify.ts";
import { tupleOf } from "../compiler/codegen/fold.ts";
import { type CompileOptions, compileTree, parseSource, scopesOf } from "../compiler/compile.ts";
import { CompileError, withinStack } from "../compiler/errors.ts";
import { tick } from "../compiler/meter.ts";
import type { ParseMode } from "../compiler/parser/parse.ts";
import { describeScope } from "../compiler/scopes/describe.ts";
import { findFutures } from "../compiler/scopes/future.ts";
import { explainTokenError } from "../compiler/tokenizer/lines.ts";
import { flattenTree } from "../compiler/trees/flatten.ts";
import { readTree } from "../compiler/trees/read.ts";
import { simplifyTree } from "../compiler/trees/simplify.ts";
import { validateTree } from "../compiler/trees/validate.ts";
import { encodeValue, type HostValue } from "./values.ts";

export { planJump } from "../compiler/bytecode/jumps.ts";
export { metered } from "../compiler/meter.ts";
export { tokenizeLines } from "../compiler/tokenizer/lines.ts";

export type CompileRequest = [
  source: Uint8Array | HostValue[],
  isDecoded: boolean,
  options: [filename: string, mode: ParseMode, flags: number, optimize: number, version: number],
  maxIntegerDigits: number,
];
export type VerifyRequest = [
  counts: number[],
  bytecode: Uint8Array,
  localKinds: Uint8Array,
  exceptionTable: Uint8Array,
  constants: number[][],
];

/** The warnings, each with its line and the error that it may become, and the error if there is no code. */
export interface Compiled {
  code?: Uint8Array;
  report?: [warnings: HostValue[], error: HostValue];
}

const MODES = ["exec", "eval", "single", "func_type"];
const ONLY_TREE = 0x400;
const OPTIMIZED_TREE = 0x8000;
/** `_symtable` passes this, and `compile` refuses it. */
const ONLY_SCOPES = 1 << 30;

const OTHER_CODING =
  /^(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))?[ \t\f]*#[^\r\n]*?coding[:=][ \t]*(?!utf-8(?![-\w.]))[-\w.]/;

const KEEPING_MARK = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const DROPPING_MARK = new TextDecoder("utf-8", { fatal: true });

/** Gives nothing for bytes that need Python's codecs, or an error from them. */
function decode(source: Uint8Array, isDecoded: boolean): string | undefined {
  try {
    const text = (isDecoded ? KEEPING_MARK : DROPPING_MARK).decode(source);
    return isDecoded || !OTHER_CODING.test(text) ? text : undefined;
  } catch {
    return undefined;
  }
}

function describe(error: CompileError): HostValue {
  return [
    error.type,
    error.message,
    error.lineno,
    error.offset,
    error.text,
    error.end_lineno,
    error.end_offset,
    error.metadata,
  ];
}

export function describeTokenError(lines: string[], extraTokens: boolean): HostValue {
  return describe(explainTokenError(lines, extraTokens));
}

function treeOf(source: string | HostValue[], options: CompileOptions<ParseMode>): Root {
  if (typeof source === "string") return parseSource(source, options);
  const root = readTree(source);
  validateTree(root);
  return root;
}

/** Gives marshalled code, or what the flags ask for in its place. */
function translate(source: string | HostValue[], options: CompileOptions<ParseMode>): Uint8Array {
  const { flags = 0, optimize = 0 } = options;
  const root = treeOf(source, options);
  if (flags & ONLY_SCOPES) return encodeValue(describeScope(scopesOf(root, options).table.top));
  if (flags & ONLY_TREE || root.kind === "FunctionType") {
    simplifyTree(root, flags | findFutures(root).flags, optimize, (flags & OPTIMIZED_TREE) !== 0);
    const [steps, values] = flattenTree(root);
    return marshalConstant(tupleOf([steps, tupleOf(values)]));
  }
  const unit = compileTree(root, options);
  // The core trusts this code, and a script's own tree can have shapes that the parser never gives.
  if (typeof source !== "string") verifyUnit(unit);
  return marshalConstant(unit);
}

export function compileForCore(
  lookupName: CompileOptions["lookupName"],
  ...[input, isDecoded, [filename, mode, flags, optimize, version], maxIntegerDigits]: CompileRequest
): Compiled {
  if (!MODES.includes(mode)) throw new TypeError("there is no such mode of compiling");
  if (input instanceof Uint8Array) tick(input.length >> 4, 4 * input.length);
  const source = input instanceof Uint8Array ? decode(input, isDecoded) : input;
  if (source === undefined) return {};
  const warnings: HostValue[] = [];
  const warn: CompileOptions["warn"] = (warning) =>
    void warnings.push([warning.message, warning.lineno, describe(warning.toError())]);
  const featureVersion = version < 0 ? undefined : version;
  const options = { filename, mode, flags, optimize, warn, lookupName, featureVersion, maxIntegerDigits };
  try {
    const code = withinStack(() => translate(source, options));
    return { code, report: warnings.length > 0 || flags & ONLY_SCOPES ? [warnings, null] : undefined };
  } catch (error) {
    if (error instanceof CompileError) return { report: [warnings, describe(error)] };
    throw error;
  }
}

/** In the order of ConstantKind in assembly/eval/verification.ts. */
function kindOf([kind, count]: number[]): ConstantKind {
  const kinds: ConstantKind[] = [
    { kind: "other" },
    { kind: "string" },
    { kind: "names", count },
    { kind: "code", freeCount: count },
  ];
  return kinds[kind];
}

/** Says what is wrong with the code, if anything is. */
export function verifyForCore(
  ...[counts, bytecode, localKinds, exceptionTable, constants]: VerifyRequest
): string | null {
  const [argumentCount, positionalOnlyCount, keywordOnlyCount, registerCount, flags] = counts;
  try {
    verify({
      argumentCount,
      positionalOnlyCount,
      keywordOnlyCount,
      registerCount,
      flags,
      bytecode,
      localKinds,
      exceptionTable,
      constants: constants.map(kindOf),
    });
    return null;
  } catch (error) {
    if (error instanceof BadCodeError) return error.message;
    throw error;
  }
}
