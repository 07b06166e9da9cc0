// Annotations, which are evaluated on demand by an `__annotate__` function, or kept as text under the future import.

import type * as ast from "../ast.ts";
import { borrowed, CodeFlag, consumed, NOTHING, Op, type Source } from "../bytecode/code.ts";
import { type Scope, ScopeKind } from "../scopes/scope.ts";
import { annotationsOf } from "../scopes/table.ts";
import { assignValue } from "./assignments.ts";
import { ANYWHERE, DISCARD } from "./builder.ts";
import { jumpIfCompared } from "./conditions.ts";
import { constantNode, dictionary } from "./displays.ts";
import { discard, evaluate } from "./expressions.ts";
import { type FunctionParts, loadLocal, loadName, makeFunction, storeName } from "./names.ts";
import { freeNamesOf, qualify, type Unit } from "./unit.ts";
import { unparse } from "./unparse.ts";

const REACHED = "__conditional_annotations__";
/** `annotationlib.Format.VALUE_WITH_FAKE_GLOBALS`. The later formats are built on top of it by the library. */
const LAST_NATIVE_FORMAT = 2n;

function keepsText(unit: Unit): boolean {
  return (unit.compilation.flags & CodeFlag.FutureAnnotations) !== 0;
}

/** Makes a function that takes a format and returns what `body` computes. */
export function makeEvaluator(
  unit: Unit,
  position: ast.Position,
  scope: Scope,
  parts: FunctionParts,
  body: (child: Unit) => Source,
  mayBeCode = false,
): Source {
  const code = unit.compileChild(scope, scope.name, position.lineno, (child) => {
    child.argumentCount = child.positionalOnlyCount = 1;
    if (scope.kind === ScopeKind.Annotation) child.locals[0].name = "format";
    const { top } = child;
    const supported = child.newLabel();
    jumpIfCompared(child, position, "Gt", borrowed(0), child.constant(LAST_NATIVE_FORMAT), false, supported);
    child.emit(position, Op.Raise, [child.intrinsic(position, "NotImplementedError"), NOTHING]);
    child.top = top;
    child.place(supported);
    child.emit(position, Op.Return, [body(child)]);
  });
  // Few are ever called, so a function makes its own from the code if it is asked for it.
  if (mayBeCode && freeNamesOf(scope).length === 0) return unit.constant(code);
  return makeFunction(unit, position, unit.top, ANYWHERE, scope, code, parts);
}

/** A starred type, as in `*args: *Ts`, stands for the one item that it unpacks to. */
export function evaluateType(unit: Unit, node: ast.Expression): Source {
  if (node.kind !== "Starred") return evaluate(unit, node);
  const mark = unit.top;
  unit.emit(node, Op.Unpack, [evaluate(unit, node.value), unit.destination(mark, ANYWHERE)]);
  return consumed(mark);
}

export function annotateFunction(unit: Unit, node: ast.FunctionDef | ast.AsyncFunctionDef): Source {
  const annotations = annotationsOf(node);
  if (annotations.length === 0 || unit.compilation.hidden) return NOTHING;
  const body = (child: Unit): Source => {
    child.qualifiedName = `${qualify(unit, unit.scopeOf(node), node.name)}.__annotate__`;
    const keys = annotations.map(([name]) => constantNode(node, child.scope.mangle(name)));
    const values = annotations.map(([, value]) => (keepsText(unit) ? constantNode(value, unparse(value)) : value));
    return dictionary(child, node, keys, values, ANYWHERE, evaluateType);
  };
  return makeEvaluator(unit, node, unit.scopeOf(node.args), {}, body, true);
}

/** Prepares the body of a module or class for its annotated assignments. */
export function startAnnotations(unit: Unit, position: ast.Position): void {
  const { scope, top } = unit;
  if (scope.hasConditionalAnnotations) {
    const reached = unit.produce(position, Op.BuildSet, top, ANYWHERE, []);
    if (scope.kind === ScopeKind.Class) unit.emit(position, Op.StoreCell, [unit.register(REACHED), reached]);
    else storeName(unit, position, REACHED, reached);
  }
  if (scope.hasAnnotations && keepsText(unit)) {
    const namespace = unit.produce(position, Op.LoadNamespace, top, ANYWHERE, []);
    unit.callIntrinsic(position, top, DISCARD, "set_up_annotations", [namespace]);
  }
  unit.top = top;
}

/** Gives a module or class its `__annotate__` function. */
export function defineAnnotate(unit: Unit, position: ast.Position): void {
  const { scope, top } = unit;
  if (scope.annotations.size === 0 || keepsText(unit) || unit.compilation.hidden) return;
  const isClass = scope.kind === ScopeKind.Class;
  const annotate = makeEvaluator(unit, position, scope.annotationScope!, {}, (child) => {
    const dict = child.top;
    child.produce(position, Op.BuildDict, dict, ANYWHERE, []);
    for (const [node, number] of scope.annotations) {
      const skip = child.newLabel();
      if (number !== null) {
        const reached = isClass
          ? loadLocal(child, node, child.freeRegisters.get(REACHED)!)
          : loadName(child, node, REACHED);
        jumpIfCompared(child, node, "In", child.constant(BigInt(number)), reached, false, skip);
        child.top = dict + 1;
      }
      const name = child.constant(scope.mangle((node.target as ast.Name).id));
      child.emit(node, Op.DictAdd, [borrowed(dict), name, evaluate(child, node.annotation)]);
      child.top = dict + 1;
      child.place(skip);
    }
    return consumed(dict);
  });
  storeName(unit, position, isClass ? "__annotate_func__" : "__annotate__", annotate);
  unit.top = top;
}

export function annotatedAssignment(unit: Unit, node: ast.AnnAssign): void {
  const { target, value } = node;
  const { scope, top } = unit;
  if (value !== null) {
    assignValue(unit, target, value);
    unit.top = top;
  } else if (target.kind === "Attribute" || target.kind === "Subscript") {
    discard(unit, target.value);
    if (target.kind === "Subscript") discardIndex(unit, target.slice);
  }
  if (scope.isFunctionLike || target.kind !== "Name" || !node.simple) return;

  const number = scope.annotations.get(node) ?? null;
  if (keepsText(unit)) {
    const annotations = unit.produce(node, Op.LoadName, top, ANYWHERE, [unit.addConstant("__annotations__")]);
    const operands = [annotations, unit.constant(scope.mangle(target.id)), unit.constant(unparse(node.annotation))];
    unit.emit(node, Op.StoreItem, operands);
  } else if (number !== null) {
    const reached =
      scope.kind === ScopeKind.Class ? loadLocal(unit, node, unit.register(REACHED)) : loadName(unit, node, REACHED);
    unit.emit(node, Op.SetAdd, [reached, unit.constant(BigInt(number))]);
  }
}

/** An annotated subscript with no value still evaluates its parts. */
function discardIndex(unit: Unit, node: ast.Expression): void {
  if (node.kind === "Tuple") return node.elts.forEach((element) => discardIndex(unit, element));
  for (const part of node.kind === "Slice" ? [node.lower, node.upper, node.step] : [node]) {
    if (part !== null) discard(unit, part);
  }
}
