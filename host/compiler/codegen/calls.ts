import type * as ast from "../ast.ts";
import { consumed, lend, NOTHING, Op, type Source } from "../bytecode/code.ts";
import { errorAt } from "../errors.ts";
import { Binding, Mention } from "../scopes/scope.ts";
import { ANYWHERE, type Target } from "./builder.ts";
import { constantNode, dictionary, display } from "./displays.ts";
import { evaluate, positionAtName } from "./expressions.ts";
import { loadLocal } from "./names.ts";
import type { Unit } from "./unit.ts";
import { checkCallee } from "./warnings.ts";

/** Longer argument lists are passed as a tuple and a dict, which keeps frames small. */
const MAXIMUM_DIRECT_ARGUMENTS = 255;

function isDirect(args: readonly ast.Expression[], keywords: readonly ast.Keyword[]): boolean {
  return (
    args.length + keywords.length <= MAXIMUM_DIRECT_ARGUMENTS &&
    args.every(({ kind }) => kind !== "Starred") &&
    keywords.every(({ arg }) => arg !== null)
  );
}

function methodOf(node: ast.Call): ast.Attribute | null {
  return node.func.kind === "Attribute" && isDirect(node.args, node.keywords) ? node.func : null;
}

/** The `super(...)` before a method, if its arguments are known here. */
function superCallOf(unit: Unit, { value, attr }: ast.Attribute): ast.Call | null {
  if (value.kind !== "Call" || value.func.kind !== "Name" || value.func.id !== "super") return null;
  if (attr === "__class__" || value.keywords.length > 0 || unit.compilation.table.top.symbols.has("super")) return null;
  const scope = unit.inlined.at(-1)?.scope ?? unit.scope;
  if (scope.symbols.get("super")?.binding !== Binding.ImplicitGlobal) return null;
  if (value.args.length === 0) return unit.argumentCount > 0 && unit.freeRegisters.has("__class__") ? value : null;
  return value.args.length === 2 && isDirect(value.args, []) ? value : null;
}

/** What a call evaluates first, and hands to `finishCall`. */
export function firstOperandOfCall(unit: Unit, node: ast.Call): ast.Expression {
  const method = methodOf(node);
  return method === null ? node.func : (superCallOf(unit, method)?.func ?? method.value);
}

export function finishCall(unit: Unit, node: ast.Call, first: Source, mark: number, target: Target): Source {
  const method = methodOf(node);
  if (method === null) {
    checkCallee(unit, node.func);
    return callWith(unit, node, mark, target, first, NOTHING, node.args, node.keywords);
  }
  const name = unit.mangledName(method.attr);
  const position = positionAtName(method, method);
  const superCall = superCallOf(unit, method);
  if (superCall === null) {
    unit.emit(position, Op.LoadMethod, [mark, first, name]);
  } else {
    const isExplicit = superCall.args.length > 0;
    const [start, owner] = isExplicit
      ? superCall.args.map((argument) => evaluate(unit, argument))
      : [unit.freeRegisters.get("__class__")!, 0].map((register) => loadLocal(unit, superCall, register));
    unit.emit(method, Op.LoadSuperMethod, [mark, first, start, owner, name, Number(isExplicit)]);
  }
  unit.top = mark + 2;
  // CPython does not take a function of an imported module for a method, and so reports the whole call.
  const isImported =
    method.value.kind === "Name" && unit.compilation.table.top.mentionsOf(method.value.id) & Mention.Import;
  const callPosition = isImported ? node : positionAtName(node, method);
  return callWith(unit, callPosition, mark, target, consumed(mark), consumed(mark + 1), node.args, node.keywords);
}

/** Evaluates the arguments and calls. `leading` are arguments that were evaluated just now, from `leadingMark` up. */
export function callWith(
  unit: Unit,
  position: ast.Position,
  mark: number,
  target: Target,
  callee: Source,
  self: Source,
  args: readonly ast.Expression[],
  keywords: readonly ast.Keyword[],
  leading: Source[] = [],
  leadingMark = unit.top,
): Source {
  const names = new Set<string>();
  for (const keyword of keywords) {
    if (keyword.arg === null) continue;
    if (names.has(keyword.arg)) throw errorAt(keyword, `keyword argument repeated: ${keyword.arg}`);
    names.add(keyword.arg);
  }
  if (isDirect(args, keywords)) {
    const operands = [callee, self, unit.keywords([...names]), ...leading];
    for (const argument of args) operands.push(evaluate(unit, argument));
    for (const keyword of keywords) operands.push(evaluate(unit, keyword.value));
    return unit.produceResult(position, Op.Call, mark, target, operands);
  }
  const positional =
    leading.length === 0 && args.length === 1 && args[0].kind === "Starred"
      ? evaluate(unit, args[0].value)
      : display(unit, position, "Tuple", args, ANYWHERE, leading, leadingMark);
  const named = keywords.length === 0 ? NOTHING : keywordDictionary(unit, position, lend(callee), keywords);
  return unit.produce(position, Op.CallStar, mark, target, [callee, positional, named]);
}

function keywordDictionary(
  unit: Unit,
  position: ast.Position,
  callee: Source,
  keywords: readonly ast.Keyword[],
): Source {
  if (keywords.length === 1 && keywords[0].arg === null) return evaluate(unit, keywords[0].value);
  let next = 0;
  const buildNamedRun = (): Source => {
    const start = next;
    while (next < keywords.length && keywords[next].arg !== null) next++;
    const run = keywords.slice(start, next);
    const keys = run.map((keyword) => constantNode(keyword, keyword.arg));
    const values = run.map((keyword) => keyword.value);
    return dictionary(unit, position, keys, values, ANYWHERE);
  };
  const dict = buildNamedRun();
  const mark = unit.top;
  while (next < keywords.length) {
    const mapping = keywords[next].arg === null ? evaluate(unit, keywords[next++].value) : buildNamedRun();
    unit.emit(position, Op.DictMerge, [lend(dict), mapping, callee]);
    unit.top = mark;
  }
  return dict;
}
