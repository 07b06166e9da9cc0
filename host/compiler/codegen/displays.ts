// Lists, tuples, sets and dicts.

import type * as ast from "../ast.ts";
import { consumed, lend, Op, type Source } from "../bytecode/code.ts";
import type { ConstantValue } from "../constant.ts";
import { ANYWHERE, type Target } from "./builder.ts";
import { evaluate } from "./expressions.ts";
import { tupleOf } from "./fold.ts";
import type { Unit } from "./unit.ts";

/** The most items that one instruction builds from. The rest are added one by one, which keeps frames small. */
export const CHUNK_SIZE = 32;

export function constantNode(position: ast.Position, value: ConstantValue): ast.Constant {
  const { lineno, col_offset, end_lineno, end_col_offset } = position;
  return { kind: "Constant", value, string_kind: null, lineno, col_offset, end_lineno, end_col_offset };
}

/** `items` are values that come first and have been evaluated already, from `mark` up. */
export function display(
  unit: Unit,
  position: ast.Position,
  kind: "List" | "Tuple" | "Set" | "FrozenSet",
  elements: readonly ast.Expression[],
  target: Target,
  items: Source[] = [],
  mark = unit.top,
): Source {
  const isSet = kind === "Set" || kind === "FrozenSet";
  let isConstant = items.length === 0;
  let next = 0;
  while (next < elements.length && elements[next].kind !== "Starred" && (isConstant || items.length < CHUNK_SIZE)) {
    const item = evaluate(unit, elements[next++]);
    isConstant &&= unit.valueOf(item) !== undefined;
    items.push(item);
  }

  const build = isSet ? Op.BuildSet : Op.BuildList;
  const extend = isSet ? Op.SetUpdate : Op.ListExtend;
  if (next === elements.length) {
    // A set of constants goes through a frozenset, because in CPython that decides the order of its items.
    if (isConstant && (kind === "Tuple" || kind === "FrozenSet" || items.length > (isSet ? 2 : CHUNK_SIZE))) {
      const constant = unit.constant({
        kind: isSet ? "frozenset" : "tuple",
        items: items.map((item) => unit.valueOf(item)!),
      });
      if (kind === "Tuple" || kind === "FrozenSet") return constant;
      const collection = unit.produce(position, build, mark, ANYWHERE, []);
      unit.emit(position, extend, [lend(collection), constant]);
      return collection;
    }
    return unit.produce(position, kind === "Tuple" ? Op.BuildTuple : build, mark, target, items);
  }

  const collection = unit.produce(position, build, mark, ANYWHERE, items);
  for (const element of elements.slice(next)) {
    if (element.kind === "Starred") unit.emit(position, extend, [lend(collection), evaluate(unit, element.value)]);
    else unit.emit(position, isSet ? Op.SetAdd : Op.ListAppend, [lend(collection), evaluate(unit, element)]);
    unit.top = mark + 1;
  }
  return kind === "Tuple" ? unit.produce(position, Op.ListToTuple, mark, target, [collection]) : collection;
}

/** For a value that is only searched or iterated, where a list can be a tuple and a set of constants frozen. */
export function evaluateContainer(unit: Unit, node: ast.Expression): Source {
  if (node.kind !== "List" && node.kind !== "Set") return evaluate(unit, node);
  return display(unit, node, node.kind === "List" ? "Tuple" : "FrozenSet", node.elts, ANYWHERE);
}

/** Builds a tuple from values that have been evaluated from `mark` up. */
export function buildTuple(unit: Unit, position: ast.Position, mark: number, items: Source[]): Source {
  const values = items.map((item) => unit.valueOf(item));
  if (values.every((value) => value !== undefined)) return unit.constant(tupleOf(values));
  return unit.produce(position, Op.BuildTuple, mark, ANYWHERE, items);
}

/** A null key stands for `**value`. */
export function dictionary(
  unit: Unit,
  position: ast.Position,
  keys: readonly (ast.Expression | null)[],
  values: readonly ast.Expression[],
  target: Target,
  evaluateValue: (unit: Unit, value: ast.Expression) => Source = evaluate,
): Source {
  const mark = unit.top;
  const items: Source[] = [];
  let next = 0;
  for (; next < keys.length && keys[next] !== null && items.length < CHUNK_SIZE; next++) {
    items.push(evaluate(unit, keys[next]!), evaluateValue(unit, values[next]));
  }
  if (next === keys.length) return unit.produce(position, Op.BuildDict, mark, target, items);

  const dict = lend(unit.produce(position, Op.BuildDict, mark, ANYWHERE, items));
  for (; next < keys.length; next++) {
    const key = keys[next];
    if (key === null) unit.emit(position, Op.DictUpdate, [dict, evaluate(unit, values[next])]);
    else unit.emit(position, Op.DictAdd, [dict, evaluate(unit, key), evaluateValue(unit, values[next])]);
    unit.top = mark + 1;
  }
  return consumed(mark);
}
