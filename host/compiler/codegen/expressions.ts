// Expressions. A target local is written only by the last instruction on each path, so that the rest of the
// expression still sees its old value, and an exception leaves it alone.

import type * as ast from "../ast.ts";
import { consumed, lend, Op, type Source } from "../bytecode/code.ts";
import { AWAIT_REASONS, BINARY_OPERATORS, UNARY_OPERATORS } from "../bytecode/instructions.ts";
import { errorAt } from "../errors.ts";
import { ANYWHERE, DISCARD, type Target } from "./builder.ts";
import { finishCall, firstOperandOfCall } from "./calls.ts";
import { comprehension } from "./comprehensions.ts";
import { booleanOperation, comparison, conditionalExpression } from "./conditions.ts";
import { lambda } from "./definitions.ts";
import { dictionary, display } from "./displays.ts";
import { foldBinary, foldUnary } from "./fold.ts";
import { countRebindings, loadName, storeName, targetFor } from "./names.ts";
import { formattedValue, interpolation, joinedString, percentFormat, templateString } from "./strings.ts";
import type { Unit } from "./unit.ts";
import { checkSubscript } from "./warnings.ts";

export const OPERATOR_SYMBOLS = {
  Add: "+",
  Sub: "-",
  Mult: "*",
  MatMult: "@",
  Div: "/",
  Mod: "%",
  Pow: "**",
  LShift: "<<",
  RShift: ">>",
  BitOr: "|",
  BitXor: "^",
  BitAnd: "&",
  FloorDiv: "//",
} as const;

export const UNARY_SYMBOLS = { USub: "-", UAdd: "+", Invert: "~" } as const;

export function binaryOperator(operator: ast.Operator): number {
  return BINARY_OPERATORS.indexOf(OPERATOR_SYMBOLS[operator]);
}

/**
 * Gives a constant, a borrowed local, or the lowest temporary that was free, which the caller must consume. `target` is
 * a wish: the value is there only if the result says so.
 */
export function evaluate(unit: Unit, node: ast.Expression, target: Target = ANYWHERE): Source {
  const mark = unit.top;
  switch (node.kind) {
    case "Constant":
      return unit.constant(node.value);
    case "Name":
      if (node.id === "__debug__") return unit.constant(unit.compilation.optimize === 0);
      return loadName(unit, node, node.id, target);
    case "BinOp":
    case "Attribute":
    case "Subscript":
    case "Call":
      return chain(unit, node, target);
    case "UnaryOp":
      return unary(unit, node, target);
    case "BoolOp":
      return booleanOperation(unit, node, target);
    case "Compare":
      return comparison(unit, node, target);
    case "IfExp":
      return conditionalExpression(unit, node, target);
    case "NamedExpr":
      return namedExpression(unit, node);
    case "Lambda":
      return lambda(unit, node, target);
    case "List":
    case "Tuple":
    case "Set":
      return display(unit, node, node.kind, node.elts, target);
    case "Dict":
      return dictionary(unit, node, node.keys, node.values, target);
    case "ListComp":
    case "SetComp":
    case "DictComp":
    case "GeneratorExp":
      return comprehension(unit, node, target);
    case "JoinedStr":
      return joinedString(unit, node, node.values, target);
    case "FormattedValue":
      return formattedValue(unit, node, target);
    case "TemplateStr":
      return templateString(unit, node, target);
    case "Interpolation":
      return interpolation(unit, node);
    case "Slice": {
      const bounds = [node.lower, node.upper, node.step].map((bound) => evaluateOrNone(unit, bound));
      return unit.produce(node, Op.BuildSlice, mark, target, bounds);
    }
    case "Await":
      return awaitValue(unit, node, mark, evaluate(unit, node.value));
    case "Yield":
      if (!unit.scope.isFunctionLike) throw errorAt(node, "'yield' outside function");
      return unit.produceResult(node, Op.Yield, mark, target, [evaluateOrNone(unit, node.value)]);
    case "YieldFrom":
      if (!unit.scope.isFunctionLike) throw errorAt(node, "'yield from' outside function");
      if (unit.scope.isCoroutine) throw errorAt(node, "'yield from' inside async function");
      return unit.delegate(node, Op.GetYieldFromIterator, mark, [evaluate(unit, node.value)]);
    case "Starred":
      throw errorAt(node, "can't use starred expression here");
  }
}

export function evaluateOrNone(unit: Unit, node: ast.Expression | null): Source {
  return node === null ? unit.constant(null) : evaluate(unit, node);
}

/** Puts the value in `target` if that is a local, and otherwise in the lowest free temporary. */
export function evaluateInto(unit: Unit, node: ast.Expression, target: Target): Source {
  const mark = unit.top;
  const value = evaluate(unit, node, target >= 0 ? target : ANYWHERE);
  const register = unit.destination(mark, target);
  unit.move(node, register, value);
  return unit.sourceOf(register);
}

export function discard(unit: Unit, node: ast.Expression): void {
  const mark = unit.top;
  unit.drop(evaluate(unit, node, DISCARD));
  unit.top = mark;
}

export function awaitValue(
  unit: Unit,
  position: ast.Position,
  mark: number,
  value: Source,
  reason: (typeof AWAIT_REASONS)[number] = "await",
): Source {
  return unit.delegate(position, Op.GetAwaitable, mark, [value, AWAIT_REASONS.indexOf(reason)]);
}

/** Where an expression spans lines, what it does with an attribute is reported on the line of the attribute's name. */
export function positionAtName(position: ast.Position, attribute: ast.Attribute): ast.Position {
  const lineno = attribute.end_lineno;
  if (position.lineno === lineno) return position;
  const column = attribute.end_col_offset - [...attribute.attr].length;
  const end_lineno = Math.max(lineno, position.end_lineno);
  if (column < 0) return { lineno, end_lineno, col_offset: -1, end_col_offset: -1 };
  const end_col_offset = lineno === end_lineno ? Math.max(column, position.end_col_offset) : position.end_col_offset;
  return { lineno, end_lineno, col_offset: column, end_col_offset };
}

type Link = ast.BinOp | ast.Attribute | ast.Subscript | ast.Call;

/** These nest to the left without limit, so the chain is walked with a loop. */
function chain(unit: Unit, last: Link, target: Target): Source {
  const mark = unit.top;
  const links: Link[] = [];
  let node: ast.Expression = last;
  for (;;) {
    const link: ast.Expression = node;
    if (link.kind === "BinOp") node = link.left;
    else if (link.kind === "Call") node = firstOperandOfCall(unit, link);
    else if (link.kind === "Attribute" || link.kind === "Subscript") node = link.value;
    else break;
    links.push(link);
  }
  let value = evaluate(unit, node);
  for (let index = links.length - 1; index >= 0; index--) {
    value = finishLink(unit, links[index], value, mark, index === 0 ? target : ANYWHERE);
  }
  return value;
}

function finishLink(unit: Unit, node: Link, first: Source, mark: number, target: Target): Source {
  switch (node.kind) {
    case "Call":
      return finishCall(unit, node, first, mark, target);
    case "Attribute":
      return unit.produce(positionAtName(node, node), Op.LoadAttribute, mark, target, [
        first,
        unit.mangledName(node.attr),
      ]);
    case "Subscript": {
      checkSubscript(unit, node);
      const { slice } = node;
      if (slice.kind !== "Slice" || slice.step !== null) {
        return unit.produce(node, Op.LoadItem, mark, target, [first, evaluate(unit, slice)]);
      }
      const operands = [first, evaluateOrNone(unit, slice.lower), evaluateOrNone(unit, slice.upper)];
      return unit.produce(node, Op.LoadSlice, mark, target, operands);
    }
    case "BinOp": {
      const pieces = node.op === "Mod" ? percentFormat(node) : null;
      if (pieces !== null) return joinedString(unit, node, pieces, target);
      const second = evaluate(unit, node.right);
      const left = unit.valueOf(first);
      const right = unit.valueOf(second);
      const folded = left === undefined || right === undefined ? undefined : foldBinary(node.op, left, right);
      if (folded !== undefined) return unit.constant(folded);
      return unit.produce(node, Op.Binary, mark, target, [first, second, binaryOperator(node.op)]);
    }
  }
}

function unary(unit: Unit, node: ast.UnaryOp, target: Target): Source {
  const mark = unit.top;
  const operand = evaluate(unit, node.operand);
  const value = unit.valueOf(operand);
  const folded = value === undefined ? undefined : foldUnary(node.op, value);
  if (folded !== undefined) return unit.constant(folded);
  if (node.op === "Not") return unit.produce(node, Op.Not, mark, target, [operand]);
  return unit.produce(node, Op.Unary, mark, target, [operand, UNARY_OPERATORS.indexOf(UNARY_SYMBOLS[node.op])]);
}

function namedExpression(unit: Unit, node: ast.NamedExpr): Source {
  const { id } = node.target as ast.Name;
  const mark = unit.top;
  const local = targetFor(unit, node.target);
  if (local >= 0) {
    const value = evaluateInto(unit, node.value, local);
    return countRebindings(unit, id) > 1 ? unit.snapshot(node, value) : value;
  }
  storeName(unit, node.target, id, lend(evaluateInto(unit, node.value, ANYWHERE)));
  return consumed(mark);
}
