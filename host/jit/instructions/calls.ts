// Calls of Python functions and classes, in line where that is possible, and returns.
import { LAYOUT } from "../../generated/layout.ts";
import { type Builder, Departure, SPENT } from "../builder.ts";
import { type Node, Shape } from "../graph.ts";
import { type Code, type Instruction, LENGTH } from "../heap.ts";
import { depart, mergeAtLabel } from "../merge.ts";
import type { Register } from "../state.ts";
import { Walker } from "../walk.ts";
import { spendStep } from "./control.ts";
import { needsNoFrame, type Rule } from "./dispatch.ts";
import { callNative, intrinsicFor } from "./natives.ts";

const { address: ADDRESS, frame: FRAME, types: TYPES } = LAYOUT;
const MAX_INLINED_INSTRUCTIONS = 48;
/** Past this size a unit inlines no more. */
const INLINING_BUDGET = 6000;
/** Generators, coroutines and async generators. */
const RESUMABLE_FLAGS = 0x2a0;

export interface Call {
  callee: Node;
  /** The operands that become the parameters. The last are named by `keywords`. */
  sources: number[];
  keywords?: number;
  /** Other operands that the call consumes. */
  others?: number[];
  /** For `__init__`: the class, whose new instance goes first and is the result. */
  instanceOf?: Node;
  /** For an operator's method, which leaves its operands in place and may give NotImplemented. */
  isOperator?: boolean;
}

function canInline(builder: Builder, site: Instruction, code: Code, depth: number): boolean {
  if (builder.advice.notInlined.has(site.address) || depth >= LAYOUT.constant.inlineDepth) return false;
  if (code.instructions.length > MAX_INLINED_INSTRUCTIONS || code.loops.size || code.field("flags") & RESUMABLE_FLAGS)
    return false;
  return code.instructions.every(
    (each) => each.family === "Call" || each.family === "JumpIfContains" || needsNoFrame(builder, each),
  );
}

/** A guess, without building it, at whether a call will be inlined or be an intrinsic. */
export function isLikelyLeaf(builder: Builder, instruction: Instruction): boolean {
  if (builder.advice.unreliable.has(instruction.address)) return false;
  const code = builder.heap.codeOfFunction(instruction.fields.known);
  return code ? canInline(builder, instruction, builder.codeAt(code), 0) : !!intrinsicFor(builder, instruction);
}

/** For each parameter, the position of its argument, or for a default the negative position from the end. */
function bindParameters({ heap }: Builder, code: Code, count: number, keywords: number): number[] | undefined {
  const arity = code.field("directArity") | 0;
  const names = (tuple: number): number[] =>
    Array.from({ length: heap.word(tuple + LENGTH) }, (_, index) =>
      heap.word(tuple + LAYOUT.list.tupleItems + index * 8),
    );
  const given = keywords ? names(keywords) : [];
  const positional = count - given.length;
  if (positional > arity) return undefined;
  const positions = Array.from({ length: arity }, (_, index) => (index < positional ? index : index - arity));
  for (const [position, name] of given.entries()) {
    const index = names(code.field("localNames")).indexOf(name);
    if (index < Math.max(positional, code.field("positionalOnlyCount")) || index >= arity) return undefined;
    positions[index] = positional + position;
  }
  return positions;
}

/** Checks that the function has the defaults that the call needs, and loads them. */
function loadDefaults(builder: Builder, callee: Node, positions: number[]): (Node | undefined)[] {
  const needed = -Math.min(0, ...positions);
  if (!needed) return [];
  // No tuple reads as an empty one.
  const defaults = builder.load("i32", callee, LAYOUT.function.defaults, "defaults");
  const length = builder.load("i32", defaults, LENGTH);
  builder.guard(builder.pure("i32.gt_s", length, needed - 1));
  const end = builder.pure("i32.add", defaults, builder.pure("i32.shl", length, 3));
  const item = (position: number): Node =>
    builder.reload("i64", builder.pure("i32.add", end, LAYOUT.list.tupleItems + position * 8));
  return positions.map((position) => (position < 0 ? item(position) : undefined));
}

const borrowed = (value: Node): Register => ({ value, isOwned: false, isStored: false });

/** The call's last guard, after which its operands move. Gives the parameters, the function and the instance. */
function takeArguments(builder: Builder, call: Call, positions: number[], defaults: (Node | undefined)[]): Register[] {
  let instance: Register = { value: builder.constant(0), isOwned: true, isStored: false };
  if (call.instanceOf) {
    const value = builder.call("makeInstance", call.instanceOf);
    builder.guard(builder.pure("i64.ne", value, 0n));
    instance = { ...instance, value: builder.typed(value, "object") };
  }
  const given = call.sources.map((source) => (call.isOperator ? borrowed(builder.read(source)) : builder.move(source)));
  if (call.instanceOf) given.unshift(borrowed(instance.value!));
  return [
    ...positions.map((position, index) => given[position] ?? borrowed(defaults[index]!)),
    borrowed(call.callee),
    instance,
  ];
}

function inline(walker: Walker, call: Call, code: Code, [...taken]: Register[]): void {
  const { builder } = walker;
  const { instruction, activation: caller } = builder;
  const hidden = taken.splice(-2);
  const firstFree = code.localCount - code.field("freeCount");
  const base = builder.state.registers.length;
  for (let index = 0; index < code.registerCount; index++) {
    let register = taken[index] ?? {
      value: builder.constant(index < code.localCount ? 0n : SPENT),
      isOwned: true,
      isStored: true,
    };
    if (index >= firstFree && index < code.localCount) {
      const closure = builder.load("i32", builder.address(call.callee), LAYOUT.function.closure, "closure");
      register = borrowed(
        builder.typed(builder.reload("i64", closure, LAYOUT.list.tupleItems + (index - firstFree) * 8), TYPES.cell),
      );
    }
    builder.state.registers.push(register);
  }
  builder.state.registers.push(...hidden);
  builder.consume(...(call.others ?? []));
  spendStep(builder);
  builder.activation = {
    code,
    base,
    caller,
    call: instruction,
    returnMode: call.isOperator ? LAYOUT.constant.operatorMode : 0,
  };
  const inner = new Walker(builder);
  inner.walkFrom(0);
  builder.activation = caller;
  builder.instruction = instruction;
  if (!inner.returns.length) return void (walker.isReachable = false);
  // Each return finishes the calling instruction on its own edge, so that they meet at the next one.
  for (const { edge, state } of inner.returns) {
    builder.within(edge.nodes, state, () => {
      const { value, isOwned } = state.registers.pop()!;
      builder.complete(instruction.fields.destination, value!, isOwned, ...(call.isOperator ? call.sources : []));
    });
  }
  builder.instruction = caller.code.instructions[instruction.index + 1];
  mergeAtLabel(builder, inner.returns);
}

/** Fills one of the code's spare frames, and runs it. */
function callWithFrame(builder: Builder, call: Call, code: Node, take: () => Register[]): void {
  for (const source of call.sources) builder.tagged(builder.read(source));
  builder.prepareToCall();
  const spare = (): Node => builder.reload("i32", code, LAYOUT.code.spareFrames);
  builder.callIf(builder.pure("i32.eqz", spare()), "stockSpareFrame", code);
  const frame = spare();
  builder.guard(frame, Departure.Handover);
  const registers = take();
  const [callee, instance] = registers.splice(-2);
  builder.put(code, LAYOUT.code.spareFrames, builder.reload("i32", frame, FRAME.previous));
  registers.forEach(({ value, isOwned }, index) => {
    if (!isOwned) builder.retain(value!);
    builder.put(frame, FRAME.registers + index * 8, builder.tagged(value!));
  });
  builder.retain(callee.value!);
  builder.put(frame, FRAME.callee, builder.address(callee.value!));
  if (call.instanceOf) builder.put(frame, FRAME.instance, builder.address(instance.value!));
  builder.consume(...(call.others ?? []));
  // An argument that has moved may have been lending its value.
  builder.secureBorrowed();
  const result = builder.afterCall(builder.call("callFrame", builder.frame, frame));
  builder.complete(builder.instruction.fields.destination, result, true);
}

/** Calls the function that the callee is likely to be. Returns false, with no effect, if there is none that suits. */
export function callKnownFunction(walker: Walker, call: Call, likely = call.callee.hint): boolean {
  const { builder } = walker;
  const address = builder.heap.codeOfFunction(likely);
  const code = address ? builder.codeAt(address) : undefined;
  const count = call.sources.length + Number(!!call.instanceOf);
  const positions = code && bindParameters(builder, code, count, call.keywords ?? 0);
  if (!code || !positions) return false;
  let depth = 0;
  for (let each = builder.activation; each.caller; each = each.caller) depth++;
  const inlines = builder.nodeCount < INLINING_BUDGET && canInline(builder, builder.instruction, code, depth);
  if (!inlines && call.isOperator) return false;
  const callee = builder.asType(call.callee, TYPES.function);
  const codeAddress = builder.load("i32", callee, LAYOUT.function.code, "code");
  builder.guard(builder.pure("i32.eq", builder.load("i32", codeAddress, LAYOUT.code.serial, "serial"), code.serial));
  const defaults = loadDefaults(builder, callee, positions);
  const take = (): Register[] => takeArguments(builder, call, positions, defaults);
  if (inlines) inline(walker, call, code, take());
  else callWithFrame(builder, call, builder.input(code.address), take);
  return true;
}

/** Calls whichever function comes, if its parameters are just the arguments. */
function callAnyFunction(builder: Builder, call: Call): void {
  const code = builder.load("i32", builder.asType(call.callee, TYPES.function), LAYOUT.function.code, "code");
  builder.guard(
    builder.pure("i32.eq", builder.load("i32", code, LAYOUT.code.directArity, "arity"), call.sources.length),
  );
  const positions = call.sources.map((_, index) => index);
  callWithFrame(builder, call, code, () => takeArguments(builder, call, positions, []));
}

function callClass(walker: Walker, call: Call, type: number): boolean {
  const { builder } = walker;
  const { heap } = builder;
  const address = heap.helper("isLiveClass")(type, TYPES.object) && heap.helper("plainInitializer")(BigInt(type)) >>> 0;
  if (!address) return false;
  // A class's version tells it from every other.
  const version = builder.load("i32", builder.asType(call.callee, TYPES.type), LAYOUT.type.version);
  builder.guard(builder.pure("i32.eq", version, heap.word(type + LAYOUT.type.version)));
  return callKnownFunction(walker, { ...call, callee: builder.cached(heap.word(address)), instanceOf: call.callee });
}

const anyCall: Rule = (builder, instruction, walker) => {
  const { fields, form, list, address } = instruction;
  const self = builder.read(fields.self);
  const isReliable = !builder.advice.unreliable.has(address);
  // Nothing is known of the `self` of a LoadMethod that was left to its handler, not even that there is one.
  if (self.constant === undefined && self.type !== "f64" && !builder.state.kindOf(self)) return false;
  const hasSelf = self.constant !== 0n;
  if (!form.startsWith("CallPython") && form !== "CallClass")
    return isReliable && callNative(walker, instruction, hasSelf);
  const callee = builder.tagged(builder.read(fields.callee));
  const call: Call = {
    callee,
    sources: hasSelf ? [fields.self, ...list] : list,
    keywords: fields.keywords,
    others: [fields.callee, hasSelf ? 0 : fields.self],
  };
  if (form === "CallClass") return isReliable && !hasSelf && callClass(walker, call, callee.hint ?? fields.known);
  // A callee from a variable is often one of many, which is worth a guess only for the sake of inlining.
  const isWorthGuessing = !hasSelf && (form !== "CallPython" || isLikelyLeaf(builder, instruction));
  const likely = callee.hint ?? (isWorthGuessing ? fields.known : undefined);
  if (isReliable && callKnownFunction(walker, call, likely)) return true;
  if (form !== "CallPython") return false;
  callAnyFunction(builder, call);
};

/** Ends the locals in order, with the result safe in a spare register meanwhile. Gives the result. */
function endLocals(builder: Builder, result: Register): Register {
  const { code, base, caller } = builder.activation;
  const { registers } = builder.state;
  registers.push(result);
  const hidden = caller ? [base + code.registerCount, base + code.registerCount + 1] : [];
  for (const index of [...Array.from({ length: code.localCount }, (_, each) => base + each), ...hidden]) {
    const value = builder.valueAt(index);
    const register = registers[index];
    if (!caller && !(register.isStored && value.constant === 0n))
      builder.put(builder.frame, FRAME.registers + index * 8, 0n);
    registers[index] = { value: builder.constant(0), isOwned: true, isStored: true };
    builder.drop(register);
  }
  return registers.pop()!;
}

function returnInline(builder: Builder, source: number, walker: Walker): void {
  const { code, base, returnMode } = builder.activation;
  const instance = builder.valueAt(base + code.registerCount + 1);
  const value = builder.read(source);
  if (instance.constant !== 0n) builder.guard(builder.pure("i64.eq", builder.tagged(value), BigInt(ADDRESS.none)));
  if (returnMode && value.type !== "f64") builder.guard(builder.pure("i64.ne", value, BigInt(ADDRESS.notImplemented)));
  const moved = builder.move(source);
  const result = endLocals(builder, instance.constant === 0n ? moved : borrowed(instance));
  builder.state.registers.splice(base, Infinity, result);
  walker.returns.push(depart(builder));
}

function returnFromFrame(builder: Builder, source: number): void {
  const { frame, outermost } = builder;
  const field = (offset: number): Node => builder.reload("i32", frame, offset);
  const returnsNone = builder.read(source).constant === BigInt(ADDRESS.none);
  const obstacles = [FRAME.continuation, FRAME.generator, FRAME.namespace, ...(returnsNone ? [] : [FRAME.instance])];
  const isHeld = builder.pure("i32.xor", field(0), 1);
  builder.guard(
    builder.pure(
      "i32.eqz",
      obstacles.reduce((all, each) => builder.pure("i32.or", all, field(each)), isHeld),
    ),
    Departure.Handover,
  );
  builder.tagged(builder.read(source));
  const { value, isOwned } = endLocals(builder, builder.move(source));
  if (!isOwned) builder.retain(value!);
  let result = builder.tagged(value!);
  if (returnsNone) {
    const instance = field(FRAME.instance);
    builder.put(frame, FRAME.instance, 0);
    result = builder.select(instance, builder.pure("i64.extend_i32_u", instance), result);
  }
  const callee = field(FRAME.callee);
  builder.put(ADDRESS.frame, 0, field(FRAME.previous));
  builder.put(frame, FRAME.callee, 0);
  builder.put(frame, FRAME.previous, builder.reload("i32", outermost.address, LAYOUT.code.spareFrames));
  builder.put(outermost.address, LAYOUT.code.spareFrames, frame);
  builder.add("release", Shape.Release, "void", [callee]);
  builder.add("return", Shape.Return, "void", [result]);
}

/** A special method that the instruction's cache names. */
const callSpecial =
  (first: string, second: string, isOperator: boolean): Rule =>
  (builder, { fields }, walker) => {
    builder.guardVersion(builder.read(fields[first]), fields.version);
    // An operand of another class could have the first turn.
    if (isOperator && builder.isCounted(builder.read(fields[second]))) {
      const right = builder.read(fields[second]);
      const type = builder.load(
        "i32",
        builder.select(builder.hasTag(right, 0), builder.address(right), ADDRESS.none),
        LAYOUT.object.type,
      );
      const isStatic = builder.pure("i32.lt_u", type, ADDRESS.heap);
      builder.guard(
        builder.pure("i32.or", isStatic, builder.pure("i32.eq", type, builder.typeOf(builder.read(fields[first])))),
      );
    }
    return callKnownFunction(walker, {
      callee: builder.cached(fields.method),
      sources: [fields[first], fields[second]],
      isOperator,
    });
  };

export const CALLS: Record<string, Rule> = {
  anyCall,
  BinaryPython: callSpecial("left", "right", true),
  LoadItemPython: callSpecial("container", "key", false),
  Return(builder, { fields }, walker) {
    if (builder.activation.caller) returnInline(builder, fields.value, walker);
    else returnFromFrame(builder, fields.value);
    walker.isReachable = false;
  },
};
