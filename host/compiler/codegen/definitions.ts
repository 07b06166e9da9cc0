// Functions, classes and modules.

import type * as ast from "../ast.ts";
import { borrowed, CodeFlag, type CodeUnit, NOTHING, Op, type Source } from "../bytecode/code.ts";
import { docstringOf } from "../scopes/future.ts";
import { ScopeKind } from "../scopes/scope.ts";
import { annotateFunction, defineAnnotate, startAnnotations } from "./annotations.ts";
import { ANYWHERE, type Target } from "./builder.ts";
import { callWith } from "./calls.ts";
import { constantNode, dictionary, display } from "./displays.ts";
import { evaluate } from "./expressions.ts";
import { tupleOf } from "./fold.ts";
import { withTypeParameters } from "./generics.ts";
import { type FunctionParts, loadName, makeFunction, storeName, targetForName } from "./names.ts";
import { returnValueOf, statements } from "./statements.ts";
import { cleanDocstring } from "./strings.ts";
import { type Compilation, Unit, wholeLine } from "./unit.ts";

type FunctionDefinition = ast.FunctionDef | ast.AsyncFunctionDef;

export function compileModule(
  compilation: Compilation,
  root: Exclude<ast.Root, ast.FunctionType>,
  returnsLastValue = false,
): CodeUnit {
  const { top, rebindings } = compilation.table;
  const unit = new Unit(compilation, null, top, "<module>", 1);
  if (root.kind === "Expression") {
    unit.rebindings = rebindings.get(top);
    unit.emit(root.body, Op.Return, [evaluate(unit, root.body)]);
  } else {
    const position = root.body.at(0) ?? wholeLine(1);
    defineAnnotate(unit, position);
    const last = returnsLastValue ? root.body.at(-1) : undefined;
    namespaceBody(unit, position, last?.kind === "Expr" ? root.body.slice(0, -1) : root.body);
    if (last?.kind === "Expr") returnValueOf(unit, last);
    else unit.emit(root.body.length === 0 ? position : null, Op.Return, [unit.constant(null)]);
  }
  return unit.finish();
}

/** The body of a module or class. */
function namespaceBody(unit: Unit, position: ast.Position, body: readonly ast.Statement[]): void {
  const { isInteractive, optimize } = unit.compilation;
  startAnnotations(unit, position);
  const docstring = isInteractive && unit.parent === null ? null : docstringOf(body);
  if (docstring !== null && optimize < 2) storeName(unit, body[0], "__doc__", unit.constant(cleanDocstring(docstring)));
  statements(unit, docstring === null ? body : body.slice(1));
}

function firstLineOf(node: FunctionDefinition | ast.ClassDef): number {
  return (node.decorator_list.at(0) ?? node).lineno;
}

/** Evaluates the decorators, then `define`, applies them and binds the name. */
function decorate(unit: Unit, node: FunctionDefinition | ast.ClassDef, define: (target: Target) => Source): void {
  const decorators = node.decorator_list.map((decorator) => ({
    decorator,
    mark: unit.top,
    callee: evaluate(unit, decorator),
  }));
  const local = targetForName(unit, node.name);
  let value = define(decorators.length === 0 ? local : ANYWHERE);
  while (decorators.length > 0) {
    const { decorator, mark, callee } = decorators.pop()!;
    value = unit.call(decorator, mark, decorators.length === 0 ? local : ANYWHERE, callee, [value]);
  }
  storeName(unit, node, node.name, value);
  if (node.decorator_list.length > 0) unit.markLine(node);
}

function evaluateDefaults(unit: Unit, position: ast.Position, args: ast.Arguments): FunctionParts {
  const parts: FunctionParts = {};
  if (args.defaults.length > 0) parts.defaults = display(unit, position, "Tuple", args.defaults, ANYWHERE);
  const values = args.kw_defaults.filter((value) => value !== null);
  if (values.length > 0) {
    const keys = args.kwonlyargs
      .filter((_, index) => args.kw_defaults[index] !== null)
      .map((parameter) => constantNode(parameter, unit.scope.mangle(parameter.arg)));
    parts.keywordDefaults = dictionary(unit, position, keys, values, ANYWHERE);
  }
  return parts;
}

function declareParameters(unit: Unit, args: ast.Arguments): void {
  unit.positionalOnlyCount = args.posonlyargs.length;
  unit.argumentCount = args.posonlyargs.length + args.args.length;
  unit.keywordOnlyCount = args.kwonlyargs.length;
  if (args.vararg !== null) unit.flags |= CodeFlag.VariadicPositional;
  if (args.kwarg !== null) unit.flags |= CodeFlag.VariadicKeywords;
}

export function lambda(unit: Unit, node: ast.Lambda, target: Target): Source {
  const mark = unit.top;
  const parts = evaluateDefaults(unit, node, node.args);
  const scope = unit.scopeOf(node);
  const code = unit.compileChild(scope, scope.name, node.lineno, (child) => {
    declareParameters(child, node.args);
    child.rebindings = unit.compilation.table.rebindings.get(node);
    child.emit(node.body, Op.Return, [evaluate(child, node.body)]);
  });
  return makeFunction(unit, node, mark, target, scope, code, parts);
}

export function functionDefinition(unit: Unit, node: FunctionDefinition): void {
  decorate(unit, node, (target) => {
    const mark = unit.top;
    const parts = evaluateDefaults(unit, node, node.args);
    if (node.type_params.length === 0) return defineFunction(unit, node, mark, target, parts);

    // The defaults are evaluated outside the scope of the type parameters, and passed in.
    const passed = [parts.defaults, parts.keywordDefaults].filter((part) => part !== undefined);
    return withTypeParameters(unit, node, node.name, firstLineOf(node), mark, passed, (inner, parameters) => {
      const received: FunctionParts = {};
      if (parts.defaults !== undefined) received.defaults = loadName(inner, node, ".defaults");
      if (parts.keywordDefaults !== undefined) received.keywordDefaults = loadName(inner, node, ".kwdefaults");
      const result = defineFunction(inner, node, inner.top, ANYWHERE, received);
      inner.emit(node, Op.StoreAttribute, [borrowed(inner.top - 1), inner.addConstant("__type_params__"), parameters]);
      return result;
    });
  });
}

function defineFunction(
  unit: Unit,
  node: FunctionDefinition,
  mark: number,
  target: Target,
  parts: FunctionParts,
): Source {
  const annotate = annotateFunction(unit, node);
  const scope = unit.scopeOf(node);
  const code = unit.compileChild(scope, node.name, firstLineOf(node), (child) => {
    declareParameters(child, node.args);
    const docstring = docstringOf(node.body);
    if (docstring !== null && unit.compilation.optimize < 2) {
      child.addConstant(cleanDocstring(docstring));
      child.flags |= CodeFlag.HasDocstring;
    }
    const body = docstring === null ? node.body : node.body.slice(1);
    const { length } = child.instructions;
    statements(child, body);
    const isEmpty = child.instructions.length === length;
    child.emit(isEmpty ? wholeLine(child.firstLine) : null, Op.Return, [child.constant(null)]);
  });
  return makeFunction(unit, node, mark, target, scope, code, { ...parts, annotate });
}

export function classDefinition(unit: Unit, node: ast.ClassDef): void {
  decorate(unit, node, (target) => {
    if (node.type_params.length === 0) return defineClass(unit, node, node.bases, target);
    return withTypeParameters(unit, node, node.name, firstLineOf(node), unit.top, [], (inner, parameters) => {
      storeName(inner, node, ".type_params", parameters);
      const base = inner.callIntrinsic(node, inner.top, ANYWHERE, "generic_base", [
        loadName(inner, node, ".type_params"),
      ]);
      storeName(inner, node, ".generic_base", base);
      const generic: ast.Name = { ...constantNode(node, null), kind: "Name", id: ".generic_base", ctx: "Load" };
      return defineClass(inner, node, [...node.bases, generic], ANYWHERE);
    });
  });
}

function defineClass(unit: Unit, node: ast.ClassDef, bases: readonly ast.Expression[], target: Target): Source {
  const scope = unit.scopeOf(node);
  const code = unit.compileChild(scope, node.name, firstLineOf(node), (child) => classBody(child, node));
  const mark = unit.top;
  const callee = unit.produce(node, Op.LoadBuildClass, mark, ANYWHERE, []);
  const leading = [makeFunction(unit, node, mark + 1, ANYWHERE, scope, code), unit.constant(node.name)];
  return callWith(unit, node, mark, target, callee, NOTHING, bases, node.keywords, leading, mark + 1);
}

function classBody(unit: Unit, node: ast.ClassDef): void {
  const { top, firstLine } = unit;
  const { classCells } = unit.scope;
  const start = { lineno: firstLine, end_lineno: firstLine, col_offset: 0, end_col_offset: 0 };
  const define = (position: ast.Position | null, name: string, value: Source): void => {
    storeName(unit, position, name, value);
    unit.top = top;
  };
  define(start, "__module__", unit.produce(start, Op.LoadName, top, ANYWHERE, [unit.addConstant("__name__")]));
  define(start, "__qualname__", unit.constant(unit.qualifiedName));
  define(start, "__firstlineno__", unit.constant(BigInt(firstLine)));
  if (unit.parent!.scope.kind === ScopeKind.TypeParameters) {
    define(start, "__type_params__", loadName(unit, start, ".type_params"));
  }
  if (classCells.has("__classdict__")) {
    const namespace = unit.produce(start, Op.LoadNamespace, top, ANYWHERE, []);
    unit.emit(start, Op.StoreCell, [unit.register("__classdict__"), namespace]);
    unit.top = top;
  }

  namespaceBody(unit, start, node.body);
  defineAnnotate(unit, start);

  define(null, "__static_attributes__", unit.constant(tupleOf([...unit.staticAttributes].sort())));
  if (classCells.has("__classdict__")) define(null, "__classdictcell__", borrowed(unit.register("__classdict__")));
  const result = classCells.has("__class__") ? borrowed(unit.register("__class__")) : unit.constant(null);
  if (classCells.has("__class__")) define(null, "__classcell__", result);
  unit.emit(null, Op.Return, [result]);
}
