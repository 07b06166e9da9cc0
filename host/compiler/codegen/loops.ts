import type * as ast from "../ast.ts";
import { borrowed, consumed, Op, type Source } from "../bytecode/code.ts";
import { assign } from "./assignments.ts";
import { ANYWHERE, type Label } from "./builder.ts";
import { jumpIf } from "./conditions.ts";
import { evaluateContainer } from "./displays.ts";
import { isTruthy } from "./fold.ts";
import { targetFor } from "./names.ts";
import { statements } from "./statements.ts";
import type { Unit } from "./unit.ts";

/** Puts an iterator in the lowest free temporary. */
export function getIterator(unit: Unit, iterable: ast.Expression, isAsync: boolean): Source {
  const opcode = isAsync ? Op.GetAsyncIterator : Op.GetIterator;
  return unit.produce(iterable, opcode, unit.top, ANYWHERE, [evaluateContainer(unit, iterable)]);
}

/**
 * Runs `body` for each item of the iterator in the highest temporary, and then releases that. `body` is given the label
 * that fetches the next item, which lies behind it if the loop is asynchronous and ahead of it if not.
 */
export function iterate(
  unit: Unit,
  position: ast.Position,
  target: ast.Expression,
  isAsync: boolean,
  body: (next: Label) => void,
): void {
  const iterator = unit.top - 1;
  const next = unit.newLabel();
  if (isAsync) {
    const outer = unit.handler;
    const exhausted = unit.newHandler();
    unit.place(next);
    unit.handler = exhausted;
    const item = unit.delegate(position, Op.GetAsyncNext, iterator + 1, [borrowed(iterator)]);
    unit.handler = outer;
    assign(unit, target, item);
    unit.top = iterator + 1;
    body(next);
    unit.emit(null, Op.Loop, [next]);
    unit.placeHandler(exhausted);
    unit.emit(position, Op.EndAsyncFor, [consumed(exhausted.register)]);
    unit.drop(consumed(iterator));
  } else {
    const start = unit.newLabel();
    const item = unit.destination(unit.top, targetFor(unit, target));
    unit.jump(next, position);
    unit.place(start);
    assign(unit, target, unit.sourceOf(item));
    unit.top = iterator + 1;
    body(next);
    unit.place(next);
    unit.emit(position, Op.ForNext, [item, iterator, start]);
  }
  unit.top = iterator;
}

export function forStatement(unit: Unit, node: ast.For | ast.AsyncFor): void {
  const isAsync = node.kind === "AsyncFor";
  const iterator = getIterator(unit, node.iter, isAsync);
  const end = unit.newLabel();
  iterate(unit, node.iter, node.target, isAsync, (next) => {
    const loop = { next, nextIsBehind: isAsync, end };
    unit.pushBlock(node, unit.handler, { loop, leave: () => unit.drop(iterator) });
    statements(unit, node.body);
    unit.popBlock();
  });
  statements(unit, node.orelse);
  unit.place(end);
}

export function whileStatement(unit: Unit, node: ast.While): void {
  const [next, start, otherwise, end] = [unit.newLabel(), unit.newLabel(), unit.newLabel(), unit.newLabel()];
  unit.place(next);
  jumpIf(unit, node.test, false, otherwise);
  unit.place(start);
  unit.pushBlock(node, unit.handler, { loop: { next, nextIsBehind: true, end } });
  statements(unit, node.body);
  unit.popBlock();
  // In `while True`, the back edge stands for the line of the test, so that no Nop runs on each pass.
  if (node.test.kind === "Constant" && isTruthy(node.test.value)) unit.emit(node.test, Op.Loop, [start]);
  else unit.emit(null, Op.Loop, [next]);
  unit.place(otherwise);
  statements(unit, node.orelse);
  unit.place(end);
}
