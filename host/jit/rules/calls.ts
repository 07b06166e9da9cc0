// Working out what a call calls: a function, a class, a bound method, a native, or one of a few methods.
import { BINARY_OPERATORS } from "../../compiler/bytecode/instructions.ts";
import { LAYOUT } from "../../generated/layout.ts";
import { Level } from "../advice.ts";
import type { Builder } from "../builder.ts";
import type { Instruction } from "../code.ts";
import { Kind, type Node, Shape, Type } from "../graph.ts";
import { isNumber } from "../machine.ts";
import { Load, Long, Tag, Word } from "../operations.ts";
import { type Held, owned } from "../registers.ts";
import { Flag, Place } from "../state.ts";
import {
  type Blueprint,
  blueprint,
  blueprintOf,
  type Field,
  longField,
  makeVirtual,
  raw,
  valueField,
  wordField,
} from "../virtuals.ts";
import type { Walker } from "../walk.ts";
import { lengthOf } from "./containers.ts";
import { callSlot, hasNativeSlot, type Rule, type Rules } from "./dispatch.ts";
import {
  type Call,
  callTarget,
  invoke,
  isWorthInlining,
  MAX_PARAMETERS,
  type Special,
  type Target,
} from "./functions.ts";
import { consumeGenerator, isVirtualGenerator } from "./generators.ts";
import { hasUnit } from "./invoking.ts";
import { callBoundNative, callNative } from "./natives.ts";
import { layOutTuple } from "./tables.ts";
import { definition } from "./variables.ts";

const {
  address: ADDRESS,
  types: TYPES,
  helper: HELPER,
  function: FUNCTION,
  type: TYPE,
  slot: SLOT,
  form: FORM,
} = LAYOUT;
/** A site whose callee's code has changed more often than this is taken to have many. */
const MAX_CODE_CHANGES = 2;
const MAX_CANDIDATES = 4;
const SHAPE = 8;
const PACKING_SIZE = 4;

/** For a method that was chosen by its owner's type: each function that it may be, with that type. */
export const CANDIDATES = new WeakMap<Node, [callee: Node, type: number][]>();

function targetOf(builder: Builder, code: number, globals: number): Target | undefined {
  return builder.heap.word(code + LAYOUT.code.serial) ? { code: builder.codeAt(code), globals } : undefined;
}

/** The target of a function that is a constant or is virtual. */
function knownTarget(builder: Builder, callee: Node): Target | undefined {
  if (callee.kind !== TYPES.function) return undefined;
  if (callee.shape === Shape.Virtual) return targetOf(builder, blueprintOf(callee).first, blueprintOf(callee).second);
  if (!isNumber(callee) || !builder.assume(callee.number)) return undefined;
  return targetOf(
    builder,
    builder.heap.word(callee.number + FUNCTION.code),
    builder.heap.word(callee.number + FUNCTION.globals),
  );
}

/** Returns false, with no effect, unless the callee is a known function that suits the call. */
export function callFunction(walker: Walker, call: Call): boolean {
  const target = knownTarget(walker.builder, call.callee);
  return !!target && callTarget(walker, call, target);
}

export function specialMethod(builder: Builder, type: number, slot: number): Node | undefined {
  const method = type > ADDRESS.heap ? builder.heap.ask(HELPER.findSpecialMethod, type, slot) : 0;
  return method && !(method & 3) && builder.heap.typeOf(method) === TYPES.function
    ? builder.constant(method)
    : undefined;
}

/** For a subscript: calls what fills the slot of the container's type. */
export function callSpecialMethod(walker: Walker, instruction: Instruction, slot: number, given: number[]): boolean {
  const { builder } = walker;
  const container = builder.read(given[0]);
  const type = builder.level ? 0 : builder.likelyType(container, instruction.get("containerType"));
  const callee = specialMethod(builder, type, slot);
  const destination = instruction.family.positions.destination ? instruction.get("destination") : 0;
  if (!callee && !hasNativeSlot(builder, type, slot)) return false;
  builder.asType(container, type);
  if (!callee) {
    const result = callSlot(
      builder,
      builder.heap.slot(type, slot),
      slot,
      ...given.map((source) => builder.read(source)),
    );
    builder.complete(destination, result, Flag.Owned, ...given);
    return true;
  }
  return callFunction(walker, { callee, given, destination });
}

export function canInlineSlot(walker: Walker, type: number, slot: number): boolean {
  const callee = specialMethod(walker.builder, type, slot);
  const target = callee && knownTarget(walker.builder, callee);
  return !!target && !target.code.isResumable && isWorthInlining(walker, target.code);
}

/** Inlines the Python method that fills a slot of the first operand's class. Returns false, with no effect, if it cannot. */
export function inlineSlot(walker: Walker, type: number, operands: Node[], special: Special, destination = 0): boolean {
  if (!canInlineSlot(walker, type, special.slot)) return false;
  walker.builder.asType(operands[0], type);
  return callFunction(walker, {
    callee: specialMethod(walker.builder, type, special.slot)!,
    given: operands,
    destination,
    special,
  });
}

/** The same for a method whose result is that of the instruction. */
export function inlineUnary(
  walker: Walker,
  instruction: Instruction,
  type: number,
  operand: Node,
  slot: number,
): boolean {
  return inlineSlot(walker, type, [operand], { slot, sources: instruction.sources }, instruction.get("destination"));
}

export function callOperator(walker: Walker, instruction: Instruction): boolean {
  const { builder } = walker;
  const operands = [instruction.get("left"), instruction.get("right")];
  const [left, right] = operands.map((operand) => builder.read(operand));
  const type = builder.level ? 0 : builder.findClass(0, instruction.get("version"));
  const callee = specialMethod(builder, type, SLOT.add + (instruction.get("operator") % BINARY_OPERATORS.length));
  if (!callee) return false;
  builder.asType(left, type);
  // An operand of another class could have the first turn.
  const rightType = builder.likelyType(right, instruction.get("rightType"));
  if (rightType === type) {
    builder.asType(right, type);
  } else if (builder.knownType(right) > ADDRESS.heap) {
    return false;
  } else if (!builder.knownType(right)) {
    const object = builder.select(
      builder.pure(Tag.isObject, right),
      builder.address(right),
      builder.word(ADDRESS.none),
    );
    builder.guard(
      builder.pure(Word.below, builder.load(Load.word, object, LAYOUT.object.type, Place.Type), ADDRESS.heap),
    );
  }
  return callFunction(walker, { callee, given: [left, right], destination: instruction.get("destination"), operands });
}

/** For a built-in number on the left, which has no answer, and an instance of a class on the right. */
export function callReflected(walker: Walker, instruction: Instruction, leftType: number, rightType: number): boolean {
  const { builder } = walker;
  const slot = SLOT.reflectedAdd + (instruction.get("operator") % BINARY_OPERATORS.length);
  if (builder.heap.hasFlag(rightType, LAYOUT.flag.int | LAYOUT.flag.float) || !canInlineSlot(walker, rightType, slot))
    return false;
  const { sources } = instruction;
  const [left, right] = sources.map((source) => builder.read(source));
  if (leftType === TYPES.int) builder.asInt(left);
  else builder.asFloat(left);
  const check = (value: Node): Node => (builder.guard(builder.not(builder.is(value, ADDRESS.notImplemented))), value);
  return inlineSlot(walker, rightType, [right, left], { slot, sources, check }, instruction.get("destination"));
}

/** A new instance of a plain class that has either a shape or `__slots__`. */
function planInstance(builder: Builder, type: number): [Blueprint, Held[]] | undefined {
  const { heap } = builder;
  if (!heap.ask(HELPER.isPlainClass, type) || heap.hasFlag(type, LAYOUT.flag.finalizer)) return undefined;
  const [shape, attributes] = [heap.word(type + TYPE.rootShape), heap.word(type + TYPE.attributesOffset)];
  let size = heap.word(type + TYPE.basicSize);
  const fields: Field[] = [];
  const contents: Held[] = [];
  if (attributes) {
    if (attributes !== SHAPE || size !== SHAPE + 8 || !shape) return undefined;
    fields.push({ offset: SHAPE, form: FORM.word }, { offset: SHAPE + 4, form: FORM.following });
    contents.push(raw(builder, shape), raw(builder, 0));
    size += heap.word(shape + LAYOUT.shape.inlineCapacity) * 8;
  }
  for (let offset = attributes ? SHAPE + 8 : SHAPE; offset < size; offset += 8) {
    fields.push(valueField(offset));
    contents.push(owned(builder.nothing));
  }
  return size <= LAYOUT.constant.maxSmallSize
    ? [blueprint(type, size, fields, heap.hasFlag(type, LAYOUT.flag.container)), contents]
    : undefined;
}

function callClass(walker: Walker, call: Call, address: number): boolean {
  const { builder } = walker;
  const { heap } = builder;
  const type = address && builder.findClass(address);
  const maker = type && heap.ask(HELPER.findTupleConstructor, type);
  // A named tuple's `__new__` only packs its arguments.
  if (maker && knownTarget(builder, builder.constant(maker))?.code.instructions.length === PACKING_SIZE) {
    builder.guard(builder.is(call.callee, type));
    return callFunction(walker, {
      ...call,
      callee: builder.constant(maker),
      given: [builder.constant(type), ...call.given],
    });
  }
  const metatype = type && builder.findClass(heap.typeOf(type));
  const method = specialMethod(builder, metatype, SLOT.call);
  if (method) {
    builder.guard(builder.is(call.callee, type));
    return callFunction(walker, { ...call, callee: method, given: [builder.constant(type), ...call.given] });
  }
  const instance = metatype ? planInstance(builder, type) : undefined;
  if (!instance) return false;
  builder.guard(builder.is(call.callee, type));
  const callee = specialMethod(builder, type, SLOT.initialize);
  if (callee) return callFunction(walker, { ...call, callee, instance });
  if (call.given.length || heap.slot(type, SLOT.initialize) !== heap.slot(TYPES.object, SLOT.initialize)) return false;
  builder.complete(call.destination, makeVirtual(builder, ...instance), Flag.Owned, ...call.others!);
  return true;
}

/** For a callee in a variable whose place is known, such as that of a decorator's wrapper which has been inlined. */
function presentTarget(builder: Builder, callee: Node): Target | undefined {
  const { heap } = builder;
  const now = builder.level ? 0 : builder.peek(callee);
  if (!now || heap.typeOf(now) !== TYPES.function) return undefined;
  return targetOf(builder, heap.word(now + FUNCTION.code), heap.word(now + FUNCTION.globals));
}

/** For a site whose callees have had the same code. */
function steadyTarget(builder: Builder, instruction: Instruction): Target | undefined {
  const { heap } = builder;
  const [seen, known] = [instruction.get("receiver"), instruction.get("known")];
  if (builder.level || instruction.get("entry") > MAX_CODE_CHANGES || !heap.isLive(seen, TYPES.code)) return undefined;
  const isSame = heap.isLive(known, TYPES.function) && heap.word(known + FUNCTION.code) === seen;
  return targetOf(builder, seen, isSame ? heap.word(known + FUNCTION.globals) : builder.activation.globals);
}

function codeOf(builder: Builder, callee: Node): Node {
  return wordField(builder, builder.tagged(builder.asType(callee, TYPES.function)), FUNCTION.code, Place.Type);
}

function callExpected(walker: Walker, call: Call, target: Target): boolean {
  const { builder } = walker;
  builder.inlined.add(target.code.address);
  builder.guard(builder.pure(Word.equal, codeOf(builder, call.callee), target.code.address));
  return callTarget(walker, call, target);
}

/** Calls a function that comes from a variable: by its code if that can be foreseen, and otherwise by its arity. */
function callVariable(walker: Walker, instruction: Instruction, call: Call): boolean {
  const { builder } = walker;
  const target =
    (builder.activation.caller && presentTarget(builder, call.callee)) || steadyTarget(builder, instruction);
  const seen = target?.code.address ?? instruction.get("receiver");
  const fitsSeen = (): boolean =>
    (!!target || builder.heap.isLive(seen, TYPES.code)) &&
    builder.heap.word(seen + LAYOUT.code.directArity) === call.given.length;
  const isPlain = !call.keywords && call.given.length <= MAX_PARAMETERS;
  const fits = isPlain && !builder.level && (instruction.form === "CallPython" || fitsSeen());
  if (target && (!fits || hasUnit(builder, seen) || isWorthInlining(walker, target.code)))
    return callExpected(walker, call, target);
  if (!isPlain) return false;
  const code = codeOf(builder, call.callee);
  const arity = builder.load(Load.word, code, LAYOUT.code.directArity, Place.Immutable);
  if (fits) builder.guard(builder.pure(Word.equal, arity, call.given.length));
  return invoke(walker, { ...call, isLoose: !fits }, call.given, code);
}

/** Inlines each of a few methods, if they are all small. */
function callCandidates(walker: Walker, instruction: Instruction, call: Call, candidates: [Node, number][]): boolean {
  const { builder } = walker;
  const callees = [...new Set(candidates.map(([callee]) => callee))];
  const isSmall = (callee: Node): boolean => {
    const target = knownTarget(builder, callee);
    return !!target && isWorthInlining(walker, target.code);
  };
  if (callees.length > MAX_CANDIDATES || !callees.every(isSmall)) return false;
  const way = (callee: Node) => (): void => {
    const types = new Set(candidates.filter(([each]) => each === callee).map(([, type]) => type));
    if (types.size === 1) builder.learn(builder.read(instruction.get("self")), [...types][0]);
    if (!callFunction(walker, { ...call, callee })) callAnything(builder, instruction);
  };
  walker.choose(
    callees.map((callee, index) => [
      index < callees.length - 1 ? builder.pure(Long.equal, call.callee, callee) : undefined,
      way(callee),
    ]),
  );
  return true;
}

export function callAnything(builder: Builder, instruction: Instruction): void {
  const [callee, self, ...items] = instruction.sources.map((source) => builder.value(source));
  builder.prepareToCall();
  const rest = [builder.putAbove(0, items), builder.word(items.length), builder.word(instruction.get("keywords"))];
  builder.complete(
    instruction.get("destination"),
    builder.callOut(HELPER.callAnything, callee, self, ...rest),
    Flag.Owned,
    ...instruction.sources,
  );
}

/** Looks in an `lru_cache` before calling it. */
function callCached(walker: Walker, instruction: Instruction, { callee, given, destination }: Call): void {
  const { builder } = walker;
  const wrapper = builder.address(builder.asType(builder.tagged(callee), TYPES.cacheWrapper));
  const items = given.map((source) => builder.value(source as number));
  const result = builder.call(HELPER.findCachedResult, Type.Long, wrapper, layOutTuple(builder, TYPES.tuple, items));
  walker.choose([
    [
      builder.pure(Long.notEqual, result, ADDRESS.absent),
      () => builder.complete(destination, result, Flag.Borrowed, ...instruction.sources),
    ],
    [undefined, () => callAnything(builder, instruction)],
  ]);
}

/** Whether the call has a `self`, which takes a guard if the method was loaded by its handler. */
function hasSelf(builder: Builder, instruction: Instruction): boolean {
  const self = builder.read(instruction.get("self"));
  if (self.type !== Type.Long || self.shape === Shape.Constant) return self !== builder.nothing;
  const isExpected = instruction.get("selfType") !== 0;
  if (builder.kindOf(self) >= Kind.Object) return true;
  builder.guard(builder.pure(isExpected ? Long.notEqual : Long.equal, self, 0));
  return isExpected;
}

function callSpecially(walker: Walker, instruction: Instruction): boolean {
  const { builder } = walker;
  const { list, form } = instruction;
  const [source, self] = [instruction.get("callee"), instruction.get("self")];
  const isBound = hasSelf(builder, instruction);
  let callee = builder.read(source);
  const type = builder.knownType(callee) || builder.findClass(instruction.get("calleeType"));
  const call: Call = {
    callee,
    given: isBound ? [self, ...list] : list,
    keywords: instruction.get("keywords"),
    destination: instruction.get("destination"),
    others: isBound ? [source] : [source, self],
  };
  if (type === TYPES.function) {
    if (callee.shape === Shape.Virtual || isNumber(callee)) return callFunction(walker, call);
    return (
      (CANDIDATES.has(callee) && callCandidates(walker, instruction, call, CANDIDATES.get(callee)!)) ||
      callVariable(walker, instruction, call)
    );
  }
  if (type === TYPES.boundMethod && !isBound && !builder.level) {
    const field = (offset: number): Node => longField(builder, builder.asType(callee, type), offset, Place.Immutable);
    const inner = { ...call, callee: field(LAYOUT.method.callable), given: [field(LAYOUT.method.self), ...list] };
    return isNumber(inner.callee) ? callFunction(walker, inner) : callVariable(walker, instruction, inner);
  }
  if (builder.level && !isNumber(callee)) return false;
  if (type === TYPES.cacheWrapper && !call.keywords) return (callCached(walker, instruction, call), true);
  if (
    type &&
    builder.heap.hasFlag(type, LAYOUT.flag.type) &&
    (isNumber(callee) ? callee.number > ADDRESS.heap : form === "CallClass")
  ) {
    return !isBound && callClass(walker, call, isNumber(callee) ? callee.number : instruction.get("known"));
  }
  const method = isBound ? undefined : specialMethod(builder, type, SLOT.call);
  if (method) return callFunction(walker, { ...call, callee: method, given: [builder.asType(callee, type), ...list] });
  if (type === TYPES.nativeFunction && !isBound && callBoundNative(walker, instruction, callee)) return true;
  if (!isNumber(callee)) {
    if (!form.startsWith("CallKnown")) return false;
    callee = definition(builder, instruction.get("known"));
    builder.guard(builder.pure(Long.equal, builder.value(source), callee));
  }
  return callNative(
    walker,
    instruction,
    callee.number,
    isBound ? [builder.read(self), instruction.get("selfType")] : undefined,
  );
}

const call: Rule = (builder, instruction, walker) => {
  const { list } = instruction;
  if (list.length && isVirtualGenerator(builder.read(list[0])) && consumeGenerator(walker, instruction)) return;
  if (builder.level >= Level.General || !callSpecially(walker, instruction)) callAnything(builder, instruction);
};

/** For `f(*args, **kwargs)` where the tuple has not been allocated, and there are no keywords after all. */
const callStar: Rule = (builder, instruction, walker) => {
  const [callee, positional, named] = instruction.sources.map((source) => builder.read(source));
  const isVirtual = positional.shape === Shape.Virtual && positional.kind === TYPES.tuple;
  const isEmpty = isNumber(positional) && positional.number === ADDRESS.emptyTuple;
  const known = knownTarget(builder, callee);
  const target = known ?? presentTarget(builder, callee);
  if (builder.level || !target || (!isVirtual && !isEmpty)) return false;
  if (named !== builder.nothing) {
    if (builder.knownType(named) !== TYPES.dict) return false;
    builder.guard(builder.not(lengthOf(builder, named)));
  }
  const given = isEmpty
    ? []
    : builder.state.values.slice(positional.number + 1, positional.number + positional.inputs!.length);
  const call = { callee, given, destination: instruction.get("destination"), others: instruction.sources };
  return known ? callTarget(walker, call, known) : callExpected(walker, call, target);
};

export const CALLS: Rules = { Call: call, CallStar: callStar };
