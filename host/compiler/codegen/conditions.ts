// Comparisons, boolean operators, and tests that become jumps.

import type * as ast from "../ast.ts";
import { consumed, lend, Op, type Source } from "../bytecode/code.ts";
import { COMPARISONS } from "../bytecode/instructions.ts";
import { ANYWHERE, type Label, type Target } from "./builder.ts";
import { evaluateContainer } from "./displays.ts";
import { evaluate, evaluateInto } from "./expressions.ts";
import { isTruthy } from "./fold.ts";
import type { Unit } from "./unit.ts";
import { checkIdentityTest } from "./warnings.ts";

export const COMPARISON_SYMBOLS = { Lt: "<", LtE: "<=", Eq: "==", NotEq: "!=", Gt: ">", GtE: ">=" } as const;

/** Jumps if the truth of `node` is `expected`, and otherwise goes on. */
export function jumpIf(unit: Unit, node: ast.Expression, expected: boolean, label: Label): void {
  const mark = unit.top;
  if (node.kind === "UnaryOp" && node.op === "Not") {
    jumpIf(unit, node.operand, !expected, label);
  } else if (node.kind === "BoolOp") {
    const decisive = node.op === "Or";
    const decided = decisive === expected ? label : unit.newLabel();
    for (const value of node.values.slice(0, -1)) jumpIf(unit, value, decisive, decided);
    jumpIf(unit, node.values.at(-1)!, expected, label);
    if (decided !== label) unit.place(decided);
  } else if (node.kind === "IfExp") {
    branch(unit, node, (value) => jumpIf(unit, value, expected, label));
  } else if (node.kind === "Compare") {
    const end = unit.newLabel();
    walkComparison(unit, node, expected ? end : label, (operator, left, right, failed) => {
      jumpIfCompared(unit, node, operator, left, right, failed === null && expected, failed ?? label);
    });
    unit.place(end);
  } else {
    const source = evaluate(unit, node);
    const value = unit.valueOf(source);
    if (value === undefined) unit.emit(node, Op.JumpIf, [label, source, Number(expected)]);
    else if (isTruthy(value) === expected) unit.jump(label, node);
    else unit.markLine(node);
  }
  unit.top = mark;
}

export function jumpIfCompared(
  unit: Unit,
  position: ast.Position | null,
  operator: ast.CompareOperator,
  left: Source,
  right: Source,
  expected: boolean,
  label: Label,
): void {
  if (operator === "Is" || operator === "IsNot") {
    unit.emit(position, Op.JumpIfIs, [label, left, right, Number(expected === (operator === "Is"))]);
  } else if (operator === "In" || operator === "NotIn") {
    unit.emit(position, Op.JumpIfContains, [label, left, right, Number(expected === (operator === "In"))]);
  } else {
    const number = COMPARISONS.indexOf(COMPARISON_SYMBOLS[operator]);
    unit.emit(position, Op.JumpIfCompare, [label, left, right, number, Number(expected)]);
  }
}

/** Evaluates the operands of a chain in turn. For each link but the last, `compare` jumps to `failed` if it is false. */
function walkComparison(
  unit: Unit,
  node: ast.Compare,
  whenFalse: Label,
  compare: (operator: ast.CompareOperator, left: Source, right: Source, failed: Label | null) => void,
): void {
  checkIdentityTest(unit, node);
  const leftovers: [Label, Source][] = [];
  let left = evaluate(unit, node.left);
  node.ops.forEach((operator, index) => {
    const comparator = node.comparators[index];
    if (index === node.ops.length - 1) {
      const isContainer = operator === "In" || operator === "NotIn";
      return compare(
        operator,
        left,
        isContainer ? evaluateContainer(unit, comparator) : evaluate(unit, comparator),
        null,
      );
    }
    const right = evaluate(unit, comparator);
    const failed = right === lend(right) ? whenFalse : unit.newLabel();
    if (failed !== whenFalse) leftovers.push([failed, right]);
    compare(operator, left, lend(right), failed);
    left = right;
  });
  if (leftovers.length === 0) return;
  const end = unit.newLabel();
  unit.jump(end);
  for (const [failed, leftover] of leftovers) {
    unit.place(failed);
    unit.drop(leftover, node);
    unit.jump(whenFalse);
  }
  unit.place(end);
}

export function comparison(unit: Unit, node: ast.Compare, target: Target): Source {
  const mark = unit.top;
  const isChain = node.ops.length > 1;
  const result = isChain || target < 0 ? mark : target;
  if (isChain) unit.top++;
  const end = unit.newLabel();
  walkComparison(unit, node, end, (operator, left, right, failed) => {
    if (operator === "Is" || operator === "IsNot") {
      unit.emit(node, Op.Is, [result, left, right, Number(operator === "Is")]);
    } else if (operator === "In" || operator === "NotIn") {
      unit.emit(node, Op.Contains, [result, left, right, Number(operator === "In")]);
    } else {
      unit.emit(node, Op.Compare, [result, left, right, COMPARISONS.indexOf(COMPARISON_SYMBOLS[operator])]);
    }
    if (failed === null) return;
    unit.emit(node, Op.JumpIf, [failed, lend(consumed(result)), 0]);
    unit.drop(consumed(result));
  });
  unit.place(end);
  return unit.sourceOf(unit.destination(mark, isChain ? ANYWHERE : target));
}

/** Calls `arm` for each value that a conditional expression can give. */
function branch(unit: Unit, node: ast.Expression, arm: (value: ast.Expression) => void): void {
  const mark = unit.top;
  const end = unit.newLabel();
  for (; node.kind === "IfExp"; node = node.orelse) {
    const otherwise = unit.newLabel();
    jumpIf(unit, node.test, false, otherwise);
    arm(node.body);
    unit.jump(end);
    unit.top = mark;
    unit.place(otherwise);
  }
  arm(node);
  unit.place(end);
}

export function conditionalExpression(unit: Unit, node: ast.IfExp, target: Target): Source {
  const mark = unit.top;
  branch(unit, node, (value) => evaluateInto(unit, value, target));
  return unit.sourceOf(unit.destination(mark, target));
}

export function booleanOperation(unit: Unit, node: ast.BoolOp, target: Target): Source {
  const mark = unit.top;
  const result = target >= 0 ? target : mark;
  const decisive = node.op === "Or";
  const end = unit.newLabel();
  /** Reached with the deciding value in the temporary `mark`. */
  const decided = unit.newLabel();
  let needsMove = false;

  const finishIfDecisive = (value: ast.Expression): void => {
    const next = unit.newLabel();
    if (value.kind === "BoolOp") {
      // The truth of each value is asked for only once, however the operators nest.
      for (const inner of value.values.slice(0, -1)) {
        if (value.op === node.op) finishIfDecisive(inner);
        else jumpIf(unit, inner, !decisive, next);
      }
      finishIfDecisive(value.values.at(-1)!);
    } else {
      const source = evaluate(unit, value);
      if (source === consumed(mark)) {
        unit.emit(node, Op.JumpIf, [decided, lend(source), Number(decisive)]);
        unit.drop(source);
        needsMove = result !== mark;
      } else if (source === unit.sourceOf(result)) {
        unit.emit(node, Op.JumpIf, [end, source, Number(decisive)]);
      } else {
        unit.emit(node, Op.JumpIf, [next, source, Number(!decisive)]);
        unit.move(node, result, source);
        unit.jump(end);
      }
    }
    unit.top = mark;
    unit.place(next);
  };

  node.values.slice(0, -1).forEach(finishIfDecisive);
  const value = evaluateInto(unit, node.values.at(-1)!, target);
  if (needsMove) unit.jump(end);
  unit.place(decided);
  if (needsMove) unit.move(node, result, consumed(mark));
  unit.place(end);
  return value;
}
