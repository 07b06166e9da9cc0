// Calling a Python function: binding its arguments, and then building its code in line or calling it directly.
import { invokeBy, invokePlainly, lend } from "./invoking.ts";
import { LAYOUT } from "../../generated/layout.ts";
import type { Builder } from "../builder.ts";
import { type Code, CodeFlag } from "../code.ts";
import { Life, type Node, Shape } from "../graph.ts";
import { LENGTH } from "../heap.ts";
import { isNumber } from "../machine.ts";
import { type Arrival, depart } from "../merge.ts";
import { Load, Word } from "../operations.ts";
import { borrowed, type Held, owned } from "../registers.ts";
import { Flag, Place } from "../state.ts";
import { guessKinds } from "../variables.ts";
import { type Blueprint, longField, makeTuple, makeVirtual, pointerField } from "../virtuals.ts";
import { Walker } from "../walk.ts";
import { lengthOf } from "./containers.ts";
import { isConsumedAtOnce, makeGenerator } from "./generators.ts";
import { closureCell, loadVariable } from "./variables.ts";

const { address: ADDRESS, types: TYPES, helper: HELPER, function: FUNCTION, constant: CONSTANT } = LAYOUT;
/** How many instructions a function may have run, to be inlined anywhere, and inside a loop. */
const SMALL = 24;
const MEDIUM = 70;
/** In bytes. The core has to be able to make it when the heap is full: see assembly/jit/units.ts. */
const LARGEST_INLINED_FRAME = 1024;
/** Past this many instructions a unit inlines only small functions, and past twice as many none. */
const INLINING_BUDGET = 220;
export const MAX_PARAMETERS = 16;

/** A source, which moves to the callee, or a value that it borrows. */
export type Argument = number | Node;

export interface Special {
  readonly slot: number;
  /** Guards on what is returned, and gives what `finish` needs of it. */
  check?(value: Node): Node;
  finish?(outcome: Node): void;
  /** Without `finish`, what is returned goes to the call's destination, and these are then consumed. */
  readonly sources?: number[];
}

export interface Call {
  readonly callee: Node;
  /** The last are named by `keywords`, the address of a tuple. */
  readonly given: Argument[];
  readonly keywords?: number;
  readonly destination: number;
  /** The other sources that the call consumes. */
  readonly others?: number[];
  /** For `__init__`: the instance, which goes first and is the result. */
  readonly instance?: [Blueprint, Held[]];
  /** For an operator's method, which may give NotImplemented: the operands, which stay until it has not. */
  readonly operands?: number[];
  /** The arguments have not been matched with the function's parameters. */
  readonly isLoose?: boolean;
  /** For a special method that is only worth calling in line: how a return from it ends the instruction. */
  readonly special?: Special;
}

/** What a parameter gets: an argument, a tuple of them, the instance, or a dict of them by the addresses of names. */
type Binding = Argument | Argument[] | "instance" | Map<number, Argument>;

export interface Target {
  readonly code: Code;
  readonly globals: number;
}

export function isWorthInlining({ builder, loopDepth }: Walker, code: Code): boolean {
  if (builder.activation.depth >= CONSTANT.inlineDepth || code.instructions.length > 3 * MEDIUM) return false;
  if (code.frameSize > LARGEST_INLINED_FRAME) return false;
  let calls = 0;
  for (let each: Builder["activation"] | undefined = builder.activation; each; each = each.caller)
    calls += Number(each.code === code);
  const size = code.instructions.filter(({ isCold }) => !isCold).length;
  const spare = INLINING_BUDGET - builder.instructionCount;
  if (code.isResumable)
    return (!calls || (calls === 1 && size <= SMALL && spare > 0)) && size <= MEDIUM && spare > -INLINING_BUDGET;
  if (calls) return calls === 1 && size <= SMALL && spare > 0;
  return size <= SMALL
    ? spare > -INLINING_BUDGET
    : size <= MEDIUM && loopDepth > 0 && spare > size && !code.loops.length;
}

function loadDefault(builder: Builder, callee: Node, fromEnd: number): Node | undefined {
  const { heap } = builder;
  if (isNumber(callee)) {
    // No tuple reads as an empty one.
    const defaults = heap.word(callee.number + FUNCTION.defaults);
    const index = heap.word(defaults + LENGTH) - fromEnd;
    return index < 0 ? undefined : builder.constant(heap.value(defaults + LAYOUT.tuple.items + index * 8));
  }
  const defaults = pointerField(builder, callee, FUNCTION.defaults, Place.Type, TYPES.tuple);
  const index = builder.pure(Word.subtract, lengthOf(builder, defaults), fromEnd);
  if (isNumber(index) && index.number < 2 ** 31)
    return longField(builder, defaults, LAYOUT.tuple.items + index.number * 8, Place.Immutable);
  builder.guard(builder.pure(Word.less, builder.word(-1), index));
  const address = builder.pure(
    Word.add,
    builder.address(builder.tagged(defaults)),
    builder.pure(Word.shiftLeft, index, 3),
  );
  return builder.load(Load.long, address, LAYOUT.tuple.items, Place.Immutable);
}

function loadKeywordDefault(builder: Builder, callee: Node, name: number): Node | undefined {
  const defaults = isNumber(callee) ? builder.heap.word(callee.number + FUNCTION.keywordDefaults) : 0;
  const address = defaults && builder.heap.ask(HELPER.findVariable, defaults, name);
  return address > 1 && builder.assume(defaults) ? loadVariable(builder, address) : undefined;
}

/** Gives undefined, with no effect, for a call that is wrong. */
function bind(builder: Builder, { callee, given, keywords, instance }: Call, code: Code): Binding[] | undefined {
  const { heap } = builder;
  const named = keywords ? heap.items(keywords) : [];
  const arity = code.field("argumentCount");
  const end = arity + code.field("keywordOnlyCount");
  const positional: Binding[] = given.slice(0, given.length - named.length);
  if (instance) positional.unshift("instance");
  const takesRest = code.has(CodeFlag.VariablePositional);
  if (code.parameterCount > MAX_PARAMETERS || (positional.length > arity && !takesRest) || (instance && !arity))
    return undefined;
  const bindings = positional.slice(0, arity);
  if (bindings.length === end && end === code.parameterCount && !keywords) return bindings;
  const names = heap.items(code.field("localNames"));
  const parameters = names.slice(0, end).map((name) => heap.text(name));
  const extra = code.has(CodeFlag.VariableKeywords) ? new Map<number, Argument>() : undefined;
  for (const [position, name] of named.entries()) {
    const index = parameters.indexOf(heap.text(name), code.field("positionalOnlyCount"));
    const argument = given[given.length - named.length + position];
    if (index < 0 ? !extra || heap.typeOf(name) !== TYPES.str : bindings[index] !== undefined) return undefined;
    if (index < 0) extra!.set(name, argument);
    else bindings[index] = argument;
  }
  for (let index = 0; index < end; index++) {
    const binding =
      bindings[index] ??
      (index < arity ? loadDefault(builder, callee, arity - index) : loadKeywordDefault(builder, callee, names[index]));
    if (binding === undefined) return undefined;
    bindings[index] = binding;
  }
  if (takesRest) bindings.push(positional.slice(arity) as Argument[]);
  if (extra) bindings.push(extra);
  return bindings;
}

/** A value that was read before it was allocated is now another. */
const current = (builder: Builder, value: Node): Node =>
  value.shape === Shape.Virtual && !builder.state.values.includes(value) ? value.substitute! : value;

function takeArgument(builder: Builder, argument: Argument): Held {
  return typeof argument === "number" ? builder.move(argument) : borrowed(current(builder, argument));
}

function makeRest(builder: Builder, items: Held[]): Node {
  return items.length ? makeTuple(builder, items) : builder.constant(ADDRESS.emptyTuple);
}

const tag = (builder: Builder, argument: Argument): Node =>
  typeof argument === "number" ? builder.value(argument) : builder.tagged(current(builder, argument));

/** It comes after the call's other guards, and leaves the arguments in their registers. */
function makeNamed(builder: Builder, named: Map<number, Argument>): Node {
  const items = [...named].flatMap(([name, argument]) => [builder.long(name), tag(builder, argument)]);
  const made = named.size
    ? builder.callLeaf(HELPER.makeKeywordDict, builder.putAbove(0, items), builder.word(items.length))
    : builder.callLeaf(HELPER.makeDict);
  return builder.learn(made, TYPES.dict);
}

const sourcesIn = (binding: Binding | undefined): number[] =>
  (binding instanceof Map ? [...binding.values()] : Array.isArray(binding) ? binding : []).filter(
    (argument) => typeof argument === "number",
  );

function inline(walker: Walker, call: Call, { code, globals }: Target, bindings: Binding[]): void {
  const { builder } = walker;
  const { instruction, activation: caller } = builder;
  builder.spendStep();
  const last = bindings.at(-1);
  const dict = last instanceof Map ? makeNamed(builder, last) : undefined;
  const others = [...(call.others ?? []), ...(dict ? sourcesIn(last) : [])];
  const callee = current(builder, call.callee);
  const instance = call.instance ? makeVirtual(builder, ...call.instance) : builder.nothing;
  const contents = bindings.map((binding): Held => {
    if (binding === "instance") return borrowed(instance);
    if (binding instanceof Map) return owned(dict!);
    return Array.isArray(binding)
      ? owned(
          makeRest(
            builder,
            binding.map((each) => takeArgument(builder, each)),
          ),
        )
      : takeArgument(builder, binding);
  });
  for (let index = contents.length; index < code.registerCount; index++) {
    const isFree = index >= code.firstFree && index < code.localCount;
    contents.push(
      isFree
        ? { value: closureCell(builder, index - code.firstFree, callee), flag: Flag.Implied }
        : owned(index < code.localCount ? builder.nothing : builder.spent),
    );
  }
  builder.inlined.add(code.address);
  if (code.isResumable)
    return builder.complete(
      call.destination,
      makeGenerator(builder, code, globals, contents, callee),
      Flag.Owned,
      ...others,
    );
  const base = builder.reserve([...contents, borrowed(callee), owned(instance)]);
  const end = base + code.registerCount + 2;
  for (const source of others) builder.consume(source);
  const { special } = call;
  const returnMode = special?.slot ?? (call.operands ? CONSTANT.operatorMode : 0);
  const activation = {
    code,
    base,
    depth: caller.depth + 1,
    caller,
    call: instruction,
    returnMode,
    restart: special && HELPER.restartSlot,
    globals,
    kinds: guessKinds(code, builder.advice),
  };
  const returns: Arrival[] = [];
  const onReturn = (source: number): void => {
    const value = builder.read(source);
    if (call.instance) builder.guard(builder.is(value, ADDRESS.none));
    if (call.operands) builder.guard(builder.not(builder.is(value, ADDRESS.notImplemented)));
    const outcome = special?.check?.(value);
    const moved = builder.move(source);
    const spare = builder.reserve([call.instance ? borrowed(builder.state.values[end - 1]) : moved]);
    builder.dropRange(base, end);
    const result = builder.get(spare);
    builder.vacate(spare, spare + 1);
    builder.activation = caller;
    builder.complete(call.destination, result.value, result.flag, ...(call.operands ?? special?.sources ?? []));
    special?.finish?.(outcome!);
    builder.activation = activation;
    if (builder.isReachable) returns.push(depart(builder));
  };
  builder.activation = activation;
  new Walker(builder, walker.loopDepth, onReturn).walkFrom(0, false);
  builder.activation = caller;
  walker.rejoin(instruction, returns);
}

/** The function gets its arguments on the compiled code's own stack. It borrows those that something here keeps. */
export function invoke(walker: Walker, call: Call, bindings: Binding[], code: Node): boolean {
  const { builder } = walker;
  // A second allocation's guard would lose the first.
  const isMade = (binding: Binding): binding is "instance" | Map<number, Argument> =>
    binding === "instance" || binding instanceof Map;
  const made = bindings.filter((binding) => isMade(binding) || (Array.isArray(binding) && binding.length));
  if (made.length > 1) return false;
  const valueOf = (argument: Argument): Node => tag(builder, argument);
  const callee = builder.tagged(call.callee);
  for (const argument of call.given) valueOf(argument);
  const tagged = bindings.map((binding) =>
    isMade(binding) ? undefined : Array.isArray(binding) ? binding.map(valueOf) : valueOf(binding),
  );
  const rest = tagged.find((each) => Array.isArray(each));
  let fresh = builder.nothing;
  if (made[0] instanceof Map) {
    fresh = makeNamed(builder, made[0]);
  } else if (made.length) {
    const spare = builder.reserve([
      owned(call.instance ? makeVirtual(builder, ...call.instance) : makeTuple(builder, rest!.map(borrowed))),
    ]);
    fresh = builder.tagged(builder.state.values[spare]);
    builder.vacate(spare, spare + 1);
  }
  const held = bindings.map((binding, index): Held => {
    if (binding === made[0]) return owned(fresh);
    if (Array.isArray(binding)) return borrowed(makeRest(builder, []));
    return {
      value: tagged[index] as Node,
      flag: typeof binding === "number" ? builder.move(binding).flag : Flag.Borrowed,
    };
  });
  const first = builder.reserve([...held, borrowed(callee)]);
  for (const source of [...(call.others ?? []), ...sourcesIn(made[0])]) builder.consume(source);
  builder.secure(Life.Lasting);
  const values = builder.state.values.slice(first, first + held.length + 1);
  let givenUp = 0;
  values.forEach((value, index) => {
    // The callee may let go of one parameter while it still borrows another.
    if (values.indexOf(value) !== values.lastIndexOf(value)) builder.own(first + index);
    if (builder.get(first + index).flag && builder.isCounted(value) && bindings[index] !== "instance")
      givenUp |= 1 << index;
  });
  builder.vacate(first, first + values.length);
  if (call.instance) {
    const instance = invokeBy(builder, HELPER.invokeInitializer, lend(builder, values, givenUp, code));
    instance.kind = call.instance[0].type;
    builder.complete(call.destination, instance, Flag.Owned);
  } else if (call.operands || call.isLoose) {
    const helper = call.operands ? HELPER.invokeOperator : HELPER.invokeLoosely;
    const result = invokeBy(builder, helper, lend(builder, values, givenUp, code));
    builder.complete(call.destination, result, Flag.Owned, ...(call.operands ?? []));
  } else {
    invokePlainly(walker, lend(builder, values, givenUp, code), call.destination);
  }
  return true;
}

/** Calls a function that is known to have the target's code. Returns false, with no effect, if the call does not suit. */
export function callTarget(walker: Walker, call: Call, target: Target): boolean {
  const bindings = bind(walker.builder, call, target.code);
  if (!bindings || (call.instance && target.code.isResumable)) return false;
  const inlines =
    isWorthInlining(walker, target.code) && (!target.code.isResumable || isConsumedAtOnce(walker, target.code));
  if (!inlines) return !call.special && invoke(walker, call, bindings, walker.builder.word(target.code.address));
  inline(walker, call, target, bindings);
  return true;
}
