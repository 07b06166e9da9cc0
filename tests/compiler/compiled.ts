import { type CodeUnit, isCode } from "../../host/compiler/bytecode/code.ts";
import { verifyUnit } from "../../host/compiler/bytecode/verify.ts";
import { compile, type CompileOptions } from "../../host/compiler/compile.ts";

/** Compiles and verifies. */
export function compiled(source: string, options: Partial<CompileOptions> = {}): CodeUnit {
  const code = compile(source, { filename: "test.py", mode: "exec", ...options });
  verifyUnit(code);
  return code;
}

/** A code object and all those inside it. */
export function allCode(code: CodeUnit): CodeUnit[] {
  return [code, ...code.constants.filter(isCode).flatMap(allCode)];
}

export function codeNamed(source: string, name: string, options: Partial<CompileOptions> = {}): CodeUnit {
  const found = allCode(compiled(source, options)).find((code) => code.name === name);
  if (found === undefined) throw new Error(`no code is named ${name}`);
  return found;
}
