// Registers, cells, functions' own fields, and globals.
import { LAYOUT } from "../../generated/layout.ts";
import { Level } from "../advice.ts";
import { type Builder, RESTART } from "../builder.ts";
import type { Instruction } from "../code.ts";
import { Life, type Node, Shape, Type } from "../graph.ts";
import { isNumber } from "../machine.ts";
import { Load, Long, Word } from "../operations.ts";
import { borrowed, type Held, owned } from "../registers.ts";
import { Flag, Place, variablePlace } from "../state.ts";
import {
  blueprint,
  fieldIndex,
  leadsTo,
  longField,
  makeTuple,
  makeVirtual,
  pointerField,
  valueField,
  wordField,
} from "../virtuals.ts";
import type { Rule, Rules } from "./dispatch.ts";

const { address: ADDRESS, types: TYPES, function: FUNCTION, helper: HELPER, form: FORM } = LAYOUT;
/** A module's namespace grows, and so moves, a few times as it runs. */
const NAMESPACE_CHANGES = 12;
const CELL = blueprint(TYPES.cell, LAYOUT.cell.contents + 8, [valueField(LAYOUT.cell.contents)]);
const FUNCTION_FIELDS = [FUNCTION.globals, FUNCTION.closure, FUNCTION.defaults, FUNCTION.keywordDefaults].map(
  (offset) => ({ offset, form: FORM.pointer }),
);

/** The function whose code is being built. */
function ownFunction(builder: Builder, { code, base, caller } = builder.activation): Node {
  if (caller) return builder.state.values[base + code.registerCount];
  return builder.pure(Word.widen, builder.load(Load.word, builder.frame, LAYOUT.frame.callee, Place.Immutable));
}

export function closureCell(builder: Builder, index: number, callee = ownFunction(builder)): Node {
  const offset = LAYOUT.tuple.items + index * 8;
  if (isNumber(callee))
    return builder.constant(builder.heap.word(builder.heap.word(callee.number + FUNCTION.closure) + offset));
  const cell = longField(
    builder,
    pointerField(builder, callee, FUNCTION.closure, Place.Immutable, TYPES.tuple),
    offset,
    Place.Immutable,
  );
  return builder.learn(cell, TYPES.cell);
}

/** Checks that the function has the expected globals, and that these stay where they are. */
function assumeGlobals(builder: Builder, activation = builder.activation, level = builder.level): boolean {
  const { globals } = activation;
  if (level || !builder.assume(globals, NAMESPACE_CHANGES)) return false;
  const callee = ownFunction(builder, activation);
  if (callee.shape === Shape.Virtual || isNumber(callee)) return true;
  builder.guard(builder.pure(Word.equal, wordField(builder, callee, FUNCTION.globals, Place.Immutable), globals));
  return true;
}

/** The same for the builtins, which must be the interpreter's own. Gives their address, or 0. */
function assumeBuiltins(builder: Builder): number {
  const builtins = builder.heap.word(ADDRESS.builtins);
  const callee = ownFunction(builder);
  if (callee.shape !== Shape.Virtual) {
    const own = isNumber(callee)
      ? builder.long(builder.heap.value(callee.number + FUNCTION.builtins))
      : longField(builder, callee, FUNCTION.builtins, Place.Immutable);
    builder.guard(builder.pure(Long.equal, own, builtins));
  }
  return builder.assume(builtins, NAMESPACE_CHANGES) ? builtins : 0;
}

function findInAssumed(builder: Builder, name: number, mayBeBuiltin: boolean): number {
  const { heap } = builder;
  let address = heap.ask(HELPER.findVariable, builder.activation.globals, name);
  const builtins = !address && mayBeBuiltin && assumeBuiltins(builder);
  if (builtins) address = heap.ask(HELPER.findVariable, builtins, name);
  return address > 1 ? address : 0;
}

/** What a later `LoadGlobal` would give, if its variable has a fixed place. */
export function loadFixedGlobal(builder: Builder, load: Instruction): Node | undefined {
  const level = builder.advice.levels.get(load.address) ?? Level.Confident;
  const address = assumeGlobals(builder, builder.activation, level) && findInAssumed(builder, load.get("name"), true);
  return address ? loadVariable(builder, address) : undefined;
}

/** The address of a name's value, after the guards that keep it there. Gives 0 if it has no fixed one. */
function findVariable(builder: Builder, instruction: Instruction, mayBeBuiltin: boolean): number {
  const { form } = instruction;
  if (builder.level >= Level.General) return 0;
  if (form.includes("Name")) {
    if (builder.activation.caller || builder.isFunction || form.endsWith("Name")) return 0;
    const namespace = builder.load(Load.word, builder.frame, LAYOUT.frame.namespace, Place.Immutable);
    builder.guard(
      builder.pure(Word.equal, namespace, wordField(builder, ownFunction(builder), FUNCTION.globals, Place.Immutable)),
    );
  }
  if (assumeGlobals(builder)) return findInAssumed(builder, instruction.get("name"), mayBeBuiltin);
  if (form === instruction.family.name) return 0;
  // The same code runs with several namespaces, or this one keeps changing: do as the cache does.
  const versionOf = (field: number): Node =>
    builder.load(
      Load.word,
      wordField(builder, ownFunction(builder), field, Place.Immutable),
      LAYOUT.dict.version,
      Place.Type,
    );
  if (ownFunction(builder).shape === Shape.Virtual) builder.tagged(ownFunction(builder));
  builder.guard(builder.pure(Word.equal, versionOf(FUNCTION.globals), instruction.get("version")));
  if (form.includes("Builtin")) {
    if (!assumeBuiltins(builder)) return 0;
    builder.guard(builder.pure(Word.equal, versionOf(FUNCTION.builtins), instruction.get("builtinsVersion")));
  }
  return -instruction.get("valueAddress");
}

/** An object that something which has been assumed keeps alive. */
export function definition(builder: Builder, value: number | bigint): Node {
  const node = builder.constant(value);
  const isNative = node.kind === TYPES.nativeFunction && builder.heap.ask(HELPER.keepForEver, node.number);
  const isStaticMethod =
    node.kind === TYPES.methodDescriptor && builder.heap.word(node.number + LAYOUT.descriptor.owner) < ADDRESS.heap;
  return isNative || isStaticMethod ? builder.constant(value, Life.Lasting) : node;
}

/** The value at an address in a namespace that has been assumed. A function, a class or a module is a constant. */
export function loadVariable(builder: Builder, address: number): Node {
  const value = builder.heap.value(address);
  const isFixed =
    typeof value === "number" &&
    !(value & 3) &&
    builder.heap.ask(HELPER.isDefinition, BigInt(value)) &&
    builder.assume(address, 1);
  return isFixed ? definition(builder, value) : builder.load(Load.long, address, 0, variablePlace(address));
}

/** Puts a source in a field of an object, and releases what was there. */
export function replaceField(builder: Builder, object: Node, offset: number, place: Place, source: number): void {
  if (object.shape === Shape.Virtual && !leadsTo(builder, builder.read(source), object)) {
    const index = fieldIndex(builder, object, offset);
    const old = builder.get(index);
    const { value, flag } = builder.move(source);
    builder.set(index, value, flag);
    return builder.drop(old);
  }
  builder.value(source);
  replaceAt(builder, builder.address(builder.tagged(object)), offset, place, source);
}

/** The same at any address. `value` must have been asked for already. */
export function replaceAt(builder: Builder, base: Node, offset: number, place: Place, source: number): void {
  const old = builder.load(Load.long, base, offset, place);
  builder.store(Load.long, base, offset, place, builder.take(source));
  builder.release(old);
}

export function present(builder: Builder, value: Node): Node {
  if (value.type === Type.Long) builder.guard(builder.pure(Long.notEqual, value, 0));
  return value;
}

const loadGlobal: Rule = (builder, instruction) => {
  const address = findVariable(builder, instruction, true);
  if (!address) return false;
  const value =
    address > 0 ? loadVariable(builder, address) : builder.load(Load.long, -address, 0, variablePlace(-address));
  builder.complete(instruction.get("destination"), value, Flag.Borrowed);
};

const storeGlobal: Rule = (builder, instruction) => {
  const address =
    instruction.form === instruction.family.name ? 0 : Math.abs(findVariable(builder, instruction, false));
  if (!address || !builder.heap.ask(HELPER.markVariable, address)) return false;
  if (builder.assumptions.has(address)) throw RESTART;
  builder.value(instruction.get("value"));
  replaceAt(builder, builder.word(address), 0, variablePlace(address), instruction.get("value"));
};

/** Whether a function that is made here gets the interpreter's own builtins. */
function inheritsBuiltins(builder: Builder): boolean {
  const { heap } = builder;
  const address = heap.ask(HELPER.findBuiltinsVariable, builder.activation.globals);
  if (address < 2 || !builder.assume(address) || heap.word(address) & 3) return false;
  const builtins = heap.word(address);
  return (
    heap.word(ADDRESS.builtins) ===
    (heap.typeOf(builtins) === TYPES.module ? heap.word(builtins + LAYOUT.module.attributeValues) : builtins)
  );
}

const makeFunction: Rule = (builder, instruction) => {
  const { list } = instruction;
  const code = instruction.get("code");
  const isWhole = list.length === builder.heap.word(code + LAYOUT.code.freeCount);
  if (!isWhole || !assumeGlobals(builder) || !inheritsBuiltins(builder)) return false;
  const [defaults, keywordDefaults, annotate] = [
    instruction.get("defaults"),
    instruction.get("keywordDefaults"),
    instruction.get("annotate"),
  ];
  const isGiven = (operand: number): boolean => builder.read(operand) !== builder.nothing;
  for (const source of list) builder.asType(builder.read(source), TYPES.cell);
  if (isGiven(defaults)) builder.asType(builder.read(defaults), TYPES.tuple);
  if (isGiven(keywordDefaults)) builder.asType(builder.read(keywordDefaults), TYPES.dict);
  const { globals } = builder.activation;
  let root = builder.activation;
  while (root.caller) root = root.caller;
  const life = root.globals === globals && assumeGlobals(builder, root) ? Life.Lasting : Life.Stable;
  const closure = list.length
    ? makeTuple(
        builder,
        list.map((source) => builder.move(source)),
      )
    : builder.nothing;
  const contents: Held[] = [
    borrowed(builder.constant(globals, life)),
    owned(closure),
    builder.move(defaults),
    builder.move(keywordDefaults),
  ];
  const fields = isGiven(annotate) ? [...FUNCTION_FIELDS, valueField(FUNCTION.annotate)] : FUNCTION_FIELDS;
  if (isGiven(annotate)) contents.push(builder.move(annotate));
  const made = makeVirtual(builder, { type: TYPES.function, first: code, second: globals, fields }, contents);
  builder.complete(instruction.get("destination"), made, Flag.Owned);
};

export const VARIABLES: Rules = {
  Nop: () => {},
  Move: (builder, instruction) =>
    builder.assign(instruction.get("destination"), builder.move(instruction.get("value"))),
  Drop: (builder, instruction) => builder.consume(instruction.get("temporary") | 1),
  Unbind: (builder, instruction) => builder.assign(instruction.get("local"), owned(builder.nothing)),
  CheckBound(builder, instruction) {
    const value = builder.read(instruction.get("local"));
    if (value.type === Type.Long) builder.require(builder.pure(Long.notEqual, value, 0));
    if (value.type === Type.Float) builder.require(builder.not(builder.isUnbound(value)));
  },
  MakeCell(builder, instruction) {
    const index = builder.indexOf(instruction.get("local"));
    builder.set(index, makeVirtual(builder, CELL, [builder.get(index)]), Flag.Owned);
  },
  LoadCell(builder, instruction) {
    const cell = builder.asType(builder.read(instruction.get("cell")), TYPES.cell);
    builder.complete(
      instruction.get("destination"),
      present(builder, longField(builder, cell, LAYOUT.cell.contents, Place.Cell)),
      Flag.Borrowed,
    );
  },
  StoreCell(builder, instruction) {
    const cell = builder.asType(builder.read(instruction.get("cell")), TYPES.cell);
    replaceField(builder, cell, LAYOUT.cell.contents, Place.Cell, instruction.get("value"));
  },
  LoadGlobal: loadGlobal,
  LoadName: loadGlobal,
  StoreGlobal: storeGlobal,
  StoreName: storeGlobal,
  MakeFunction: makeFunction,
};
