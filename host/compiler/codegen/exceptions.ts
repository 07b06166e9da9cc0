// `try` and `with`. Each reserves its lowest temporary for the exception that was being handled before, so that
// unwinding to a cleanup can release everything above it.

import type * as ast from "../ast.ts";
import { borrowed, consumed, type Handler, NOTHING, Op } from "../bytecode/code.ts";
import { SPECIAL_METHODS } from "../bytecode/instructions.ts";
import { errorAt } from "../errors.ts";
import { assign } from "./assignments.ts";
import { ANYWHERE, DISCARD, type Label } from "./builder.ts";
import { jumpIfCompared } from "./conditions.ts";
import { awaitValue, evaluate } from "./expressions.ts";
import { clearName, storeName, targetFor } from "./names.ts";
import { statements } from "./statements.ts";
import type { Unit } from "./unit.ts";

type Try = ast.Try | ast.TryStar;

function leaveHandler(unit: Unit, saved: number): void {
  unit.emit(null, Op.LeaveHandler, [consumed(saved)]);
}

/** Starts the code of a handler. Gives the cleanup that restores `saved` if that code raises. */
function enterHandler(unit: Unit, position: ast.Position | null, handler: Handler, saved: number): Handler {
  unit.placeHandler(handler);
  unit.emit(position, Op.EnterHandler, [saved, borrowed(handler.register)]);
  unit.top = saved + 1;
  const cleanup = unit.newCleanup(() => leaveHandler(unit, saved));
  unit.top = handler.register + 1;
  return cleanup;
}

function reraise(unit: Unit, saved: number, exception: number, position: ast.Position | null = null): void {
  unit.emit(position, Op.LeaveHandler, [consumed(saved)]);
  unit.emit(null, Op.Reraise, [consumed(exception)]);
}

export function tryStatement(unit: Unit, node: Try): void {
  unit.markLine(node);
  if (node.finalbody.length === 0) return tryExcept(unit, node);

  const saved = unit.top++;
  const handler = unit.newHandler();
  const end = unit.newLabel();
  unit.pushBlock(node, handler, {
    assigns: true,
    leave: (position, pending) => {
      // The block may itself leave early, and the value that was to be returned is then dropped.
      if (pending !== null) unit.pushBlock(position, unit.handler, { leave: () => unit.drop(consumed(pending)) });
      statements(unit, node.finalbody);
      if (pending !== null) unit.popBlock();
    },
  });
  if (node.handlers.length > 0) tryExcept(unit, node);
  else statements(unit, node.body);
  unit.popBlock();
  unit.top = saved;
  statements(unit, node.finalbody);
  unit.jump(end);

  unit.pushBlock(node, enterHandler(unit, null, handler, saved), {
    leave: () => {
      unit.drop(consumed(handler.register));
      leaveHandler(unit, saved);
    },
  });
  statements(unit, node.finalbody);
  unit.popBlock();
  reraise(unit, saved, handler.register);
  unit.place(end);
}

function tryExcept(unit: Unit, node: Try): void {
  const saved = unit.top++;
  const handler = unit.newHandler();
  const end = unit.newLabel();
  unit.pushBlock(node, handler, {});
  statements(unit, node.body);
  unit.popBlock();
  unit.top = saved;
  statements(unit, node.orelse);
  unit.jump(end);

  const cleanup = enterHandler(unit, null, handler, saved);
  if (node.kind === "Try") exceptClauses(unit, node, cleanup, saved, end);
  else exceptStarClauses(unit, node, cleanup, saved, end);
  unit.top = saved;
  unit.place(end);
}

function exceptClauses(unit: Unit, node: ast.Try, cleanup: Handler, saved: number, end: Label): void {
  const exception = saved + 1;
  for (const clause of node.handlers) {
    const { type, name } = clause;
    if (type === null && clause !== node.handlers.at(-1)) throw errorAt(clause, "default 'except:' must be last");
    const next = unit.newLabel();
    unit.top = exception + 1;
    unit.pushBlock(clause, cleanup, { leave: () => leaveHandler(unit, saved) });
    if (type !== null) unit.emit(clause, Op.JumpUnlessMatches, [next, borrowed(exception), evaluate(unit, type)]);
    bindException(unit, clause, exception);
    const clear = name === null ? undefined : () => clearName(unit, name);
    unit.pushBlock(clause, clear ? unit.newCleanup(clear) : cleanup, { assigns: name !== null, leave: clear });
    statements(unit, clause.body);
    unit.popBlock();
    unit.popBlock();
    leaveHandler(unit, saved);
    clear?.();
    unit.jump(end);
    unit.place(next);
  }
  reraise(unit, saved, exception, node.handlers.at(-1));
}

/** Consumes the exception, which is in the highest temporary. */
function bindException(unit: Unit, clause: ast.ExceptHandler, exception: number): void {
  if (clause.name === null) unit.drop(consumed(exception), clause);
  else storeName(unit, clause, clause.name, consumed(exception));
  unit.top = exception;
}

function exceptStarClauses(unit: Unit, node: ast.TryStar, cleanup: Handler, saved: number, end: Label): void {
  const [original, raised, rest, match] = [saved + 1, saved + 2, saved + 3, saved + 4];
  unit.pushBlock(node, cleanup, { isExceptStar: true });
  unit.emit(node.handlers[0], Op.BuildList, [raised]);
  unit.move(null, rest, borrowed(original));
  for (const clause of node.handlers) {
    const [unmatched, next] = [unit.newLabel(), unit.newLabel()];
    unit.top = match;
    const operands = [consumed(rest), evaluate(unit, clause.type!)];
    unit.emit(clause, Op.Unpack, [unit.callIntrinsic(clause, match, ANYWHERE, "match_group", operands), match, rest]);
    jumpIfCompared(unit, clause, "Is", borrowed(match), unit.constant(null), true, unmatched);
    unit.drop(unit.produce(clause, Op.EnterHandler, match + 1, ANYWHERE, [borrowed(match)]));
    bindException(unit, clause, match);

    const failed = unit.newHandler();
    const finished = unit.newLabel();
    unit.pushBlock(clause, failed, {});
    statements(unit, clause.body);
    unit.popBlock();
    unit.jump(finished);
    unit.placeHandler(failed);
    unit.emit(null, Op.ListAppend, [borrowed(raised), consumed(failed.register)]);
    unit.place(finished);
    if (clause.name !== null) clearName(unit, clause.name);
    unit.jump(next);
    unit.place(unmatched);
    unit.drop(consumed(match), clause);
    unit.place(next);
  }
  unit.top = match;
  const result = unit.callIntrinsic(null, original, ANYWHERE, "merge_raised", [original, raised, rest].map(consumed));
  unit.popBlock();
  const handled = unit.newLabel();
  jumpIfCompared(unit, null, "Is", borrowed(original), unit.constant(null), true, handled);
  reraise(unit, saved, original);
  unit.place(handled);
  unit.drop(result);
  leaveHandler(unit, saved);
  unit.jump(end);
}

export function withStatement(unit: Unit, node: ast.With | ast.AsyncWith, index: number): void {
  const { context_expr: position, optional_vars: variable } = node.items[index];
  const isAsync = node.kind === "AsyncWith";
  const saved = unit.top;
  const [exit, enter] = [saved + 1, saved + 3];

  const manager = evaluate(unit, position);
  const lent = manager === consumed(saved) ? borrowed(saved) : manager;
  unit.emit(position, Op.LoadSpecial, [exit, lent, SPECIAL_METHODS.indexOf(isAsync ? "__aexit__" : "__exit__")]);
  unit.emit(position, Op.LoadSpecial, [enter, manager, SPECIAL_METHODS.indexOf(isAsync ? "__aenter__" : "__enter__")]);
  const isStoredApart = isAsync || (variable !== null && variable.lineno !== position.lineno);
  const target = isStoredApart ? ANYWHERE : variable === null ? DISCARD : targetFor(unit, variable);
  let value = unit.produceResult(position, Op.Call, enter, target, [consumed(enter), consumed(enter + 1), 0]);
  if (isAsync) value = awaitValue(unit, position, enter, value, "__aenter__");

  const leave = (): void => {
    const mark = unit.top;
    const none = unit.constant(null);
    const operands = [consumed(exit), consumed(exit + 1), 0, none, none, none];
    const result = unit.produceResult(position, Op.Call, mark, isAsync ? ANYWHERE : DISCARD, operands);
    if (isAsync) unit.drop(awaitValue(unit, position, mark, result, "__aexit__"));
    unit.top = mark;
  };
  unit.top = enter;
  const handler = unit.newHandler();
  unit.pushBlock(position, handler, { leave });
  unit.top = enter + 1;
  if (variable === null) unit.drop(value, position);
  else if (value !== NOTHING) assign(unit, variable, value);
  unit.top = enter;
  if (index + 1 < node.items.length) withStatement(unit, node, index + 1);
  else statements(unit, node.body);
  unit.popBlock();
  unit.top = enter;
  leave();
  const [unsuppressed, end] = [unit.newLabel(), unit.newLabel()];
  unit.jump(end);

  const outer = unit.handler;
  const exception = handler.register;
  unit.handler = enterHandler(unit, position, handler, saved);
  const operands = [consumed(exit), consumed(exit + 1), borrowed(exception)];
  let verdict = unit.produce(position, Op.CallExit, exception + 1, ANYWHERE, operands);
  if (isAsync) verdict = awaitValue(unit, position, exception + 1, verdict, "__aexit__");
  unit.emit(position, Op.JumpIf, [unsuppressed, verdict, 0]);
  unit.handler = outer;
  unit.drop(consumed(exception), position);
  leaveHandler(unit, saved);
  unit.jump(end);
  unit.place(unsuppressed);
  reraise(unit, saved, exception);
  unit.place(end);
  unit.top = saved;
}
