// SyntaxWarnings for expressions that can only be mistakes.

import type * as ast from "../ast.ts";
import { typeNameOf } from "./fold.ts";
import type { Unit } from "./unit.ts";

const TYPE_NAMES: Partial<Record<ast.Expression["kind"], string>> = {
  Tuple: "tuple",
  List: "list",
  ListComp: "list",
  Dict: "dict",
  DictComp: "dict",
  Set: "set",
  SetComp: "set",
  GeneratorExp: "generator",
  Lambda: "function",
  JoinedStr: "str",
  FormattedValue: "str",
  TemplateStr: "string.templatelib.Template",
  Interpolation: "string.templatelib.Interpolation",
};
const SEQUENCES = ["str", "bytes", "tuple", "list"];
const SINGLETONS = ["NoneType", "bool", "ellipsis"];

/** The type of an expression, where its syntax alone decides it. */
function evidentType(node: ast.Expression): string | undefined {
  return node.kind === "Constant" ? typeNameOf(node.value) : TYPE_NAMES[node.kind];
}

export function checkCallee(unit: Unit, callee: ast.Expression): void {
  const type = evidentType(callee);
  if (type === undefined || type === "function") return;
  unit.warn(callee, `'${type}' object is not callable; perhaps you missed a comma?`);
}

export function checkSubscript(unit: Unit, { value, slice }: ast.Subscript): void {
  const type = evidentType(value);
  if (type === undefined || type === "dict") return;
  if (!SEQUENCES.includes(type)) {
    return unit.warn(value, `'${type}' object is not subscriptable; perhaps you missed a comma?`);
  }
  const indexType = evidentType(slice);
  if (indexType === undefined || indexType === "int" || indexType === "bool") return;
  unit.warn(value, `${type} indices must be integers or slices, not ${indexType}; perhaps you missed a comma?`);
}

function isLiteral(node: ast.Expression): boolean {
  return node.kind === "Tuple" || (node.kind === "Constant" && !SINGLETONS.includes(typeNameOf(node.value)));
}

export function checkIdentityTest(unit: Unit, node: ast.Compare): void {
  for (let index = 0; index < node.ops.length; index++) {
    const operator = node.ops[index];
    if (operator !== "Is" && operator !== "IsNot") continue;
    const literal = [node.comparators[index - 1] ?? node.left, node.comparators[index]].find(isLiteral);
    if (literal === undefined) continue;
    const [written, meant] = operator === "Is" ? ["is", "=="] : ["is not", "!="];
    return unit.warn(node, `"${written}" with '${evidentType(literal)}' literal. Did you mean "${meant}"?`);
  }
}

export function checkAssertion(unit: Unit, node: ast.Assert): void {
  if (node.test.kind !== "Tuple" || node.test.elts.length === 0) return;
  unit.warn(node, "assertion is always true, perhaps remove parentheses?");
}
