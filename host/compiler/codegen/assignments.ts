import type * as ast from "../ast.ts";
import { borrowed, indexOf, lend, Op, type Source, tagOf } from "../bytecode/code.ts";
import { SourceTag } from "../bytecode/format.ts";
import { BINARY_OPERATORS } from "../bytecode/instructions.ts";
import { errorAt } from "../errors.ts";
import { ScopeKind } from "../scopes/scope.ts";
import { ANYWHERE, type Target } from "./builder.ts";
import { CHUNK_SIZE } from "./displays.ts";
import { binaryOperator, evaluate, evaluateInto, positionAtName } from "./expressions.ts";
import { deleteName, loadName, storeName, targetFor } from "./names.ts";
import type { Unit } from "./unit.ts";

/** CPython's limit. */
const MOST_TARGETS_BEFORE_STAR = 256;

function isSequence(node: ast.Expression): node is ast.Tuple | ast.List {
  return node.kind === "Tuple" || node.kind === "List";
}

/** Stores a value that has been evaluated. */
export function assign(unit: Unit, node: ast.Expression, value: Source): void {
  const mark = unit.top;
  switch (node.kind) {
    case "Name":
      storeName(unit, node, node.id, value);
      break;
    case "Attribute":
      noteStaticAttribute(unit, node);
      unit.emit(positionAtName(node, node), Op.StoreAttribute, [
        evaluate(unit, node.value),
        unit.mangledName(node.attr),
        value,
      ]);
      break;
    case "Subscript":
      unit.emit(node, Op.StoreItem, [evaluate(unit, node.value), evaluate(unit, node.slice), value]);
      break;
    case "Tuple":
    case "List":
      unpack(unit, node, value);
      break;
    default:
      throw errorAt(node, "starred assignment target must be in a list or tuple");
  }
  unit.top = mark;
}

function noteStaticAttribute(unit: Unit, { value, attr }: ast.Attribute): void {
  if (value.kind !== "Name" || value.id !== "self") return;
  let owner = unit.parent;
  while (owner !== null && owner.scope.kind !== ScopeKind.Class) owner = owner.parent;
  owner?.staticAttributes.add(attr);
}

function unpack(unit: Unit, node: ast.Tuple | ast.List, value: Source): void {
  const star = node.elts.findIndex(({ kind }) => kind === "Starred");
  if (star !== node.elts.findLastIndex(({ kind }) => kind === "Starred")) {
    throw errorAt(node, "multiple starred expressions in assignment");
  }
  if (star >= MOST_TARGETS_BEFORE_STAR) throw errorAt(node, "too many expressions in star-unpacking assignment");
  const elements = node.elts.map((element) => (element.kind === "Starred" ? element.value : element));
  // Locals are written at once, as far as the first target that could read them or raise, or has its own line.
  const registers: number[] = [];
  for (const element of elements) {
    const local = targetFor(unit, element);
    if (local < 0 || element.lineno !== node.lineno) break;
    registers.push(local);
  }
  // The others wait in temporaries, with the first to be stored on top.
  unit.top += elements.length - registers.length;
  for (let register = unit.top - 1; registers.length < elements.length; register--) registers.push(register);
  if (star < 0) unit.emit(node, Op.Unpack, [value].concat(registers));
  else unit.emit(node, Op.UnpackStar, [value, star].concat(registers));
  elements.forEach((element, index) => assign(unit, element, unit.sourceOf(registers[index])));
}

/** Evaluates and stores. The caller frees the temporaries. */
export function assignValue(unit: Unit, target: ast.Expression, value: ast.Expression): void {
  if (isSequence(target) && isSequence(value) && target.elts.length === value.elts.length) {
    const isPlain = [...target.elts, ...value.elts].every(({ kind }) => kind !== "Starred");
    if (isPlain && value.elts.length > 0 && value.elts.length <= CHUNK_SIZE) {
      return assignInParallel(unit, target.elts, value.elts);
    }
  }
  const start = unit.instructions.length;
  assign(unit, target, evaluate(unit, value, localFor(unit, target)));
  // `x = x` needs no instruction, but is still a line.
  if (value.kind === "Name" && unit.instructions.length === start + 1) unit.markLine(target);
}

/**
 * The local that a value can be computed into. Variables are numbered in the order of their first mention, and
 * `locals()` shows that order, so a new variable must not get ahead of one that `:=` introduces.
 */
function localFor(unit: Unit, target: ast.Expression): Target {
  return unit.rebindings === undefined ? targetFor(unit, target) : ANYWHERE;
}

/** `a, b = x, y` without the tuple. */
function assignInParallel(unit: Unit, targets: readonly ast.Expression[], values: readonly ast.Expression[]): void {
  const locals = targets.map((target) => targetFor(unit, target));
  const last = targets.length - 1;
  const sources: Source[] = [];
  values.forEach((value, index) => {
    // The last value can go straight to its local if the order of the stores cannot be told.
    const goesFirst =
      index === last &&
      locals.every((local) => local >= 0) &&
      locals.indexOf(locals[last]) === last &&
      !sources.includes(borrowed(locals[last]));
    if (goesFirst) return void sources.push(evaluateInto(unit, value, locals[last]));
    const source = evaluate(unit, value);
    const isOverwritten =
      tagOf(source) === SourceTag.Borrowed &&
      targets.some((target, earlier) => earlier < index && (isSequence(target) || locals[earlier] === indexOf(source)));
    sources.push(isOverwritten ? unit.snapshot(value, source) : source);
  });
  targets.forEach((target, index) => assign(unit, target, sources[index]));
}

export function assignment(unit: Unit, { targets, value }: ast.Assign): void {
  if (targets.length === 1) return assignValue(unit, targets[0], value);
  let source = evaluate(unit, value);
  if (targets.some(isSequence)) source = unit.snapshot(value, source);
  targets.forEach((target, index) => assign(unit, target, index < targets.length - 1 ? lend(source) : source));
}

export function augmentedAssignment(unit: Unit, node: ast.AugAssign): void {
  const { target } = node;
  const combine = (mark: number, current: Source, destination: Target): Source => {
    const operands = [current, evaluate(unit, node.value), binaryOperator(node.op) + BINARY_OPERATORS.length];
    return unit.produce(node, Op.Binary, mark, destination, operands);
  };
  if (target.kind === "Name") {
    storeName(unit, target, target.id, combine(unit.top, loadName(unit, target, target.id), targetFor(unit, target)));
  } else if (target.kind === "Attribute") {
    const position = positionAtName(target, target);
    const owner = evaluate(unit, target.value);
    const name = unit.mangledName(target.attr);
    const mark = unit.top;
    const current = unit.produce(position, Op.LoadAttribute, mark, ANYWHERE, [lend(owner), name]);
    unit.emit(position, Op.StoreAttribute, [owner, name, combine(mark, current, ANYWHERE)]);
  } else if (target.kind === "Subscript") {
    const container = evaluate(unit, target.value);
    const key = evaluate(unit, target.slice);
    const mark = unit.top;
    const current = unit.produce(target, Op.LoadItem, mark, ANYWHERE, [lend(container), lend(key)]);
    unit.emit(target, Op.StoreItem, [container, key, combine(mark, current, ANYWHERE)]);
  }
}

export function deleteTarget(unit: Unit, node: ast.Expression): void {
  const mark = unit.top;
  if (node.kind === "Name") {
    deleteName(unit, node, node.id);
  } else if (node.kind === "Attribute") {
    unit.emit(positionAtName(node, node), Op.DeleteAttribute, [
      evaluate(unit, node.value),
      unit.mangledName(node.attr),
    ]);
  } else if (node.kind === "Subscript") {
    unit.emit(node, Op.DeleteItem, [evaluate(unit, node.value), evaluate(unit, node.slice)]);
  } else if (isSequence(node)) {
    for (const element of node.elts) deleteTarget(unit, element);
  }
  unit.top = mark;
}
