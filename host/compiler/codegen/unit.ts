// The state of one code object while it is being generated.

import type { Position } from "../ast.ts";
import { assemble } from "../bytecode/assemble.ts";
import { CodeFlag, type CodeUnit, type Handler, Op } from "../bytecode/code.ts";
import { HIDDEN_CODE_FLAG, LocalKind } from "../bytecode/format.ts";
import { errorAt, warningAt, type WarningSink } from "../errors.ts";
import { Binding, type Scope, ScopeKind, type SymbolTable } from "../scopes/scope.ts";
import { Builder, type Label } from "./builder.ts";
import { poolConstants, relocate } from "./link.ts";
import { optimize } from "./optimize.ts";

/** What all the code objects of one source share. */
export interface Compilation {
  readonly table: SymbolTable;
  readonly filename: string;
  readonly flags: number;
  readonly optimize: number;
  readonly hidden: boolean;
  readonly isInteractive: boolean;
  readonly warn: WarningSink | undefined;
  /** A `finally` block is generated once for each way out, but warns once and compiles its functions once. */
  readonly warned: Set<string>;
  readonly compiled: Map<Scope, CodeUnit>;
}

/** A construct that `break`, `continue` and `return` have to leave in good order. */
export interface Block {
  /** The handler that applies outside it. */
  readonly outerHandler: Handler | null;
  /** Emits what leaving takes. `pending` is the temporary that holds a value on its way to `Return`. */
  readonly leave?: (position: Position, pending: number | null) => void;
  /** Leaving may assign to locals. */
  readonly assigns?: boolean;
  readonly loop?: { readonly next: Label; readonly nextIsBehind: boolean; readonly end: Label };
  readonly isExceptStar?: boolean;
}

/** As in CPython. Each `finally` is copied for every way out, so the code can double with each level. */
const MAXIMUM_BLOCK_DEPTH = 21;

export interface Local {
  name: string;
  kind: number;
}

/** A comprehension that is being generated in line. */
export interface InlinedScope {
  readonly scope: Scope;
  readonly registers: Map<string, number>;
}

export class Unit extends Builder {
  readonly locals: Local[] = [];
  /** Variables and cells by mangled name. */
  private readonly registers = new Map<string, number>();
  readonly freeRegisters = new Map<string, number>();
  /** For each name, the hidden locals that no comprehension is using at the moment. */
  private readonly spareHidden = new Map<string, number[]>();
  readonly inlined: InlinedScope[] = [];
  blocks: Block[] = [];
  /** The names that `:=` assigns to in the current statement, and how often. */
  rebindings: Map<string, number> | undefined;
  readonly staticAttributes = new Set<string>();
  qualifiedName: string;

  argumentCount = 0;
  positionalOnlyCount = 0;
  keywordOnlyCount = 0;
  flags: number;

  constructor(
    readonly compilation: Compilation,
    readonly parent: Unit | null,
    readonly scope: Scope,
    readonly name: string,
    readonly firstLine: number,
  ) {
    super();
    this.qualifiedName = qualify(parent, scope, name);
    this.flags = flagsOf(scope) | (compilation.flags & CodeFlag.Futures) | (compilation.hidden ? HIDDEN_CODE_FLAG : 0);
    for (let index = 0; index < scope.parameters.length; index++) this.register(scope.parameters[index]);

    const cells = scope.classCells.size > 0 ? [...scope.classCells] : [];
    if (scope.children.length > 0) {
      scope.symbols.forEach(({ binding }, name) => binding === Binding.Cell && cells.push(name));
    }
    if (cells.length > 1) cells.sort();
    for (const cell of cells) {
      const register = this.registers.get(cell) ?? this.addLocal(cell, 0);
      this.registers.set(cell, register);
      this.locals[register].kind |= LocalKind.Cell;
      this.emit(null, Op.MakeCell, [register]);
    }
    for (const free of freeNamesOf(scope)) this.freeRegisters.set(free, this.addLocal(free, LocalKind.Free));
    if (this.flags & CodeFlag.Resumable) this.emit(wholeLine(firstLine), Op.MakeGenerator, []);
  }

  private addLocal(name: string, kind: number): number {
    return this.locals.push({ name, kind }) - 1;
  }

  /** The register of one of the scope's own variables or cells. */
  register(mangled: string): number {
    let register = this.registers.get(mangled);
    if (register === undefined) this.registers.set(mangled, (register = this.addLocal(mangled, LocalKind.Variable)));
    return register;
  }

  enterInlined(scope: Scope): InlinedScope {
    const inlined = { scope, registers: new Map<string, number>() };
    for (const [name, { binding }] of scope.symbols) {
      if (binding !== Binding.Local && binding !== Binding.Cell) continue;
      const kind = LocalKind.Hidden | LocalKind.Variable | (binding === Binding.Cell ? LocalKind.Cell : 0);
      inlined.registers.set(name, this.spareHidden.get(`${kind} ${name}`)?.pop() ?? this.addLocal(name, kind));
    }
    this.inlined.push(inlined);
    return inlined;
  }

  leaveInlined(): void {
    for (const [name, register] of this.inlined.pop()!.registers) {
      const key = `${this.locals[register].kind} ${name}`;
      this.spareHidden.set(key, [...(this.spareHidden.get(key) ?? []), register]);
    }
  }

  /** A `name` operand for an attribute or a variable. */
  mangledName(name: string): number {
    return this.addConstant(this.scope.mangle(name));
  }

  scopeOf(key: object): Scope {
    return this.compilation.table.scopes.get(key)!;
  }

  /** Opens a block, inside which `handler` applies. */
  pushBlock(position: Position, handler: Handler | null, block: Omit<Block, "outerHandler">): void {
    if (this.blocks.length >= MAXIMUM_BLOCK_DEPTH) throw errorAt(position, "too many statically nested blocks");
    this.blocks.push({ outerHandler: this.handler, ...block });
    this.handler = handler;
  }

  popBlock(): Block {
    const block = this.blocks.pop()!;
    this.handler = block.outerHandler;
    return block;
  }

  warn(position: Position, message: string): void {
    const { warn, warned } = this.compilation;
    const key = `${position.lineno}:${position.col_offset}:${position.end_col_offset}:${message}`;
    if (warned.has(key)) return;
    warned.add(key);
    warn?.(warningAt(position, message));
  }

  /** Generates the code of a scope inside this one. `body` must end with a return. */
  compileChild(scope: Scope, name: string, firstLine: number, body: (child: Unit) => void): CodeUnit {
    let code = this.compilation.compiled.get(scope);
    if (code === undefined) {
      const child = new Unit(this.compilation, this, scope, name, firstLine);
      body(child);
      this.compilation.compiled.set(scope, (code = child.finish()));
    }
    return code;
  }

  finish(): CodeUnit {
    this.emitCleanups();
    const { locals, registerCount } = relocate(this, this.locals);
    const localKinds = new Uint8Array(locals.length);
    const localNames: string[] = [];
    for (let index = 0; index < locals.length; index++) {
      localKinds[index] = locals[index].kind;
      localNames.push(locals[index].name);
    }
    const instructions = optimize(this.instructions, this.handlers, localKinds, this.scope.parameters.length);
    const constants = poolConstants(instructions, this.constants, (this.flags & CodeFlag.HasDocstring) !== 0);
    const { bytecode, positions, exceptionTable } = assemble(instructions, this.firstLine);
    return {
      kind: "code",
      argumentCount: this.argumentCount,
      positionalOnlyCount: this.positionalOnlyCount,
      keywordOnlyCount: this.keywordOnlyCount,
      registerCount,
      flags: this.flags,
      constants,
      localNames,
      localKinds,
      filename: this.compilation.filename,
      name: this.name,
      qualifiedName: this.qualifiedName,
      firstLine: this.firstLine,
      bytecode,
      positions,
      exceptionTable,
    };
  }
}

export function wholeLine(line: number): Position {
  return { lineno: line, end_lineno: line, col_offset: -1, end_col_offset: -1 };
}

/** In the order of `co_freevars`. */
export function freeNamesOf(scope: Scope): string[] {
  return scope.freeNames.size > 0 ? [...scope.freeNames].sort() : [];
}

function flagsOf(scope: Scope): number {
  if (!scope.isFunctionLike) return scope.isCoroutine ? CodeFlag.Coroutine : 0;
  let flags = CodeFlag.Optimized | CodeFlag.NewLocals;
  if (scope.isNested) flags |= CodeFlag.Nested;
  if (scope.kind === ScopeKind.Function && scope.parent!.kind === ScopeKind.Class) flags |= CodeFlag.Method;
  if (scope.isGenerator) flags |= scope.isCoroutine ? CodeFlag.AsyncGenerator : CodeFlag.Generator;
  else if (scope.isCoroutine) flags |= CodeFlag.Coroutine;
  return flags;
}

export function qualify(parent: Unit | null, scope: Scope, name: string): string {
  if (parent !== null && parent.scope.kind >= ScopeKind.Annotation) parent = parent.parent;
  if (parent === null || parent.parent === null) return name;
  const outer = parent.scope;
  const isDefinition = scope.kind === ScopeKind.Function || scope.kind === ScopeKind.Class;
  if (isDefinition && outer.symbols.get(outer.mangle(name))?.binding === Binding.ExplicitGlobal) return name;
  const hasLocals = outer.kind === ScopeKind.Function && outer.comprehension === null;
  return `${parent.qualifiedName}${hasLocals ? ".<locals>" : ""}.${name}`;
}
