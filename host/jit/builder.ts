// Building in Python's terms: types, guards, assumptions, steps and calls.
//
// An instruction's guards come before its effects, so that a failed one can leave the whole instruction to the
// interpreter.
import { LAYOUT } from "../generated/layout.ts";
import { type Advice, Level } from "./advice.ts";
import type { Code, Instruction } from "./code.ts";
import { describeState, type Site } from "./exits.ts";
import { type Exit, Kind, Life, type Node, Shape, Type } from "./graph.ts";
import type { Heap } from "./heap.ts";
import { isNumber } from "./machine.ts";
import { Float, Load, Long, Special, Tag, Word } from "./operations.ts";
import { Registers } from "./registers.ts";
import { Flag, Place } from "./state.ts";
import { force } from "./virtuals.ts";

const { address: ADDRESS, types: TYPES, helper: HELPER } = LAYOUT;
/** What an unboxed float holds while its variable is unbound. */
export const UNBOUND_FLOAT_BITS = 0x7ff4000000000001n;
/** Something that has changed this often is not assumed to stay as it is. */
const MAX_CHANGES = 3;
export const NO_INTERRUPT = 0xff;

/** Thrown once the code has left for good, to end the building of the instruction. */
export const UNREACHABLE = Symbol();

/** Thrown when the unit has to be built again from the start. */
export const RESTART = Symbol();

export class Builder extends Registers {
  instruction!: Instruction;
  /** The guess that the next guard is about, and the steps that the instruction has spent. */
  key = 0;
  stepsSpent = 0;
  /** Whether control can reach the point that is being built. */
  isReachable = true;
  readonly words: number[] = [];
  readonly sites: Site[] = [];
  readonly assumptions = new Set<number>();
  /** The other code whose addresses the unit has. */
  readonly inlined = new Set<number>();
  /** Their offsets count from the unit's record, which has no address yet. */
  readonly ownLoads: Node[] = [];
  instructionCount = 0;
  private lastKey = 0;
  private readonly classes = new Map<number, number>();

  constructor(
    heap: Heap,
    outermost: Code,
    isFunction: boolean,
    readonly advice: Advice,
    readonly codeAt: (address: number) => Code,
  ) {
    super(heap, outermost, isFunction);
  }

  /** Makes the state that of the start of an instruction. */
  moveTo(instruction: Instruction, key = instruction.address): void {
    this.instruction = instruction;
    this.key = key;
    this.stepsSpent = 0;
    this.lastExit = undefined;
  }

  get level(): Level {
    return this.advice.levels.get(this.instruction.address) ?? Level.Confident;
  }

  /** Has the unit dropped if a type, a function, a namespace or a variable changes. Fails if it does so often. */
  assume(address: number, tolerated = MAX_CHANGES): boolean {
    if (this.assumptions.has(address)) return true;
    if (this.heap.ask(HELPER.changesOf, address) >= tolerated) return false;
    this.assumptions.add(address);
    return true;
  }

  /** The class at an address that a cache kept, or else with a version that it kept, if it can be assumed. Otherwise 0. */
  findClass(address: number, version = 0): number {
    if (address < ADDRESS.heap && !version) return address >= Kind.FirstType ? address : 0;
    const key = address || -version;
    let type = this.classes.get(key);
    if (type === undefined)
      this.classes.set(key, (type = this.heap.ask(HELPER.findClass, TYPES.object, address, version)));
    return type && this.assume(type) ? type : 0;
  }

  // Guards.

  private exit(key: number): Exit {
    if (!this.lastExit || this.lastKey !== key) this.lastExit = describeState(this, key);
    this.lastKey = key;
    return this.lastExit;
  }

  /** A guard on something that has had an effect if it holds, or whose failure is no fault of the code's. */
  require(condition: Node, key = 0): void {
    const known = this.truthOf(condition);
    if (known === Kind.False) this.leave(key);
    if (known === Kind.True) return;
    const exit = this.exit(key);
    this.add(Special.guard, condition).exit = exit;
    this.learnTruth(condition, true);
  }

  guard(condition: Node): void {
    // Rules repeat a guard after their effects, knowing that it cannot fail then.
    if (this.truthOf(condition) !== Kind.True && this.advice.failsAtRandom?.()) {
      const exit = this.exit(0);
      this.add(Special.guard, this.pure(Word.and, this.load(Load.word, ADDRESS.fuel, 0, Place.Volatile), 7)).exit =
        exit;
    }
    this.require(condition, this.key);
  }

  /** Leaves the instruction to the interpreter. */
  leave(key = 0): never {
    const exit = this.exit(key);
    this.add(Special.guard).exit = exit;
    throw UNREACHABLE;
  }

  fail(): never {
    return this.leave(this.key);
  }

  /** Builds something that may turn out to leave for good. */
  attempt(build: () => void): void {
    try {
      build();
    } catch (thrown) {
      if (thrown !== UNREACHABLE) throw thrown;
      this.isReachable = false;
      this.lastExit = undefined;
    }
  }

  spendStep(): void {
    this.stepsSpent++;
    const exit = describeState(this, 0);
    this.add(Special.step).exit = exit;
    this.lastExit = undefined;
  }

  checkInterrupts(): void {
    if (!this.state.mayInterrupt) return;
    this.require(this.pure(Word.equal, this.load(Load.word, ADDRESS.mask, 0, Place.Volatile), NO_INTERRUPT));
    this.state.mayInterrupt = false;
  }

  // Types.

  /** Any value in the form that the core knows. A float that has no tag is left to the interpreter. */
  tagged(value: Node): Node {
    if (value.type === Type.Long) return value;
    if (value.shape === Shape.Virtual) return force(this, value);
    if (value.operation === Tag.toFloat) return value.a!;
    const tagged = this.pure(Tag.fromFloat, value);
    tagged.unboxed = value;
    tagged.kind = Kind.Float;
    this.guard(this.pure(Word.and, this.pure(Tag.isFloat, tagged), this.pure(Float.equal, value, value)));
    return tagged;
  }

  /** Any value but a virtual one. */
  allocated(value: Node): Node {
    return value.shape === Shape.Virtual ? force(this, value) : value;
  }

  isUnbound(float: Node): Node {
    return this.pure(Long.equal, this.pure(Float.bits, float), this.long(UNBOUND_FLOAT_BITS));
  }

  /** `tagged`, for a variable, which may be unbound. */
  taggedVariable(value: Node): Node {
    if (
      value.type !== Type.Float ||
      (value.shape !== Shape.Phi && value.operation !== Special.select && value.operation !== Long.asFloat)
    ) {
      return this.tagged(value);
    }
    const isUnbound = this.isUnbound(value);
    const result = this.select(isUnbound, this.nothing, this.tagged(this.select(isUnbound, this.float(0), value)));
    result.kind = Kind.Float;
    return result;
  }

  /** A source, tagged. */
  value(operand: number): Node {
    return this.tagged(this.read(operand));
  }

  /** Ends the use of a source, and gives a reference of its own. `value` must have been asked for already. */
  take(operand: number): Node {
    const { value, flag } = this.move(operand);
    if (!(flag & Flag.Owned)) this.retain(value);
    return value.type === Type.Long
      ? value
      : value.operation === Tag.toFloat
        ? value.a!
        : this.pure(Tag.fromFloat, value);
  }

  /** The address of the type that a value is known to have, or 0. */
  knownType(value: Node): number {
    const kind = value.type === Type.Float ? Kind.Float : this.kindOf(value);
    if (kind === Kind.Object && isNumber(value)) return this.findClass(this.heap.typeOf(value.number));
    return kind === Kind.Int ? TYPES.int : kind === Kind.Float ? TYPES.float : kind >= Kind.FirstType ? kind : 0;
  }

  /** The same, or else the type that a cache saw. An int or a float is a tagged one. */
  likelyType(value: Node, observed: number): number {
    const kind = this.kindOf(value);
    if (kind === TYPES.int || kind === TYPES.float) return 0;
    return this.knownType(value) || (this.level ? 0 : this.findClass(observed));
  }

  boolean(condition: Node): Node {
    const value = this.select(condition, this.constant(ADDRESS.true), this.constant(ADDRESS.false));
    if (value.shape === Shape.Constant) return value;
    value.kind = TYPES.bool;
    value.unboxed = condition;
    return value;
  }

  private check(value: Node, kind: Kind, test: typeof Tag.isInt): Node {
    const known = this.kindOf(value);
    if (value.type !== Type.Long || (known !== Kind.Unknown && known !== Kind.Uncounted)) this.fail();
    this.guard(this.pure(test, value));
    return this.learn(value, kind);
  }

  asInt(value: Node): Node {
    return this.kindOf(value) === Kind.Int ? value : this.check(value, Kind.Int, Tag.isInt);
  }

  asFloat(value: Node): Node {
    if (value.type === Type.Float) return value;
    if (this.kindOf(value) !== Kind.Float) this.check(value, Kind.Float, Tag.isFloat);
    return value.unboxed ?? this.pure(Tag.toFloat, value);
  }

  asObject(value: Node): Node {
    return this.isObject(value) ? value : this.check(value, Kind.Object, Tag.isObject);
  }

  /** The type of a value that must be an object. */
  typeOf(value: Node): Node {
    const type = this.knownType(this.asObject(value));
    return type ? this.word(type) : this.load(Load.word, this.address(value), LAYOUT.object.type, Place.Type);
  }

  /** A value that must be an object of exactly this type, which is static or has been assumed. It may be virtual. */
  asType(value: Node, type: number): Node {
    if (this.kindOf(value) === type) return value;
    this.guard(this.pure(Word.equal, this.typeOf(value), type));
    return this.learn(value, type);
  }

  is(value: Node, address: number): Node {
    if (value.type !== Type.Long) return this.word(0);
    const kind = this.kindOf(value);
    const differs =
      kind === Kind.Int || kind === Kind.Float || (kind >= Kind.FirstType && kind !== this.heap.typeOf(address));
    return differs ? this.word(0) : this.pure(Long.equal, value, address);
  }

  /** What a value that is loaded from a fixed address is just now, if that is an object. Otherwise 0. */
  peek(value: Node): number {
    const now =
      value.operation === Load.long && isNumber(value.a!) ? this.heap.word(value.a!.number + value.number) : 0;
    return now & 3 ? 0 : now;
  }

  // Calls.

  /** The result of a helper that runs no Python, and gives 0 to leave the instruction to the interpreter. */
  callLeaf(helper: number, ...inputs: Node[]): Node {
    const result = this.call(helper, Type.Long, ...inputs);
    this.require(this.pure(Long.notEqual, result, 0), this.key);
    return result;
  }

  /** Calls a native that runs no Python, never waits, and has had no effect if it fails. The interpreter then raises. */
  callHarmless(entry: number, ...inputs: Node[]): Node {
    return this.callHarmlessIf(undefined, undefined, entry, ...inputs);
  }

  callHarmlessIf(condition: Node | undefined, otherwise: Node | undefined, entry: number, ...inputs: Node[]): Node {
    const result = this.callIf(condition, otherwise, entry, Type.Long, ...inputs);
    const hasFailed = this.pure(Long.equal, result, 0);
    this.callIf(hasFailed, result, HELPER.orDecline, Type.Long, result);
    this.require(this.not(hasFailed), this.key);
    return result;
  }

  /** Comes before `callOut`, and before anything is put above the registers for it. */
  prepareToCall(): void {
    this.secure(Life.Lasting);
    const exit = describeState(this, 0, true);
    this.add(Special.announce).exit = exit;
    this.lastExit = undefined;
  }

  /** Calls a helper that can run Python. The instruction is then the interpreter's to finish, if it has to leave. */
  callOut(helper: number, ...inputs: Node[]): Node {
    this.addDepth(this.activation.depth);
    return this.confirm(this.call(helper, Type.Long, ...inputs));
  }

  /** The same for a native, which gives what the core's own callers get. */
  callNative(entry: number, ...inputs: Node[]): Node {
    this.addDepth(this.activation.depth);
    return this.confirmBy(HELPER.reconsider, this.call(entry, Type.Long, ...inputs));
  }

  /** Ends a call whose result is the last input, and leaves all but the usual outcome to a helper. */
  confirmBy(helper: number, ...inputs: Node[]): Node {
    const result = inputs.at(-1)!;
    const hasNoValue = this.pure(Long.equal, this.pure(Long.and, result, ~ADDRESS.pending), 0);
    const frame = this.load(Load.word, this.frame, LAYOUT.frame.pc, Place.Volatile);
    // Both are 0 while the frame is still compiled code's, and nothing is waiting.
    const isMade = this.not(this.pure(Word.and, frame, 1));
    const isWaiting = this.pure(Word.subtract, this.load(Load.word, ADDRESS.mask, 0, Place.Volatile), NO_INTERRUPT);
    const isUnusual = this.pure(Word.or, hasNoValue, this.pure(Word.or, isMade, isWaiting));
    return this.confirm(this.callIf(isUnusual, result, helper, Type.Long, ...inputs));
  }

  private confirm(result: Node): Node {
    this.add(Special.confirm, result);
    this.addDepth(-this.activation.depth);
    this.forgetAll();
    this.state.mayInterrupt = false;
    return result;
  }

  addDepth(change: number): void {
    if (!change) return;
    const depth = this.load(Load.word, this.frame, LAYOUT.frame.depth, Place.Volatile);
    this.put(this.frame, LAYOUT.frame.depth, this.pure(Word.add, depth, change));
  }

  loadFromOwnUnit(offset: number): Node {
    this.ownLoads.push(this.load(Load.word, 0, offset, Place.Volatile));
    return this.ownLoads.at(-1)!;
  }

  /** Puts values side by side above the registers, from the byte `start` on. Gives the address of byte 0. */
  putAbove(start: number, values: Node[]): Node {
    const top = this.state.values.length;
    const [base, offset] = [this.slotBase(top), this.slotOffset(top)];
    values.forEach((value, index) => this.put(base, offset + start + index * 8, value));
    this.slotCount = Math.max(this.slotCount, top + start / 8 + values.length);
    return this.pure(Word.add, base, offset);
  }
}
