// Generators and coroutines that are built in line, into the loop, the builtin or the `await` that consumes them.
//
// Such a generator is a virtual object whose fields are its frame's registers, followed by these four: its function,
// the instruction that it stands at, and two values that the builtin keeps.
import { LAYOUT } from "../../generated/layout.ts";
import type { Builder } from "../builder.ts";
import type { Code, Instruction } from "../code.ts";
import { Kind, type Node, Shape } from "../graph.ts";
import { isNumber } from "../machine.ts";
import { type Arrival, type Carried, depart, mergeAtLabel, unboundFloat } from "../merge.ts";
import { Float, Long, Word } from "../operations.ts";
import { borrowed, type Held, owned } from "../registers.ts";
import { type Activation, Flag } from "../state.ts";
import { guessKinds } from "../variables.ts";
import { blueprintOf, makeVirtual, raw } from "../virtuals.ts";
import { Walker } from "../walk.ts";
import { boolAsInt } from "./arithmetic.ts";
import { truthOf } from "./conditions.ts";
import { makeRoom, putAtEnd } from "./containers.ts";
import * as integers from "./integers.ts";
import { nativeName } from "./natives.ts";
import { addElement } from "./tables.ts";

const { address: ADDRESS, types: TYPES, helper: HELPER, slot: SLOT } = LAYOUT;
const [GENERATOR_FLAG, COROUTINE_FLAG] = [0x20, 0x80];
/** The body of a `for` is built once for each yield, up to this many instructions in all. */
const MAX_REPEATED = 80;
export const enum GeneratorField {
  Function,
  Place,
  First,
  Second,
}

export const isVirtualGenerator = (value: Node): boolean =>
  value.shape === Shape.Virtual && value.kind === TYPES.generator;

/** What consumes a generator's items. */
export interface Consumer {
  /** The native that goes on in its place: see assembly/jit/restarts.ts. */
  readonly restart: number;
  /** Builds a yield, as far as the generator's being resumed. */
  onYield(instruction: Instruction, generator: Activation): void;
  onReturn(source: number): void;
  /** It makes use of what is returned. */
  readonly takesResult?: boolean;
  /** Makes ready for a loop of the generator's that has a yield, and gives the registers that it changes. */
  prepareLoop(): Carried[];
}

const yieldsOf = (code: Code): Instruction[] => code.instructions.filter(({ family }) => family.name === "Yield");

export function fieldOf(builder: Builder, generator: Node, field: GeneratorField): number {
  return generator.number + builder.codeAt(blueprintOf(generator).first).registerCount + field;
}

/** Says that a generator stands at a yield, or with none that it is running. */
export function placeGenerator(builder: Builder, generator: Node, instruction?: Instruction): void {
  const { address } = instruction ?? builder.codeAt(blueprintOf(generator).first).instructions[0];
  builder.set(fieldOf(builder, generator, GeneratorField.Place), builder.rawConstant(address), Flag.Owned);
}

export function makeGenerator(builder: Builder, code: Code, globals: number, registers: Held[], callee: Node): Node {
  const rest = [
    borrowed(callee),
    raw(builder, code.instructions[0].address),
    owned(builder.nothing),
    owned(builder.nothing),
  ];
  return makeVirtual(builder, { type: TYPES.generator, first: code.address, second: globals, fields: [] }, [
    ...registers,
    ...rest,
  ]);
}

/** Builds the whole of a generator. The builder's instruction is the one that resumes it, and has spent the first step. */
export function runGenerator(walker: Walker, generator: Node, consumer: Consumer): void {
  const { builder } = walker;
  const { activation: caller, instruction: call } = builder;
  const code = builder.codeAt(blueprintOf(generator).first);
  const activation: Activation = {
    ...{ code, base: generator.number, depth: caller.depth + 1, caller, call, returnMode: 0 },
    ...{
      globals: blueprintOf(generator).second,
      kinds: guessKinds(code, builder.advice),
      restart: consumer.restart,
      generator,
    },
  };
  builder.activation = activation;
  const onReturn = (source: number): void => {
    // What a generator returns is seldom anything but None.
    if (source & 1 && !consumer.takesResult) builder.leave();
    consumer.onReturn(source);
    builder.activation = activation;
  };
  new Walker(builder, walker.loopDepth + 1, onReturn, consumer).walkFrom(1, false);
  builder.activation = caller;
}

/** How a builtin takes items. Its guards come before its effects, so that a failure can leave the yield to the interpreter. */
interface Reduction {
  readonly restart: number;
  /** The two values that it keeps, and the Kind of each that changes. */
  readonly start: [Held, Held];
  readonly kinds: Kind[];
  /** Gives the new values, or a condition that ends it with the first of them as the result. */
  take(source: number, kept: Node[], observed: number): Node[] | { endsIf: Node } | (() => void);
  result(kept: Node[]): Node;
}

function sumOfInts(builder: Builder): Reduction {
  return {
    restart: HELPER.restartSum,
    start: [owned(builder.constant(1)), owned(builder.nothing)],
    kinds: [Kind.Int],
    take(source, [total], observed) {
      const item = builder.read(source);
      return [integers.add(builder, total, observed === TYPES.bool ? boolAsInt(builder, item) : builder.asInt(item))];
    },
    result: ([total]) => total,
  };
}

/** As assembly/modules/builtins/sum.ts adds them. The total is unbound until there has been an item. */
function sumOfFloats(builder: Builder): Reduction {
  const size = (number: Node): Node => builder.pure(Float.absolute, number);
  return {
    restart: HELPER.restartSum,
    start: [owned(unboundFloat(builder)), owned(builder.float(0))],
    kinds: [Kind.Float, Kind.Float],
    take(source, [kept, error]) {
      const item = builder.asFloat(builder.read(source));
      const before = builder.select(builder.isUnbound(kept), builder.float(0), kept);
      const total = builder.pure(Float.add, before, item);
      const lost = (larger: Node, smaller: Node): Node =>
        builder.pure(Float.add, builder.pure(Float.subtract, larger, total), smaller);
      const isLarger = builder.pure(Float.greaterOrEqual, size(before), size(item));
      return [total, builder.pure(Float.add, error, builder.select(isLarger, lost(before, item), lost(item, before)))];
    },
    result([total, error]) {
      const corrects = builder.both(
        builder.pure(Float.notEqual, error, 0),
        builder.pure(Float.less, size(error), Infinity),
      );
      const corrected = builder.select(corrects, builder.pure(Float.add, total, error), total);
      const isEmpty = builder.isUnbound(total);
      const result = builder.select(
        isEmpty,
        builder.constant(1),
        builder.tagged(builder.select(isEmpty, builder.float(0), corrected)),
      );
      return builder.learn(result, Kind.Uncounted);
    },
  };
}

const comparisonFor = (builder: Builder, isLeast: boolean): Held =>
  owned(builder.constant((isLeast ? SLOT.less : SLOT.greater) * 2 + 1));

function extremeOfInts(builder: Builder, isLeast: boolean): Reduction {
  return {
    restart: HELPER.restartExtreme,
    start: [owned(builder.nothing), comparisonFor(builder, isLeast)],
    kinds: [Kind.Int],
    take(source, [best]) {
      const item = builder.asInt(builder.read(source));
      const wins = builder.either(
        builder.pure(Long.equal, best, 0),
        builder.pure(isLeast ? Long.less : Long.greater, item, best),
      );
      return [builder.learn(builder.select(wins, item, best), Kind.Int)];
    },
    result([best]) {
      builder.require(builder.pure(Long.notEqual, best, 0));
      return builder.learn(best, Kind.Int);
    },
  };
}

/** The leader is unbound until there has been an item. */
function extremeOfFloats(builder: Builder, isLeast: boolean): Reduction {
  return {
    restart: HELPER.restartExtreme,
    start: [owned(unboundFloat(builder)), comparisonFor(builder, isLeast)],
    kinds: [Kind.Float],
    take(source, [best]) {
      const item = builder.asFloat(builder.read(source));
      const wins = builder.either(
        builder.isUnbound(best),
        builder.pure(isLeast ? Float.less : Float.greater, item, best),
      );
      return [builder.select(wins, item, best)];
    },
    result([best]) {
      builder.require(builder.not(builder.isUnbound(best)));
      return builder.tagged(best);
    },
  };
}

function search(builder: Builder, wanted: boolean): Reduction {
  return {
    restart: HELPER.restartFindTruth,
    start: [owned(builder.constant(wanted ? ADDRESS.true : ADDRESS.false)), owned(builder.nothing)],
    kinds: [],
    take(source, _, observed) {
      const isTrue = truthOf(builder, builder.read(source), observed) ?? builder.fail();
      return { endsIf: wanted ? isTrue : builder.not(isTrue) };
    },
    result: () => builder.constant(wanted ? ADDRESS.false : ADDRESS.true),
  };
}

function collection(builder: Builder, restart: number): Reduction {
  const list = builder.callLeaf(HELPER.makeList, builder.word(0));
  list.kind = TYPES.list;
  return {
    restart,
    start: [owned(list), owned(builder.nothing)],
    kinds: [],
    take(source) {
      builder.value(source);
      makeRoom(builder, list);
      return () => putAtEnd(builder, list, source);
    },
    result: () => list,
  };
}

function setOf(builder: Builder): Reduction {
  const set = builder.callLeaf(HELPER.makeSet);
  set.kind = TYPES.set;
  return {
    restart: HELPER.restartSet,
    start: [owned(set), owned(builder.nothing)],
    kinds: [],
    take(source, _, observed) {
      addElement(builder, set, builder.read(source), observed);
      return [];
    },
    result: () => set,
  };
}

type Reducer = (builder: Builder) => Reduction;

/** These make a list of their argument first, and so can be given one. */
const TAKE_LISTS = ["tuple", "str.join", "builtins.sorted"];

const NEXT = "builtins.next";

function reducerFor(name: string, observed: number): Reducer | undefined {
  if (name === "builtins.sum")
    return observed === TYPES.float
      ? sumOfFloats
      : observed === TYPES.int || observed === TYPES.bool
        ? sumOfInts
        : undefined;
  if (name === "builtins.any" || name === "builtins.all") return (builder) => search(builder, name === "builtins.any");
  if (name === "builtins.min" || name === "builtins.max") {
    const extreme = observed === TYPES.int ? extremeOfInts : observed === TYPES.float ? extremeOfFloats : undefined;
    return extreme && ((builder) => extreme(builder, name === "builtins.min"));
  }
  if (name === "set") return observed === TYPES.int || observed === TYPES.str ? setOf : undefined;
  if (name === "list" || TAKE_LISTS.includes(name))
    return (builder) => collection(builder, name === "list" ? HELPER.restartList : HELPER.restartWithList);
  return undefined;
}

function consumerName(builder: Builder, call: Instruction): string {
  const callee = builder.read(call.get("callee"));
  const self = builder.read(call.get("self"));
  const name = isNumber(callee) && !call.get("keywords") ? nativeName(builder, callee.number) : "";
  if (call.list.length > (name === NEXT ? 2 : 1)) return "";
  return (name === "str.join" ? builder.knownType(self) === TYPES.str : self === builder.nothing) ? name : "";
}

function isAwaitedAtOnce({ instruction, activation, advice }: Builder, code: Code): boolean {
  const { instructions } = activation.code;
  const following = instructions.slice(instruction.index + 1, instruction.index + 4);
  const [awaiting, , waiting] = following;
  return (
    instruction.family.name === "Call" &&
    code.instructions[0].family.name === "MakeGenerator" &&
    following.map(({ family }) => family.name).join() === "GetAwaitable,Move,YieldFrom" &&
    awaiting.get("value") === (instruction.get("destination") | 1) &&
    waiting.get("iterator") === awaiting.get("destination") &&
    !awaiting.isCold &&
    !following.some(
      ({ address, index }) => advice.levels.has(address) || instructions.some(({ target }) => target === index),
    )
  );
}

/** Builds the `YieldFrom` of a virtual coroutine. If that has to wait in its turn, the code leaves. */
export function awaitInLine(walker: Walker, instruction: Instruction): void {
  const { builder } = walker;
  const caller = builder.activation;
  const operand = instruction.get("iterator");
  const ends: Arrival[] = [];
  builder.spendStep();
  runGenerator(walker, builder.read(operand), {
    restart: HELPER.restartLoop,
    takesResult: true,
    prepareLoop: () => [],
    onYield: () => builder.leave(),
    onReturn(source) {
      const { value, flag } = builder.move(source);
      builder.activation = caller;
      builder.complete(instruction.get("value"), value, flag, operand | 1);
      ends.push(depart(builder));
    },
  });
  walker.rejoin(instruction, ends);
}

/** Whether the generator that the builder's instruction makes can be built into what comes next. */
export function isConsumedAtOnce(walker: Walker, code: Code): boolean {
  const { builder } = walker;
  const { instruction, activation, advice } = builder;
  const { instructions } = activation.code;
  if (code.has(COROUTINE_FLAG)) return isAwaitedAtOnce(builder, code);
  const yields = yieldsOf(code);
  // Ending one that is suspended must not have to run any of it.
  if (!code.has(GENERATOR_FLAG) || code.field("handlerCount") || code.instructions[0].family.name !== "MakeGenerator")
    return false;
  if (
    !yields.length ||
    code.instructions.some(({ family }) => family.name === "YieldFrom") ||
    instruction.family.name !== "Call"
  )
    return false;
  const [next, jump, body] = instructions.slice(instruction.index + 1);
  const made = instruction.get("destination") | 1;
  if (activation.code.registerOf(made) < activation.code.localCount || next.isCold || advice.levels.has(next.address))
    return false;
  if (instructions.some(({ target }) => target === next.index)) return false;
  if (next.family.name === "Call") {
    const isSettled = !yields.some(({ address }) => advice.levels.has(address));
    const name = isSettled && next.list[0] === made ? consumerName(builder, next) : "";
    return name === NEXT || !!reducerFor(name, yields[0].get("valueType"));
  }
  const isIterated = next.family.name === "GetIterator" && next.get("iterable") === made && jump.family.name === "Jump";
  const loop = isIterated ? body.opens?.find(({ header }) => header === jump.target) : undefined;
  if (!loop || instructions[loop.header].get("iterator") !== next.get("destination")) return false;
  if (yields.length > 1 && yields.length * (loop.last - loop.first) > MAX_REPEATED) return false;
  // A frame that is really suspended has to hold a real generator.
  return !instructions
    .slice(loop.first, loop.last)
    .some(({ family }) => family.name === "YieldFrom" || (family.name === "Yield" && !walker.consumer));
}

/** Builds `next` of a virtual generator, which is then dropped. */
function takeFirst(walker: Walker, call: Instruction): void {
  const { builder } = walker;
  const caller = builder.activation;
  const ends: Arrival[] = [];
  const end = ({ value, flag }: Held): void => {
    builder.activation = caller;
    builder.complete(call.get("destination"), value, flag, ...call.sources);
    ends.push(depart(builder));
  };
  // One step is the builtin's, and one the generator's.
  builder.spendStep();
  builder.spendStep();
  runGenerator(walker, builder.read(call.list[0]), {
    restart: HELPER.restartNext,
    prepareLoop: () => [],
    onYield(instruction, generator) {
      end(builder.move(instruction.get("value")));
      builder.activation = generator;
    },
    onReturn() {
      if (call.list.length < 2) builder.leave();
      builder.activation = caller;
      end(borrowed(builder.read(call.list[1])));
    },
  });
  walker.rejoin(call, ends);
}

/**
 * Builds a call of a builtin whose argument is a virtual generator. Gives false if the argument is now a list, with
 * which the call is still to be made.
 */
export function consumeGenerator(walker: Walker, call: Instruction): boolean {
  const { builder } = walker;
  const caller = builder.activation;
  const [source] = call.list;
  const generator = builder.read(source);
  const name = consumerName(builder, call);
  if (name === NEXT) return (takeFirst(walker, call), true);
  const observed = yieldsOf(builder.codeAt(blueprintOf(generator).first))[0].get("valueType");
  const first = fieldOf(builder, generator, GeneratorField.First);
  const kept = (): Node[] => builder.state.values.slice(first, first + 2);
  const ends: Arrival[] = [];
  const end = (result: Node): void => {
    const isKept = result === kept()[0];
    if (isKept) builder.set(first, builder.nothing, Flag.Owned);
    builder.activation = caller;
    if (TAKE_LISTS.includes(name)) builder.complete(source & ~1, result, Flag.Owned, source);
    else builder.complete(call.get("destination"), result, Flag.Owned, ...call.sources);
    ends.push(depart(builder));
  };
  builder.spendStep();
  const reduction = reducerFor(name, observed)!(builder);
  reduction.start.forEach(({ value, flag }, index) => builder.set(first + index, value, flag));
  runGenerator(walker, generator, {
    restart: reduction.restart,
    prepareLoop: () => reduction.kinds.map((kind, index) => ({ index: first + index, kind, key: 0 })),
    onReturn: () => end(reduction.result(kept())),
    onYield(instruction, activation) {
      const taken = reduction.take(instruction.get("value"), kept(), observed);
      if ("endsIf" in taken) {
        const known = builder.truthOf(taken.endsIf);
        const onward = known === Kind.Unknown ? depart(builder, builder.pure(Word.not, taken.endsIf)) : undefined;
        if (known !== Kind.False) end(reduction.start[0].value);
        builder.activation = activation;
        builder.moveTo(instruction);
        if (onward) mergeAtLabel(builder, [onward]);
        if (!builder.isReachable) return;
      }
      builder.spendStep();
      if (typeof taken === "function") taken();
      else builder.consume(instruction.get("value"));
      if (Array.isArray(taken)) taken.forEach((value, index) => builder.set(first + index, value, Flag.Owned));
      builder.complete(instruction.get("destination"), builder.constant(ADDRESS.none), Flag.Owned);
    },
  });
  if (!TAKE_LISTS.includes(name) || !ends.length) {
    walker.rejoin(call, ends);
    return true;
  }
  builder.moveTo(call);
  mergeAtLabel(builder, ends);
  return false;
}
