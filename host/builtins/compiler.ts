// The compiler and the verifier as the core calls them. This is the entry point of a piece that loads on demand.
import { marshalConstant } from "../compiler/bytecode/marshal.ts";
import { BadCodeError, type ConstantKind, verify } from "../compiler/bytecode/verify.ts";
import { compile, type CompileOptions, type CodeUnit, parseSource } from "../compiler/compile.ts";
import { CompileError } from "../compiler/errors.ts";
import { explainTokenError } from "../compiler/tokenizer/lines.ts";
import { flattenTree } from "../compiler/trees/flatten.ts";
import type { HostValue } from "./values.ts";

export { tokenizeLines } from "../compiler/tokenizer/lines.ts";

export type CompileRequest = [
  source: Uint8Array,
  isDecoded: boolean,
  options: [filename: string, mode: CompileOptions["mode"], flags: number, optimize: number, version: number],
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

const OTHER_CODING =
  /^(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))?[ \t\f]*#[^\r\n]*?coding[:=][ \t]*(?!utf-8(?![-\w.]))[-\w.]/;

/** Gives nothing for bytes that need Python's codecs, or an error from them. */
function decode(source: Uint8Array, isDecoded: boolean): string | undefined {
  try {
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: isDecoded }).decode(source);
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

export function compileForCore(
  lookupName: CompileOptions["lookupName"],
  ...[source, isDecoded, [filename, mode, flags, optimize, version], maxIntegerDigits]: CompileRequest
): Compiled {
  const text = decode(source, isDecoded);
  if (text === undefined) return {};
  const warnings: HostValue[] = [];
  const warn: CompileOptions["warn"] = (warning) =>
    void warnings.push([warning.message, warning.lineno, describe(warning.toError())]);
  const featureVersion = version < 0 ? undefined : version;
  const options = { filename, mode, flags, optimize, warn, lookupName, featureVersion, maxIntegerDigits };
  let unit: CodeUnit;
  try {
    if (flags & 0x400) {
      const [steps, items] = flattenTree(parseSource(text, mode, options));
      return {
        code: marshalConstant({ kind: "tuple", items: [steps, { kind: "tuple", items }] }),
        report: [warnings, null],
      };
    }
    unit = compile(text, options);
  } catch (error) {
    if (error instanceof CompileError) return { report: [warnings, describe(error)] };
    throw error;
  }
  return { code: marshalConstant(unit), report: warnings.length ? [warnings, null] : undefined };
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
