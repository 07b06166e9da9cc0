import type * as ast from "../ast.ts";
import { borrowed, consumed, Op, type Source } from "../bytecode/code.ts";
import { LocalKind } from "../bytecode/format.ts";
import type { Scope } from "../scopes/scope.ts";
import { assignValue } from "./assignments.ts";
import { ANYWHERE, DISCARD, type Label, type Target } from "./builder.ts";
import { jumpIf } from "./conditions.ts";
import { awaitValue, evaluate } from "./expressions.ts";
import { getIterator, iterate } from "./loops.ts";
import { makeFunction } from "./names.ts";
import type { Unit } from "./unit.ts";

type Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp;

export function comprehension(unit: Unit, node: Comprehension, target: Target): Source {
  const scope = unit.scopeOf(node);
  if (scope.isInlined) return inline(unit, node, scope);

  const code = unit.compileChild(scope, scope.name, node.lineno, (child) => {
    child.argumentCount = 1;
    const collection = startCollection(child, node);
    child.produce(node.generators[0].iter, Op.Move, child.top, ANYWHERE, [borrowed(0)]);
    clause(child, node, 0, collection);
    child.emit(null, Op.Return, [scope.isGenerator ? child.constant(null) : consumed(collection)]);
  });
  const mark = unit.top;
  const callee = makeFunction(unit, node, mark, ANYWHERE, scope, code);
  const iterator = getFirstIterator(unit, node);
  if (scope.isGenerator || !scope.isCoroutine) return unit.call(node, mark, target, callee, [iterator]);
  return awaitValue(unit, node, mark, unit.call(node, mark, ANYWHERE, callee, [iterator]));
}

function getFirstIterator(unit: Unit, { generators: [first] }: Comprehension): Source {
  return getIterator(unit, first.iter, Boolean(first.is_async));
}

/** Gives the temporary that collects the items. A generator expression leaves it unused. */
function startCollection(unit: Unit, node: Comprehension): number {
  const mark = unit.top;
  if (node.kind !== "GeneratorExp") {
    const opcode = node.kind === "ListComp" ? Op.BuildList : node.kind === "SetComp" ? Op.BuildSet : Op.BuildDict;
    unit.produce(node, opcode, mark, ANYWHERE, []);
  }
  return mark;
}

function inline(unit: Unit, node: Comprehension, scope: Scope): Source {
  const registers: number[] = [];
  const unbind = (): void => registers.forEach((register) => unit.emit(null, Op.Unbind, [register]));
  const outer = unit.handler;
  const cleanup = unit.newCleanup(unbind);
  const collection = startCollection(unit, node);
  getFirstIterator(unit, node);

  unit.handler = cleanup;
  for (const register of unit.enterInlined(scope).registers.values()) {
    registers.push(register);
    if (unit.locals[register].kind & LocalKind.Cell) unit.emit(node, Op.MakeCell, [register]);
  }
  clause(unit, node, 0, collection);
  unit.leaveInlined();
  unit.handler = outer;
  unbind();
  return consumed(collection);
}

/** Generates one `for` clause and those after it. The first clause's iterator is already in the highest temporary. */
function clause(unit: Unit, node: Comprehension, index: number, collection: number): void {
  const generator = node.generators[index];
  const { iter } = generator;
  const isAsync = Boolean(generator.is_async);
  const mark = unit.top;
  const body = (): void => {
    const skip: Label = unit.newLabel();
    for (const test of generator.ifs) jumpIf(unit, test, false, skip);
    if (index + 1 < node.generators.length) clause(unit, node, index + 1, collection);
    else addItem(unit, node, borrowed(collection));
    unit.place(skip);
  };
  if (index > 0) {
    // `for x in [value]` is the idiom for an assignment.
    const items = !isAsync && (iter.kind === "List" || iter.kind === "Tuple") ? iter.elts : [];
    if (items.length === 1 && items[0].kind !== "Starred") {
      assignValue(unit, generator.target, items[0]);
      unit.top = mark;
      return body();
    }
    getIterator(unit, iter, isAsync);
  }
  iterate(unit, isAsync ? node : iter, generator.target, isAsync, body);
}

function addItem(unit: Unit, node: Comprehension, collection: Source): void {
  const mark = unit.top;
  if (node.kind === "DictComp") {
    const { key, value } = node;
    const { end_lineno, end_col_offset } = value;
    const position = { lineno: key.lineno, col_offset: key.col_offset, end_lineno, end_col_offset };
    unit.emit(position, Op.DictAdd, [collection, evaluate(unit, key), evaluate(unit, value)]);
  } else if (node.kind === "GeneratorExp") {
    unit.produceResult(node.elt, Op.Yield, mark, DISCARD, [evaluate(unit, node.elt)]);
  } else {
    unit.emit(node.elt, node.kind === "ListComp" ? Op.ListAppend : Op.SetAdd, [collection, evaluate(unit, node.elt)]);
  }
  unit.top = mark;
}
