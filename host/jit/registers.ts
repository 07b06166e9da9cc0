// The registers of the code that is being built, and the references that they hold.
import { LAYOUT } from "../generated/layout.ts";
import type { Code } from "./code.ts";
import { type Exit, Kind, Life, type Node, Shape, Type } from "./graph.ts";
import type { Heap } from "./heap.ts";
import { Machine } from "./machine.ts";
import { Load, Long, Special } from "./operations.ts";
import { type Activation, Flag, Place } from "./state.ts";

const { address: ADDRESS, types: TYPES, frame: FRAME } = LAYOUT;
/** What a consumed temporary holds. */
const SPENT = 1;

/** A value on its way from one register to another. */
export interface Held {
  readonly value: Node;
  readonly flag: Flag;
}

export const borrowed = (value: Node): Held => ({ value, flag: Flag.Borrowed });
export const owned = (value: Node): Held => ({ value, flag: Flag.Owned });

export class Registers extends Machine {
  activation!: Activation;
  /** How many registers there have been at once. */
  slotCount = 0;
  /** The exit that the next guard can share, until a register changes. */
  lastExit: Exit | undefined;
  private readonly rawConstants = new Map<number, Node>();
  /** It has the bits of the int 0, but a site leaves it out, so it must not be the same node. */
  readonly spent = this.rawConstant(SPENT);
  readonly nothing = this.constant(0);
  /** In a register that is not in use. */
  readonly vacant = this.make(Special.constant);
  /** The address of the slots that a frame of the interpreter's has no room for. */
  private readonly spill: Node | undefined;

  /** Without `isFunction`, the code works in a frame of the interpreter's. */
  constructor(
    readonly heap: Heap,
    readonly outermost: Code,
    readonly isFunction: boolean,
  ) {
    super();
    if (!isFunction) this.spill = this.load(Load.word, this.frame, FRAME.spill, Place.Immutable);
  }

  /** A Python value. An object must be alive for as long as `life` says. */
  constant(value: number | bigint, life = Life.Stable): Node {
    const node = this.long(value);
    if (life > node.life && node.life !== Life.Immortal) node.life = life;
    if (node.kind) return node;
    const tag = node.wide === undefined ? node.number & 3 : Number(node.wide & 3n);
    if (tag & 1) node.low = node.high = node.wide === undefined ? (node.number - 1) / 2 : Number(node.wide >> 1n);
    if (tag || !value || value === ADDRESS.absent) node.kind = tag & 1 ? Kind.Int : tag ? Kind.Float : Kind.Uncounted;
    else node.kind = this.heap.typeOf(node.number) < ADDRESS.heap ? this.heap.typeOf(node.number) : Kind.Object;
    if (!tag && node.number < ADDRESS.heap) node.life = Life.Immortal;
    return node;
  }

  /** A number that is no Python value, although one may have the same bits. */
  rawConstant(number: number): Node {
    let node = this.rawConstants.get(number);
    if (node) return node;
    this.rawConstants.set(number, (node = this.newConstant(Type.Long)));
    [node.number, node.kind] = [number, Kind.Uncounted];
    return node;
  }

  address(value: Node): Node {
    return this.pure(Long.narrow, value);
  }

  // References.

  isCounted(value: Node): boolean {
    if (value.type !== Type.Long || value.life === Life.Immortal) return false;
    const kind = value.facts ? this.kindOf(value) : value.kind;
    return kind === Kind.Unknown || (kind >= Kind.Object && kind !== TYPES.bool);
  }

  isObject(value: Node): boolean {
    return this.kindOf(value) >= Kind.Object;
  }

  retain(value: Node): void {
    if (this.isCounted(value)) this.add(Special.retain, this.isObject(value) ? this.address(value) : value);
  }

  /** For a reference that nothing borrows from. */
  releaseAtOnce(value: Node): void {
    this.add(Special.release, this.isObject(value) ? this.address(value) : value);
  }

  /** Gives a register a reference of its own. */
  own(index: number): void {
    const { values, flags } = this.state;
    if (flags[index] & Flag.Owned) return;
    this.retain(values[index]);
    flags[index] = (flags[index] | Flag.Owned) & ~Flag.Implied;
    this.lastExit = undefined;
  }

  isOwned(value: Node): boolean {
    const { values, flags } = this.state;
    for (let index = values.indexOf(value); index >= 0; index = values.indexOf(value, index + 1)) {
      if (flags[index] & Flag.Owned) return true;
    }
    return false;
  }

  /** Comes before anything that can free a borrowed value which lives less long than this. */
  secure(life: Life): void {
    const { values, flags } = this.state;
    for (let index = 0; index < flags.length; index++) {
      if (flags[index] & Flag.Owned || values[index].life >= life) continue;
      if (!this.isCounted(values[index]) || !this.isOwned(values[index])) this.own(index);
    }
  }

  /** Ends a reference that no register has any longer. One that borrows the same value takes it over. */
  release(value: Node): void {
    const { values, flags } = this.state;
    if (value.shape === Shape.Virtual) return values.includes(value) ? undefined : this.dissolve(value);
    if (!this.isCounted(value)) return;
    this.lastExit = undefined;
    for (let index = values.indexOf(value); index >= 0; index = values.indexOf(value, index + 1)) {
      if (!(flags[index] & Flag.Owned) && value.life < Life.Lasting) return void (flags[index] |= Flag.Owned);
    }
    const survives = value.life >= Life.Lasting || this.isOwned(value);
    if (!survives) this.secure(Life.Stable);
    this.releaseAtOnce(value);
    // A string holds nothing, so its end leaves no finaliser to run.
    if (!survives && this.kindOf(value) !== TYPES.str) this.state.mayInterrupt = true;
  }

  drop({ value, flag }: Held): void {
    if (flag & Flag.Owned || value.shape === Shape.Virtual) this.release(value);
  }

  /** Ends a virtual object that nothing holds. */
  private dissolve(object: Node): void {
    this.dropRange(object.number, object.number + object.inputs!.length);
  }

  /** Ends some registers, in order, and gives their places up. */
  dropRange(start: number, end: number): void {
    const { values, flags } = this.state;
    // Those that own nothing go first, so that no release has to secure them.
    for (let index = start; index < end; index++) {
      if (!(flags[index] & Flag.Owned) && values[index].shape !== Shape.Virtual)
        this.set(index, this.spent, Flag.Owned);
    }
    for (let index = start; index < end; index++) {
      const held = this.get(index);
      this.set(index, this.spent, Flag.Owned);
      this.drop(held);
    }
    this.vacate(start, end);
  }

  // Registers. An index is among the state's, and an operand is as the current code has it.

  get(index: number): Held {
    return { value: this.state.values[index], flag: this.state.flags[index] & Flag.Owned };
  }

  set(index: number, value: Node, flag: Flag): void {
    this.state.values[index] = value;
    this.state.flags[index] = flag;
    this.lastExit = undefined;
  }

  /** Gives the first of some new registers. */
  reserve(contents: Held[]): number {
    const start = this.state.values.length;
    for (let index = 0; index < contents.length; index++)
      this.set(start + index, contents[index].value, contents[index].flag);
    this.slotCount = Math.max(this.slotCount, start + contents.length);
    return start;
  }

  vacate(start: number, end: number): void {
    const { values, flags } = this.state;
    values.fill(this.vacant, start, end);
    flags.fill(Flag.Owned, start, end);
    while (values.at(-1) === this.vacant) flags.length = --values.length;
    this.lastExit = undefined;
  }

  indexOf(operand: number): number {
    return this.activation.base + ((operand - FRAME.registers) >> 3);
  }

  read(operand: number): Node {
    const { code, base } = this.activation;
    const register = (operand - FRAME.registers) >> 3;
    // The unit keeps the code that it has inlined, and so its constants.
    return register < code.registerCount
      ? this.state.values[base + register]
      : this.constant(code.constantOf(operand), Life.Lasting);
  }

  /** Ends the use of a source, and gives it as a register would hold it. */
  move(operand: number): Held {
    if (!(operand & 1)) return borrowed(this.read(operand));
    const held = this.get(this.indexOf(operand));
    this.set(this.indexOf(operand), this.spent, Flag.Owned);
    return held;
  }

  consume(operand: number): void {
    if (operand & 1) this.drop(this.move(operand));
  }

  /** Ends an instruction: consumes its sources, and writes its result if there is a destination. */
  complete(destination: number, value: Node, flag: Flag, ...sources: number[]): void {
    // The result waits in a spare register, where it is secured like any other if a source's end could free it.
    const spare = this.state.values.length;
    this.set(spare, value, flag);
    for (let index = 0; index < sources.length; index++) this.consume(sources[index]);
    const result = this.get(spare);
    this.vacate(spare, spare + 1);
    if (destination) this.assign(destination, result);
    else this.drop(result);
  }

  assign(operand: number, { value, flag }: Held): void {
    const { code, base, caller } = this.activation;
    const index = this.indexOf(operand);
    if (index - base >= code.localCount) return this.set(index, value, flag);
    const old = this.get(index);
    this.set(index, value, flag);
    // A local lives on, so one store now saves one in each exit that follows.
    if (!caller || code.loops.length) this.flush(index);
    this.drop(old);
  }

  // Slots.

  slotBase(index: number): Node {
    return this.spill && index >= this.outermost.registerCount ? this.spill : this.frame;
  }

  slotOffset(index: number): number {
    const { registerCount } = this.outermost;
    return this.spill && index >= registerCount ? (index - registerCount) * 8 : FRAME.registers + index * 8;
  }

  storeInSlot(index: number, value = this.state.values[index]): Node {
    return this.storeOf(this.slotBase(index), this.slotOffset(index), value);
  }

  /** Puts a register in its slot, unless a site can name its value. */
  flush(index: number, evenIfConstant = false): void {
    const { values, flags } = this.state;
    const value = values[index];
    if (flags[index] & Flag.Stored || value.type === Type.Void || (value.shape === Shape.Constant && !evenIfConstant))
      return;
    this.nodes.push(this.storeInSlot(index));
    flags[index] |= Flag.Stored;
    value.slot = index;
  }
}
