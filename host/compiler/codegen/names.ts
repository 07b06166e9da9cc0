// Loading, storing and deleting variables.

import type { Expression, Position } from "../ast.ts";
import { borrowed, type CodeUnit, NOTHING, Op, type Source } from "../bytecode/code.ts";
import { LocalKind } from "../bytecode/format.ts";
import { Binding, type Scope, ScopeKind } from "../scopes/scope.ts";
import { ANYWHERE, type Target } from "./builder.ts";
import { freeNamesOf, type Unit } from "./unit.ts";

/** A local's register, or one of the two below. */
type Place = number;
const GLOBALS: Place = -1;
/** The namespace of a class or module. In a scope that sees a class, that namespace and then the globals. */
const NAMESPACE: Place = -2;

/** The register of a variable of an inlined comprehension, or the binding that a comprehension gives the name. */
function placeOf(unit: Unit, mangled: string): Place {
  const { scope, inlined } = unit;
  for (let depth = inlined.length - 1; depth >= 0; depth--) {
    const register = inlined[depth].registers.get(mangled);
    if (register !== undefined) return register;
    const binding = inlined[depth].scope.symbols.get(mangled)?.binding;
    if (binding === Binding.ExplicitGlobal) return GLOBALS;
    if (binding === Binding.ImplicitGlobal) return scope.kind === ScopeKind.Module ? NAMESPACE : GLOBALS;
    // A comprehension does not see the variables of a class.
    if (depth === 0 && binding === Binding.Free && scope.kind === ScopeKind.Class) {
      return unit.freeRegisters.get(mangled)!;
    }
  }
  switch (scope.symbols.get(mangled)?.binding) {
    case Binding.Free:
      return unit.freeRegisters.get(mangled)!;
    case Binding.Local:
    case Binding.Cell:
      return scope.isFunctionLike ? unit.register(mangled) : NAMESPACE;
    case Binding.ExplicitGlobal:
      return GLOBALS;
    default:
      return scope.isFunctionLike && !scope.seesClass ? GLOBALS : NAMESPACE;
  }
}

function holdsCell(unit: Unit, register: number): boolean {
  return (unit.locals[register].kind & (LocalKind.Cell | LocalKind.Free)) !== 0;
}

/** The register that holds a variable's value directly, or ANYWHERE if it has none. */
export function targetForName(unit: Unit, name: string): Target {
  const place = placeOf(unit, unit.scope.mangle(name));
  return place >= 0 && !holdsCell(unit, place) ? place : ANYWHERE;
}

export function targetFor(unit: Unit, node: Expression): Target {
  return node.kind === "Name" ? targetForName(unit, node.id) : ANYWHERE;
}

/** How many times `:=` assigns to a name in the current statement. */
export function countRebindings(unit: Unit, name: string): number {
  return unit.rebindings?.get(unit.scope.mangle(name)) ?? 0;
}

export function loadLocal(unit: Unit, position: Position | null, register: number, target: Target = ANYWHERE): Source {
  if (holdsCell(unit, register)) return unit.produce(position, Op.LoadCell, unit.top, target, [register]);
  // The optimiser removes nearly all of these.
  unit.emit(position, Op.CheckBound, [register]);
  return borrowed(register);
}

export function loadName(unit: Unit, position: Position | null, name: string, target: Target = ANYWHERE): Source {
  const { scope, top } = unit;
  const mangled = scope.mangle(name);
  const place = placeOf(unit, mangled);
  if (place === GLOBALS) return unit.produce(position, Op.LoadGlobal, top, target, [unit.addConstant(mangled)]);
  if (place === NAMESPACE) {
    const constant = unit.addConstant(mangled);
    if (!scope.seesClass) return unit.produce(position, Op.LoadName, top, target, [constant]);
    return unit.produce(position, Op.LoadFromMappingOrGlobal, top, target, [
      loadClassNamespace(unit, position),
      constant,
    ]);
  }
  if (holdsCell(unit, place) && (scope.seesClass || (scope.kind === ScopeKind.Class && unit.inlined.length === 0))) {
    return unit.produce(position, Op.LoadFromMappingOrCell, top, target, [loadClassNamespace(unit, position), place]);
  }
  const value = loadLocal(unit, position, place, target);
  return target === ANYWHERE && countRebindings(unit, name) > 0 ? unit.snapshot(position, value) : value;
}

function loadClassNamespace(unit: Unit, position: Position | null): Source {
  if (unit.scope.seesClass) return loadLocal(unit, position, unit.freeRegisters.get("__classdict__")!);
  return unit.produce(position, Op.LoadNamespace, unit.top, ANYWHERE, []);
}

export function storeName(unit: Unit, position: Position | null, name: string, value: Source): void {
  const mangled = unit.scope.mangle(name);
  const place = placeOf(unit, mangled);
  if (place < 0)
    unit.emit(position, place === GLOBALS ? Op.StoreGlobal : Op.StoreName, [unit.addConstant(mangled), value]);
  else if (holdsCell(unit, place)) unit.emit(position, Op.StoreCell, [place, value]);
  else unit.move(position, place, value);
}

export function deleteName(unit: Unit, position: Position | null, name: string): void {
  const mangled = unit.scope.mangle(name);
  const place = placeOf(unit, mangled);
  if (place < 0) {
    unit.emit(position, place === GLOBALS ? Op.DeleteGlobal : Op.DeleteName, [unit.addConstant(mangled)]);
  } else if (holdsCell(unit, place)) {
    unit.emit(position, Op.DeleteCell, [place]);
  } else {
    unit.emit(position, Op.CheckBound, [place]);
    unit.emit(position, Op.Unbind, [place]);
  }
}

/** Deletes a variable that may already be unbound. */
export function clearName(unit: Unit, name: string): void {
  const register = targetForName(unit, name);
  if (register >= 0) return unit.emit(null, Op.Unbind, [register]);
  storeName(unit, null, name, unit.constant(null));
  deleteName(unit, null, name);
}

/** The register of the cell that an inner scope captures. */
function cellFor(unit: Unit, mangled: string): number {
  const hidden = unit.inlined.findLast(({ registers }) => registers.has(mangled));
  if (hidden !== undefined) return hidden.registers.get(mangled)!;
  if (unit.scope.classCells.has(mangled)) return unit.register(mangled);
  return unit.freeRegisters.get(mangled) ?? unit.register(mangled);
}

export interface FunctionParts {
  defaults?: Source;
  keywordDefaults?: Source;
  annotate?: Source;
}

export function makeFunction(
  unit: Unit,
  position: Position,
  mark: number,
  target: Target,
  scope: Scope,
  code: CodeUnit,
  { defaults = NOTHING, keywordDefaults = NOTHING, annotate = NOTHING }: FunctionParts = {},
): Source {
  const cells = freeNamesOf(scope).map((name) => borrowed(cellFor(unit, name)));
  const operands = [unit.addConstant(code), defaults, keywordDefaults, annotate, ...cells];
  return unit.produce(position, Op.MakeFunction, mark, target, operands);
}
