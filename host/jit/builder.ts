// Building in Python's terms: registers, references, guards, and the exits that rebuild the interpreter's state.
//
// An instruction's guards come before its effects, so that a failed one can leave the whole instruction to the
// interpreter.
import { LAYOUT } from "../generated/layout.ts";
import { type Exit, type Kind, type Node, Shape } from "./graph.ts";
import { Code, type Heap, type Instruction } from "./heap.ts";
import { type Input, Machine } from "./machine.ts";
import { type Activation, IN_FRAME, type Register, State } from "./state.ts";

export const SPENT = 1n;
const FLOAT_BIAS = 0x2800000000000000n;
export const UNBOUND_FLOAT_BITS = 0x7ff4000000000001n;

/** What earlier attempts at a unit have taught, and how it is being tested. */
export interface Advice {
  /** The unit's record in the core. */
  unit: number;
  /** The addresses of instructions whose guards failed although their caches stayed the same. */
  unreliable: Set<number>;
  /** Those that failed again after that. */
  hopeless: Set<number>;
  /** The addresses of calls that cannot be inlined. */
  notInlined: Set<number>;
  /** Floats have turned up that cannot be tagged. */
  checksFloatsEarly: boolean;
  compilesColdCode: boolean;
  /** For testing: says whether a guard is to fail, now and then, for no reason. */
  failsAtRandom?: () => boolean;
}

/** Thrown where inlined code turns out to need a frame. */
export class NeedsFrame {
  constructor(readonly call: Instruction) {}
}

export const enum Departure {
  /** An assumption was wrong. */
  Failure,
  /** The interpreter has work of its own to do. */
  Handover,
  /** A call has raised, or has to wait. */
  AfterCall,
}

export class Builder extends Machine {
  activation: Activation;
  instruction!: Instruction;
  /** The instructions that have been built, by address. */
  readonly seen = new Map<number, Instruction>();
  /** Values that live as long as the outermost frame, and objects that need no counting at all. */
  private readonly lasting = new Set<Node>();
  readonly immortal = new Set<Node>();
  private readonly codes = new Map<number, Code>();
  private lastExit?: {
    exit: Exit;
    registers: Register[];
    instruction: Instruction;
    departure: Departure;
    state: State;
  };

  constructor(
    readonly heap: Heap,
    readonly outermost: Code,
    readonly advice: Advice,
  ) {
    super();
    this.activation = { code: outermost, base: 0 };
    this.state = new State(Array<Register>(outermost.registerCount).fill(IN_FRAME));
  }

  codeAt(address: number): Code {
    if (!this.codes.has(address)) this.codes.set(address, new Code(this.heap, address));
    return this.codes.get(address)!;
  }

  // Values.

  constant(value: bigint | number): Node {
    const node = this.input(BigInt(value));
    const address = Number(BigInt.asUintN(32, BigInt(value)));
    if (node.kind) return node;
    if (address & 3) node.kind = address & 1 ? "int" : "float";
    else if (address < LAYOUT.address.heap && address >= LAYOUT.address.characters)
      node.kind = this.heap.typeOf(address);
    else node.kind = address < LAYOUT.address.heap ? "uncounted" : "object";
    return node;
  }

  /** An object that a cache names, after the guards that show it to be alive. */
  cached(address: number): Node {
    const node = this.constant(address);
    node.hint = address;
    return node;
  }

  isCounted(value: Node): boolean {
    if (value.type === "f64" || this.immortal.has(value)) return false;
    if (value.constant !== undefined) return !(BigInt(value.constant) & 3n) && value.constant >= LAYOUT.address.heap;
    const kind = this.state.kindOf(value);
    return kind !== "int" && kind !== "float" && kind !== "uncounted";
  }

  private isPointer(value: Node): boolean {
    const kind = this.state.kindOf(value);
    return kind === "object" || typeof kind === "number";
  }

  address(value: Node): Node {
    return this.pure("i32.wrap_i64", value);
  }

  typed(value: Node, kind: Kind): Node {
    this.state.kinds.set(value, kind);
    return value;
  }

  boolean(condition: Node): Node {
    const value = this.select(
      condition,
      this.constant(LAYOUT.address.true),
      this.constant(LAYOUT.address.false),
      "uncounted",
    );
    value.unboxed = condition;
    return value;
  }

  /** Any value in its tagged form. A float that has none is left to the interpreter. */
  tagged(value: Node): Node {
    if (value.type !== "f64") return value;
    const bits = this.pure("i64.reinterpret_f64", value);
    const rotated = this.pure("i64.rotl", this.pure("i64.add", bits, FLOAT_BIAS), 4n);
    const isTagged = this.pure("i32.eq", this.pure("i32.and", this.address(rotated), 3), 2);
    const isGood = this.pure("i32.and", isTagged, this.pure("f64.eq", value, value));
    if (value.mayBeUnbound) {
      const isUnbound = this.pure("i64.eq", bits, UNBOUND_FLOAT_BITS);
      this.guard(this.pure("i32.or", isGood, isUnbound));
      return this.select(isUnbound, 0n, rotated, "uncounted");
    }
    this.guard(isGood);
    rotated.unboxed = value;
    return this.typed(rotated, "float");
  }

  untagFloat(value: Node): Node {
    return this.pure("f64.reinterpret_i64", this.pure("i64.sub", this.pure("i64.rotr", value, 4n), FLOAT_BIAS));
  }

  hasTag(value: Node, tag: number): Node {
    return this.pure("i32.eq", this.pure("i32.and", this.address(value), 3), tag);
  }

  asInt(value: Node): Node {
    const tagged = this.tagged(value);
    if (this.state.kindOf(tagged) !== "int") this.guard(this.pure("i32.and", this.address(tagged), 1));
    return tagged.constant === undefined ? this.typed(tagged, "int") : tagged;
  }

  asFloat(value: Node): Node {
    if (value.type === "f64") return value;
    if (value.unboxed?.type === "f64") return value.unboxed;
    if (this.state.kindOf(value) !== "float") this.guard(this.hasTag(value, 2));
    return this.untagFloat(value.constant === undefined ? this.typed(value, "float") : value);
  }

  /** The address of a value that must be an object. */
  asObject(value: Node): Node {
    const tagged = this.tagged(value);
    if (!this.isPointer(tagged)) this.guard(this.hasTag(tagged, 0));
    if (!this.isPointer(tagged) && tagged.constant === undefined) this.typed(tagged, "object");
    return this.address(tagged);
  }

  typeOf(value: Node): Node {
    const kind = this.state.kindOf(value);
    return typeof kind === "number" ? this.input(kind) : this.load("i32", this.asObject(value), LAYOUT.object.type);
  }

  /** The address of a value that must have exactly this static type. */
  asType(value: Node, type: number): Node {
    const tagged = this.tagged(value);
    this.guard(this.pure("i32.eq", this.typeOf(tagged), type));
    return this.address(tagged.constant === undefined ? this.typed(tagged, type) : tagged);
  }

  guardVersion(value: Node, version: number): void {
    this.guard(this.pure("i32.eq", this.load("i32", this.typeOf(this.tagged(value)), LAYOUT.type.version), version));
  }

  // References.

  private count(shape: Shape.Retain | Shape.Release, value: Node): void {
    if (!this.isCounted(value)) return;
    this.add(shape === Shape.Retain ? "retain" : "release", shape, "void", [
      this.isPointer(value) ? this.address(value) : value,
    ]);
  }

  retain(value: Node): void {
    this.count(Shape.Retain, value);
  }

  /** Gives a register a reference of its own. */
  own(index: number): void {
    const { value, isOwned } = this.state.registers[index];
    if (isOwned) return;
    this.retain(value!);
    this.state.registers[index] = { value, isOwned: true, isStored: false };
  }

  /** Comes before anything that can free an object, and so take a borrowed value's lender away. */
  secureBorrowed(): void {
    const { registers } = this.state;
    registers.forEach(({ value, isOwned }, index) => {
      if (isOwned || !this.isCounted(value!) || this.lasting.has(value!)) return;
      if (!registers.some((other) => other.value === value && other.isOwned)) this.own(index);
    });
  }

  /** Ends a reference that no register has any longer. One that borrows the same value takes it over. */
  release(value: Node): void {
    if (!this.isCounted(value)) return;
    const { registers } = this.state;
    const heir = registers.findIndex((each) => each.value === value && !each.isOwned);
    if (heir >= 0) return void (registers[heir] = { value, isOwned: true, isStored: false });
    this.secureBorrowed();
    this.count(Shape.Release, value);
    this.state.mayInterrupt = true;
  }

  // Registers. An index is among the state's, and an operand is as the current code has it.

  indexOf(operand: number): number {
    return this.activation.base + this.activation.code.registerOf(operand);
  }

  isTemporary(index: number): boolean {
    const { code, base } = this.activation;
    return index - base >= code.localCount;
  }

  valueAt(index: number): Node {
    const register = this.state.registers[index];
    if (register.value) return register.value;
    const value = this.reload("i64", this.frame, LAYOUT.frame.registers + index * 8);
    this.state.registers[index] = { ...register, value };
    return value;
  }

  read(operand: number): Node {
    const { code, caller } = this.activation;
    if (code.registerOf(operand) < code.registerCount) return this.valueAt(this.indexOf(operand));
    const constant = this.constant(code.constantOf(operand));
    const type = constant.kind === "object" ? this.heap.typeOf(Number(constant.constant)) : Infinity;
    if (type < LAYOUT.address.heap) constant.kind = type;
    if (!caller) this.lasting.add(constant);
    return constant;
  }

  /** Empties a temporary, and gives what it held. */
  vacate(index: number): Register {
    this.valueAt(index);
    const register = this.state.registers[index];
    // A call may run the collector before the frame is next brought up to date.
    if (register.isStored && this.isCounted(register.value!))
      this.put(this.frame, LAYOUT.frame.registers + index * 8, SPENT);
    this.state.registers[index] = { value: this.constant(SPENT), isOwned: true, isStored: true };
    return register;
  }

  /** Ends the use of a source, and gives it as a register would hold it. */
  move(operand: number): Register {
    if (operand & 1) return { ...this.vacate(this.indexOf(operand)), isStored: false };
    return { value: this.read(operand), isOwned: false, isStored: false };
  }

  /** Ends the use of a source, and gives a reference of its own. `tagged` must have been asked for already. */
  take(operand: number): Node {
    const { value, isOwned } = this.move(operand);
    if (!isOwned) this.retain(value!);
    return this.tagged(value!);
  }

  drop({ value, isOwned }: Register): void {
    if (isOwned) this.release(value!);
  }

  consume(...operands: number[]): void {
    for (const operand of operands) if (operand & 1) this.drop(this.vacate(this.indexOf(operand)));
  }

  /** Ends an instruction: consumes its sources, and writes its result if there is a destination. */
  complete(destination: number, value: Node, isOwned: boolean, ...sources: number[]): void {
    const { registers } = this.state;
    // The result waits in a spare register, where it is secured like any other if a source's end could free it.
    registers.push({ value, isOwned, isStored: false });
    this.consume(...sources);
    const result = registers.pop()!;
    if (destination) this.assign(this.indexOf(destination), result);
    else this.drop(result);
  }

  assign(index: number, register: Register): void {
    if (!this.isTemporary(index)) this.valueAt(index);
    const old = this.state.registers[index];
    this.state.registers[index] = register;
    if (!this.isTemporary(index)) this.drop(old);
  }

  /** Brings registers of the outermost frame up to date. */
  flush(indexes: number[]): void {
    const { registers } = this.state;
    const stale = indexes.filter((index) => !registers[index].isStored);
    for (const index of stale) this.tagged(registers[index].value!);
    for (const index of stale) {
      this.own(index);
      const value = registers[index].value!;
      this.put(this.frame, LAYOUT.frame.registers + index * 8, this.tagged(value));
      registers[index] = { value, isOwned: true, isStored: true };
    }
  }

  /** Comes before anything that can run Python, which may look at the frame's locals and its line. */
  prepareToCall(registerCount = this.activation.code.localCount): void {
    let { activation } = this;
    while (activation.caller?.caller) activation = activation.caller;
    if (activation.caller) throw new NeedsFrame(activation.call!);
    this.flush(Array.from({ length: registerCount }, (_, index) => index));
    this.secureBorrowed();
    this.put(this.frame, LAYOUT.frame.pc, this.instruction.address);
  }

  /** Checks the result of a helper that may have run Python. */
  afterCall(result: Node): Node {
    this.forgetLoads();
    this.state.mayInterrupt = true;
    this.guard(this.pure("i64.ne", result, 0n), Departure.AfterCall);
    return result;
  }

  // Exits.

  guard(condition: Node, departure = Departure.Failure): void {
    if (condition.constant || this.state.checked.has(condition)) return;
    const exit = this.exit(departure);
    this.add("guard", Shape.Guard, "void", [condition]).exit = exit;
    if (condition.constant === undefined) this.state.checked.add(condition);
    // A helper that has succeeded may have had its effect.
    const checksHelper = condition.inputs[0]?.shape === Shape.Call;
    if (departure !== Departure.Failure || checksHelper || !this.advice.failsAtRandom?.()) return;
    this.add("guard", Shape.Guard, "void", [this.pure("i32.and", this.reload("i32", LAYOUT.address.fuel), 7)]).exit =
      exit;
  }

  leave(departure: Departure): void {
    const exit = this.exit(departure);
    this.add("leave", Shape.Guard, "void").exit = exit;
  }

  private exit(departure: Departure): Exit {
    const { instruction, state, lastExit } = this;
    const { registers } = state;
    const isSame =
      lastExit?.state === state && lastExit.instruction === instruction && lastExit.departure === departure;
    const differs = (register: Register, index: number): boolean =>
      register !== lastExit!.registers[index] && !(register.isStored && lastExit!.registers[index]?.isStored);
    if (isSame && registers.length === lastExit.registers.length && !registers.some(differs)) return lastExit.exit;
    const exit: Exit = { id: this.nodeCount++, nodes: [] };
    const outer = this.nodes;
    this.nodes = exit.nodes;
    const frame = this.writeBack(this.activation);
    const place: Input[] = [frame, instruction.address];
    const result =
      departure === Departure.Failure
        ? this.call("failUnit", ...place, this.advice.unit)
        : this.call(departure === Departure.Handover ? "leaveUnit" : "leaveAfterCall", ...place);
    this.add("return", Shape.Return, "void", [result]);
    this.nodes = outer;
    this.lastExit = { exit, registers: [...registers], instruction, departure, state };
    return exit;
  }

  /** Makes an activation's frame, and those of its callers, what the interpreter would have. Gives the frame. */
  private writeBack({ code, base, caller, call, returnMode }: Activation): Node {
    const { registers } = this.state;
    let frame = this.frame;
    if (caller) {
      const [callee, instance] = registers.slice(base + code.registerCount).map(({ value, isOwned }, index) => {
        if (index < 2 && !isOwned) this.add("retain", Shape.Retain, "void", [value!]);
        return value!;
      });
      frame = this.call("restoreInlined", this.writeBack(caller), call!.address, callee, returnMode!, instance);
    }
    // A new frame has its cells already.
    const end = caller ? code.localCount - code.field("freeCount") : 0;
    for (let index = 0; index < code.registerCount; index++) {
      const { value, isOwned, isStored } = registers[base + index];
      const offset = LAYOUT.frame.registers + index * 8;
      if (caller && index >= end && index < code.localCount) {
        if (isOwned && this.isCounted(value!)) this.add("release", Shape.Release, "void", [value!]);
      } else if (isStored) continue;
      else if (value!.type === "f64") this.call("putFloat", frame, offset, value!);
      else if (isOwned || !this.isCounted(value!)) this.put(frame, offset, value!);
      else this.call("putBorrowed", frame, offset, value!);
    }
    return frame;
  }
}
