// Type parameters and `type` statements.

import type * as ast from "../ast.ts";
import { lend, Op, type Source } from "../bytecode/code.ts";
import { errorAt } from "../errors.ts";
import type { Scope } from "../scopes/scope.ts";
import { evaluateType, makeEvaluator } from "./annotations.ts";
import { ANYWHERE } from "./builder.ts";
import { tupleOf } from "./fold.ts";
import { makeFunction, storeName } from "./names.ts";
import type { Unit } from "./unit.ts";

const CONSTRUCTORS = {
  TypeVar: "type_variable",
  ParamSpec: "parameter_specification",
  TypeVarTuple: "type_variable_tuple",
};

/** A function that computes a type when it is first wanted. Its format defaults to `Format.VALUE`. */
function lazyType(unit: Unit, position: ast.Position, scope: Scope, value: ast.Expression): Source {
  const parts = { defaults: unit.constant(tupleOf([1n])) };
  return makeEvaluator(unit, position, scope, parts, (child) => evaluateType(child, value));
}

/** Runs `define` in a function of its own, in which the type parameters are variables. It must consume their tuple. */
export function withTypeParameters(
  unit: Unit,
  node: ast.Position & { type_params: ast.TypeParam[] },
  name: string,
  firstLine: number,
  mark: number,
  passed: Source[],
  define: (inner: Unit, parameters: Source) => Source,
): Source {
  const scope = unit.scopeOf(node.type_params);
  const code = unit.compileChild(scope, `<generic parameters of ${name}>`, firstLine, (inner) => {
    inner.argumentCount = passed.length;
    inner.emit(node, Op.Return, [define(inner, buildTypeParameters(inner, node.type_params))]);
  });
  return unit.call(node, mark, ANYWHERE, makeFunction(unit, node, unit.top, ANYWHERE, scope, code), passed);
}

function buildTypeParameters(unit: Unit, parameters: readonly ast.TypeParam[]): Source {
  const mark = unit.top;
  let hasSeenDefault = false;
  const items = parameters.map((node) => {
    const { top } = unit;
    const { default_value: fallback } = node;
    if (fallback === null && hasSeenDefault) {
      throw errorAt(node, `non-default type parameter '${node.name}' follows default type parameter`);
    }
    hasSeenDefault = fallback !== null;

    const defaultScope = unit.compilation.table.defaultScopes.get(node);
    const operands = [
      unit.constant(node.name),
      fallback ? lazyType(unit, fallback, defaultScope!, fallback) : unit.constant(null),
    ];
    if (node.kind === "TypeVar" && node.bound !== null) {
      operands.push(
        lazyType(unit, node.bound, unit.scopeOf(node), node.bound),
        unit.constant(node.bound.kind === "Tuple"),
      );
    }
    const parameter = unit.callIntrinsic(node, top, ANYWHERE, CONSTRUCTORS[node.kind], operands);
    storeName(unit, node, node.name, lend(parameter));
    return parameter;
  });
  return unit.produce(parameters[0], Op.BuildTuple, mark, ANYWHERE, items);
}

export function typeAlias(unit: Unit, node: ast.TypeAlias): void {
  const { id } = node.name as ast.Name;
  const define = (inner: Unit, parameters: Source): Source => {
    const { top } = inner;
    const operands = [inner.constant(id), parameters, lazyType(inner, node, inner.scopeOf(node), node.value)];
    return inner.callIntrinsic(node, top, ANYWHERE, "type_alias", operands);
  };
  const alias =
    node.type_params.length === 0
      ? define(unit, unit.constant(tupleOf([])))
      : withTypeParameters(unit, node, id, node.lineno, unit.top, [], define);
  storeName(unit, node, id, alias);
}
