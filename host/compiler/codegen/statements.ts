import type * as ast from "../ast.ts";
import { consumed, indexOf, lend, NOTHING, Op, type Source, tagOf } from "../bytecode/code.ts";
import { SourceTag } from "../bytecode/format.ts";
import { errorAt } from "../errors.ts";
import { annotatedAssignment } from "./annotations.ts";
import { assignment, augmentedAssignment, deleteTarget } from "./assignments.ts";
import { ANYWHERE, DISCARD } from "./builder.ts";
import { jumpIf } from "./conditions.ts";
import { classDefinition, functionDefinition } from "./definitions.ts";
import { tryStatement, withStatement } from "./exceptions.ts";
import { discard, evaluate, evaluateOrNone } from "./expressions.ts";
import { tupleOf } from "./fold.ts";
import { typeAlias } from "./generics.ts";
import { forStatement, whileStatement } from "./loops.ts";
import { storeName, targetForName } from "./names.ts";
import { matchStatement } from "./patterns.ts";
import type { Block, Unit } from "./unit.ts";
import { checkAssertion } from "./warnings.ts";

export function statements(unit: Unit, body: readonly ast.Statement[]): void {
  const { top, rebindings } = unit;
  for (const node of body) {
    begin(unit, node);
    statement(unit, node);
    unit.top = top;
  }
  unit.rebindings = rebindings;
}

/** For the last statement of a module. */
export function returnValueOf(unit: Unit, node: ast.Expr): void {
  begin(unit, node);
  unit.emit(node, Op.Return, [evaluate(unit, node.value)]);
}

function begin(unit: Unit, node: ast.Statement): void {
  unit.startsStatement = true;
  unit.rebindings = unit.compilation.table.rebindings.get(node);
}

function statement(unit: Unit, node: ast.Statement): void {
  switch (node.kind) {
    case "Expr":
      return expressionStatement(unit, node);
    case "Assign":
      return assignment(unit, node);
    case "AugAssign":
      return augmentedAssignment(unit, node);
    case "AnnAssign":
      return annotatedAssignment(unit, node);
    case "Delete":
      return node.targets.forEach((target) => deleteTarget(unit, target));
    case "If":
      return ifStatement(unit, node);
    case "For":
    case "AsyncFor":
      return forStatement(unit, node);
    case "While":
      return whileStatement(unit, node);
    case "Return":
      return returnStatement(unit, node);
    case "Break":
    case "Continue":
      return loopExit(unit, node);
    case "Raise": {
      const operands = [node.exc, node.cause].map((value) => (value === null ? NOTHING : evaluate(unit, value)));
      return unit.emit(node, Op.Raise, operands);
    }
    case "Assert":
      return assertStatement(unit, node);
    case "Try":
    case "TryStar":
      return tryStatement(unit, node);
    case "With":
    case "AsyncWith":
      return withStatement(unit, node, 0);
    case "Match":
      return matchStatement(unit, node);
    case "Import":
      return node.names.forEach((alias) => importModule(unit, node, alias));
    case "ImportFrom":
      return importFrom(unit, node);
    case "FunctionDef":
    case "AsyncFunctionDef":
      return functionDefinition(unit, node);
    case "ClassDef":
      return classDefinition(unit, node);
    case "TypeAlias":
      return typeAlias(unit, node);
    case "Pass":
      return unit.markLine(node);
    case "Global":
    case "Nonlocal":
  }
}

function expressionStatement(unit: Unit, node: ast.Expr): void {
  if (unit.compilation.isInteractive && unit.parent === null) {
    unit.callIntrinsic(node, unit.top, DISCARD, "display", [evaluate(unit, node.value)]);
    return;
  }
  discard(unit, node.value);
  const { kind } = node.value;
  if (kind !== "Call" && kind !== "Yield" && kind !== "Await") unit.markLine(node);
}

function ifStatement(unit: Unit, node: ast.If): void {
  const end = unit.newLabel();
  for (;;) {
    const otherwise = unit.newLabel();
    jumpIf(unit, node.test, false, otherwise);
    statements(unit, node.body);
    if (node.orelse.length > 0) unit.jump(end);
    unit.place(otherwise);
    if (node.orelse.length !== 1 || node.orelse[0].kind !== "If") break;
    node = node.orelse[0];
    unit.rebindings = unit.compilation.table.rebindings.get(node);
  }
  statements(unit, node.orelse);
  unit.place(end);
}

/** Leaves all blocks but the outermost `depth`, and emits `exit` there. What follows is inside them again. */
function leaveBlocks(unit: Unit, node: ast.Position, depth: number, pending: number | null, exit: () => void): void {
  const { blocks, handler } = unit;
  unit.blocks = blocks.slice();
  while (unit.blocks.length > depth) {
    const block: Block = unit.popBlock();
    if (block.isExceptStar) throw errorAt(node, "'break', 'continue' and 'return' cannot appear in an except* block");
    block.leave?.(node, pending);
  }
  exit();
  unit.blocks = blocks;
  unit.handler = handler;
}

function returnStatement(unit: Unit, node: ast.Return): void {
  const { scope, blocks } = unit;
  if (!scope.isFunctionLike) throw errorAt(node, "'return' outside function");
  if (node.value !== null && scope.isCoroutine && scope.isGenerator) {
    throw errorAt(node, "'return' with value in async generator");
  }
  let value = evaluateOrNone(unit, node.value);
  if (blocks.some((block) => block.assigns)) value = unit.snapshot(node, value);
  // CPython places the return of a literal at the literal.
  const position = node.value?.kind === "Constant" && node.value.lineno === node.lineno ? node.value : node;
  if (blocks.length === 0) return unit.emit(position, Op.Return, [value]);

  unit.markLine(position);
  const pending = tagOf(value) === SourceTag.Consumed ? indexOf(value) : null;
  // With no position, the return belongs to the last line that ran, which may be that of a `finally` or `with`.
  leaveBlocks(unit, position, 0, pending, () => unit.emit(null, Op.Return, [value]));
}

function loopExit(unit: Unit, node: ast.Break | ast.Continue): void {
  const depth = unit.blocks.findLastIndex((block) => block.loop !== undefined);
  const loop = unit.blocks[depth]?.loop;
  unit.markLine(node);
  leaveBlocks(unit, node, Math.max(node.kind === "Break" ? depth : depth + 1, 0), null, () => {
    if (loop === undefined) {
      throw errorAt(node, node.kind === "Break" ? "'break' outside loop" : "'continue' not properly in loop");
    }
    if (node.kind === "Break") unit.jump(loop.end);
    else unit.emit(null, loop.nextIsBehind ? Op.Loop : Op.Jump, [loop.next]);
  });
}

function assertStatement(unit: Unit, node: ast.Assert): void {
  checkAssertion(unit, node);
  if (unit.compilation.optimize > 0) return;
  const mark = unit.top;
  const end = unit.newLabel();
  jumpIf(unit, node.test, true, end);
  let error = unit.intrinsic(node, "AssertionError");
  if (node.msg !== null) error = unit.call(node, mark, ANYWHERE, error, [evaluate(unit, node.msg)]);
  unit.emit(node.test, Op.Raise, [error, NOTHING]);
  unit.place(end);
}

function importModule(unit: Unit, node: ast.Import, { name, asname }: ast.Alias): void {
  const mark = unit.top;
  const [first, ...rest] = name.split(".");
  const path = asname === null ? [] : rest;
  const local = targetForName(unit, asname ?? first);
  const operands = [unit.mangledName(name), unit.constant(null), 0];
  let module: Source = unit.produce(node, Op.Import, mark, path.length === 0 ? local : ANYWHERE, operands);
  for (const part of path) module = unit.produce(node, Op.ImportFrom, mark, ANYWHERE, [module, unit.mangledName(part)]);
  storeName(unit, node, asname ?? first, module);
  unit.top = mark;
}

function importFrom(unit: Unit, node: ast.ImportFrom): void {
  const mark = unit.top;
  const names = unit.constant(tupleOf(node.names.map((alias) => alias.name)));
  unit.produce(node, Op.Import, mark, ANYWHERE, [unit.mangledName(node.module ?? ""), names, node.level]);
  const module = consumed(mark);
  if (node.names[0].name === "*") {
    const namespace = unit.produce(node, Op.LoadNamespace, unit.top, ANYWHERE, []);
    unit.callIntrinsic(node, mark, DISCARD, "import_star", [module, namespace]);
    return;
  }
  node.names.forEach(({ name, asname }, index) => {
    const operands = [index < node.names.length - 1 ? lend(module) : module, unit.mangledName(name)];
    const value = unit.produce(node, Op.ImportFrom, mark + 1, targetForName(unit, asname ?? name), operands);
    storeName(unit, node, asname ?? name, value);
  });
}
