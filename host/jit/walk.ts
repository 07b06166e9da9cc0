// Follows a function's bytecode from an entry point, building each instruction in turn.
import { LAYOUT } from "../generated/layout.ts";
import type { Builder } from "./builder.ts";
import type { Instruction, Loop } from "./code.ts";
import { Kind, type Node, Shape } from "./graph.ts";
import {
  advancingFields,
  type Arrival,
  beginLoop,
  type Carried,
  carriedLocal,
  depart,
  endLoop,
  type LoopHeader,
  mergeAtLabel,
  narrow,
  onEdge,
  repeatLoop,
} from "./merge.ts";
import { buildInstruction } from "./rules/dispatch.ts";
import { type Consumer, isVirtualGenerator, placeGenerator, runGenerator } from "./rules/generators.ts";
import { type Activation, Flag } from "./state.ts";

/** A unit ends where it reaches this size, and leaves the rest to the interpreter. */
const MAX_INSTRUCTIONS = 1500;

export class Walker {
  private readonly arrivals = new Map<number, Arrival[]>();
  private readonly open = new Map<Loop, LoopHeader>();
  /** The loops around the entry that are going to be built. */
  private readonly awaited: Loop[] = [];
  private readonly instructions: Instruction[];
  private readonly activation: Activation;
  private fusedLoops = 0;

  constructor(
    readonly builder: Builder,
    /** How many loops the call is in. */
    private readonly outerLoops = 0,
    /** For an inlined function: builds a return. */
    readonly onReturn?: (source: number) => void,
    /** For an inlined generator. */
    readonly consumer?: Consumer,
  ) {
    this.activation = builder.activation;
    this.instructions = builder.activation.code.instructions;
  }

  get loopDepth(): number {
    return this.outerLoops + this.open.size + this.fusedLoops;
  }

  /**
   * An entry inside a loop builds the rest of that pass. With `repeats` it then builds the whole loop from its header,
   * and so on outwards, so that each is entered only there. Without, it leaves at the end of the pass.
   */
  walkFrom(entry: number, repeats: boolean): void {
    const around: Loop[] = [];
    for (let loop = this.instructions[entry].loop; loop; loop = loop.outer) around.push(loop);
    // The loops that start here are entered in the usual way.
    while (around[0]?.header === entry && around[0].first === entry) around.shift();
    let start = entry;
    for (const loop of around) {
      if (repeats || loop.header === entry) this.awaited.push(loop);
    }
    for (const loop of around) {
      const isFor = this.instructions[loop.header].family.name === "ForNext";
      this.walk(start, isFor ? loop.last - 1 : loop.last);
      if (this.builder.isReachable) this.jump(isFor ? loop.last : loop.last + 1);
      if (this.awaited.includes(loop)) this.walkLoop(loop);
      else if (isFor && this.arrive(loop.last)) this.builder.attempt(() => this.builder.leave());
      start = loop.last + 1;
    }
    this.walk(start, this.instructions.length - 1);
    if (this.arrivals.size) throw new RangeError("it jumps into a loop");
  }

  /** Goes to a later instruction, or with a condition branches off to it. `onTheWay` builds what only that path does. */
  jump(target: number, condition?: Node, onTheWay?: () => void): void {
    const { builder } = this;
    const known = condition ? builder.truthOf(condition) : Kind.True;
    if (known === Kind.False) return;
    const arrival = depart(builder, known === Kind.True ? undefined : condition);
    if (onTheWay) onEdge(builder, arrival, onTheWay);
    if (!this.arrivals.get(target)?.push(arrival)) this.arrivals.set(target, [arrival]);
  }

  /** Builds a `Loop` instruction. */
  goBack({ target, loop: innermost }: Instruction): void {
    const { builder } = this;
    let loop = innermost;
    while (loop && loop.header !== target) loop = loop.outer;
    const header = loop && this.open.get(loop);
    if (!header && !this.awaited.includes(loop!)) builder.leave();
    builder.spendStep();
    if (header && loop!.first === target) repeatLoop(builder, header);
    else this.jump(target);
  }

  /** Builds an instruction in several ways, each where its condition holds and no earlier one does. The last needs none. */
  choose(ways: [condition: Node | undefined, build: () => void][]): void {
    const { builder } = this;
    const { instruction } = builder;
    const ends: Arrival[] = [];
    for (const [condition, build] of ways) {
      const known = condition ? builder.truthOf(condition) : Kind.True;
      if (known === Kind.False) continue;
      const otherwise = known === Kind.True ? undefined : depart(builder, builder.not(condition!));
      builder.attempt(build);
      if (builder.isReachable) ends.push(depart(builder));
      if (!otherwise) break;
      builder.moveTo(instruction);
      mergeAtLabel(builder, [otherwise]);
    }
    this.rejoin(instruction, ends);
  }

  /** Brings together the paths on which an instruction has been finished. */
  rejoin(instruction: Instruction, ends: Arrival[]): void {
    this.builder.isReachable = false;
    if (!ends.length) return;
    this.builder.moveTo(this.successorOf(instruction));
    mergeAtLabel(this.builder, ends);
  }

  /** Where control goes once an instruction has written its result. */
  private successorOf({ family, index, target }: Instruction): Instruction {
    return this.instructions[family.name === "ForNext" ? target : index + 1];
  }

  /** Brings together the paths that lead to an instruction, and says whether there are any. */
  private arrive(index: number): boolean {
    const { builder } = this;
    builder.moveTo(this.instructions[index]);
    if (!this.arrivals.has(index)) return builder.isReachable;
    if (builder.isReachable) this.jump(index);
    mergeAtLabel(builder, this.arrivals.get(index)!);
    this.arrivals.delete(index);
    return true;
  }

  private walk(first: number, last: number): void {
    for (let index = first; index <= last; index++) {
      const instruction = this.instructions[index];
      const loop = instruction.opens?.find((each) => each.last <= last && !this.open.has(each));
      if (loop) {
        // A `for` is entered by a jump to its header, and never at its first instruction.
        if (this.builder.isReachable) this.jump(index);
        this.walkLoop(loop);
        index = loop.last;
      } else if (this.arrive(index)) {
        this.build(instruction);
      }
    }
  }

  private build(instruction: Instruction): void {
    const { builder } = this;
    builder.attempt(() => {
      if (++builder.instructionCount > MAX_INSTRUCTIONS) builder.leave();
      if (instruction.isSafePoint) builder.checkInterrupts();
      buildInstruction(this, instruction);
      if (builder.isReachable) this.narrowResults(instruction);
    });
  }

  narrowResults(instruction: Instruction, successor?: Instruction): void {
    const { written, family } = instruction;
    const { builder } = this;
    const { code, kinds } = builder.activation;
    for (let position = 0; position < written.length; position++) {
      const local = code.registerOf(written[position]);
      if (!kinds[local] || family.name === "Unbind") continue;
      builder.moveTo(successor ?? this.successorOf(instruction));
      narrow(builder, carriedLocal(builder.activation, local), false);
      builder.flush(builder.activation.base + local);
    }
  }

  /**
   * Gives the registers that a loop assigns to. It allocates the objects that a pass could let escape, and empties each
   * temporary that the loop writes before it reads it.
   */
  private prepareLoop({ first, last }: Loop): Carried[] {
    const { builder, activation } = this;
    const { code, base } = activation;
    const { values } = builder.state;
    const seen: boolean[] = [];
    const carried: Carried[] = [];
    const inOrder = this.instructions.slice(first, last + 1).flatMap((each) => {
      // The last instruction of a `for` is the first to run.
      const headers = each.opens?.filter((loop) => loop.last <= last).map((loop) => this.instructions[loop.header]);
      return [...(headers ?? []), each];
    });
    for (const instruction of inOrder) {
      for (const register of instruction.sources.map((source) => code.registerOf(source))) {
        const value = values[base + register];
        if (register >= code.localCount) seen[register] = true;
        // A cell that is only read lets nothing but its contents out.
        else if (value.shape === Shape.Virtual)
          builder.allocated(instruction.family.name === "LoadCell" ? values[value.number] : value);
      }
      for (const register of instruction.written.map((operand) => code.registerOf(operand))) {
        if (seen[register]) continue;
        seen[register] = true;
        if (register < code.localCount) carried.push(carriedLocal(activation, register));
        else if (!builder.isFunction) builder.set(base + register, builder.spent, Flag.Owned);
      }
    }
    const yields = this.consumer && inOrder.some(({ family }) => family.name === "Yield");
    return yields ? [...carried, ...this.consumer.prepareLoop()] : carried;
  }

  /** Builds a virtual generator, with the body of the `for` that consumes it at each yield. */
  private walkFused(loop: Loop, generator: Node): void {
    const { builder, activation } = this;
    const header = this.instructions[loop.header];
    const resume = (): void => {
      builder.checkInterrupts();
      builder.spendStep();
      placeGenerator(builder, generator);
    };
    const onYield = (instruction: Instruction, inner: Activation): void => {
      const { value, flag } = builder.move(instruction.get("value"));
      placeGenerator(builder, generator, instruction);
      builder.activation = activation;
      builder.complete(header.get("destination"), value, flag);
      builder.attempt(() => this.narrowResults(header));
      this.walk(loop.first, loop.last - 1);
      if (this.arrive(loop.last)) builder.attempt(resume);
      builder.activation = inner;
      if (builder.isReachable)
        builder.complete(instruction.get("destination"), builder.constant(LAYOUT.address.none), Flag.Owned);
    };
    const onReturn = (): void => {
      builder.activation = activation;
      builder.consume(header.get("iterator") | 1);
      this.jump(loop.last + 1);
    };
    this.fusedLoops++;
    builder.attempt(() => {
      resume();
      runGenerator(this, generator, {
        restart: LAYOUT.helper.restartLoop,
        onYield,
        onReturn,
        prepareLoop: () => this.prepareLoop(loop),
      });
    });
    this.fusedLoops--;
  }

  private walkLoop(loop: Loop): void {
    const { builder } = this;
    const first = this.instructions[loop.header];
    const isFor = first.family.name === "ForNext";
    if (!this.arrive(loop.header)) return;
    for (const target of this.arrivals.keys()) {
      if (target >= loop.first && target <= loop.last) throw new RangeError("it jumps into a loop");
    }
    if (isFor && isVirtualGenerator(builder.read(first.get("iterator"))))
      return this.walkFused(loop, builder.read(first.get("iterator")));
    let header: LoopHeader | undefined;
    builder.attempt(() => {
      const carried = this.prepareLoop(loop);
      if (isFor) carried.push(...advancingFields(builder, builder.read(first.get("iterator"))));
      header = beginLoop(builder, carried);
    });
    if (!header) return;
    this.open.set(loop, header);
    if (isFor) this.build(first);
    this.walk(loop.first, isFor ? loop.last - 1 : loop.last);
    if (isFor && this.arrive(loop.last)) builder.attempt(() => repeatLoop(builder, header!));
    if (builder.isReachable) this.jump(loop.last + 1);
    this.open.delete(loop);
    endLoop(builder, header);
  }
}
