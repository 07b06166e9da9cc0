// Follows a function's bytecode from an entry point, building each instruction in turn.
import { type InstructionDeclaration, INSTRUCTIONS } from "../compiler/bytecode/instructions.ts";
import { LAYOUT } from "../generated/layout.ts";
import { type Builder, Departure, NeedsFrame } from "./builder.ts";
import { type Node, Shape } from "./graph.ts";
import type { Instruction } from "./heap.ts";
import { buildInstruction, needsNoFrame } from "./instructions/dispatch.ts";
import { type Arrival, beginLoop, type Carriage, depart, enterLoop, type LoopHeader, mergeAtLabel } from "./merge.ts";

/** A unit ends where it reaches this size, and leaves the rest to the interpreter. */
const MAX_NODES = 12_000;
const NO_INTERRUPT = 0xff;

function operandsOfKind(instruction: Instruction, ...kinds: string[]): number[] {
  const { operands }: InstructionDeclaration = INSTRUCTIONS[instruction.family];
  return Object.entries(operands).flatMap(([name, kind]) => {
    if (!kinds.includes(kind)) return [];
    if (kind === "sources" || kind === "destinations") return instruction.list;
    const operand = instruction.fields[name];
    return kind === "pair" ? [operand, operand + 8] : operand ? [operand] : [];
  });
}

/** The operands that an instruction changes. */
export function writtenBy(instruction: Instruction): number[] {
  const changesInPlace = ["Drop", "Unbind", "MakeCell", "YieldFrom"].includes(instruction.family);
  return [
    ...operandsOfKind(instruction, "destination", "result", "pair", "destinations", changesInPlace ? "register" : ""),
    ...operandsOfKind(instruction, "source", "optional", "sources").filter((operand) => operand & 1),
  ];
}

function resultOf({ form }: Instruction): Carriage {
  return form.endsWith("Int") || form === "ForNextRange" ? "int" : form.endsWith("Float") ? "float" : "tagged";
}

export class Walker {
  /** Whether control can reach the point that is being built. */
  isReachable = true;
  /** For an inlined function, its returns. */
  readonly returns: Arrival[] = [];
  /** The instruction to build next, if the current one has done the work of those between. */
  skipTo = 0;
  private readonly arrivals = new Map<number, Arrival[]>();
  private readonly loops: { header: LoopHeader; last: number }[] = [];

  constructor(readonly builder: Builder) {}

  /**
   * An entry inside a loop builds the rest of that pass, and then the whole loop from its header, and so on outwards.
   * That way each loop is entered only at its header.
   */
  walkFrom(entry: number): void {
    const { code } = this.builder.activation;
    for (let start = entry; ;) {
      const outer = code.loopAround(start, start);
      const end = outer === undefined ? code.instructions.length - 1 : code.loops.get(outer)!;
      for (let index = start; index <= end; index++) this.visit(code.instructions[index]);
      if (outer === undefined) return;
      if (this.isReachable) this.jump(end + 1);
      start = outer;
    }
  }

  /** Goes to an instruction, or with a condition branches off to it. `onEdge` builds what only that path does. */
  jump(target: number, condition?: Node, onEdge?: () => void): void {
    const { builder } = this;
    if (condition?.constant === 0) return;
    if (condition?.constant !== undefined) condition = undefined;
    const arrival = depart(builder, condition);
    if (onEdge) builder.within(arrival.edge.nodes, arrival.state, onEdge);
    const loop = this.loops.find(({ header }) => header.first.index === target);
    if (loop) {
      builder.within(arrival.edge.nodes, arrival.state, () => this.checkFuel(loop.header.first));
      enterLoop(builder, loop.header, arrival);
    } else {
      this.arrivals.set(target, [...(this.arrivals.get(target) ?? []), arrival]);
    }
    if (!condition) this.isReachable = false;
  }

  leave(departure: Departure): void {
    this.builder.leave(departure);
    this.isReachable = false;
  }

  /** Whether another path leads to an instruction. */
  isTarget(index: number): boolean {
    return this.builder.activation.code.instructions.some(({ fields }) => fields.target === index);
  }

  private checkFuel(header: Instruction): void {
    const { builder } = this;
    const { instruction } = builder;
    builder.instruction = header;
    builder.callIf(builder.pure("i32.lt_s", builder.reload("i32", LAYOUT.address.fuel), 0), "refuelInPlace");
    this.checkInterrupts();
    builder.instruction = instruction;
  }

  private checkInterrupts(): void {
    const { builder } = this;
    builder.guard(builder.pure("i32.eq", builder.reload("i32", LAYOUT.address.mask), NO_INTERRUPT), Departure.Handover);
    builder.state.mayInterrupt = false;
  }

  private visit(instruction: Instruction): void {
    const { builder } = this;
    const { code, caller, call } = builder.activation;
    const { index } = instruction;
    builder.instruction = instruction;
    if (this.arrivals.has(index)) {
      if (this.isReachable) this.jump(index);
      mergeAtLabel(builder, this.arrivals.get(index)!);
      this.arrivals.delete(index);
      this.isReachable = true;
    }
    if (this.isReachable && index >= this.skipTo) {
      this.skipTo = 0;
      if (instruction.isSafePoint && builder.state.mayInterrupt) this.checkInterrupts();
      if (code.loops.has(index)) {
        if (caller) throw new NeedsFrame(call!);
        this.beginLoop(index, code.loops.get(index)!);
      }
      builder.seen.set(instruction.address, instruction);
      if (builder.nodeCount > MAX_NODES) this.leave(Departure.Handover);
      else buildInstruction(this, instruction);
    }
    while (this.loops.at(-1)?.last === index) {
      if (this.isReachable) this.jump(index + 1);
      builder.add("end", Shape.EndLoop, "void");
      this.loops.pop();
    }
  }

  /** Decides, from the forms of a loop's instructions, how each register that it writes is carried. */
  private beginLoop(first: number, last: number): void {
    const { builder } = this;
    const { code } = builder.activation;
    const body = code.instructions.slice(first, last + 1);
    // A loop that calls keeps its locals in the frame anyway.
    const hasCalls = !body.every((each) => needsNoFrame(builder, each));
    const speculates = !builder.advice.unreliable.has(body[0].address);
    const carried = new Map<number, Carriage>();
    for (const each of body) {
      for (const index of writtenBy(each).map((operand) => code.registerOf(operand))) {
        const isItem = each.index === last && each.family === "ForNext";
        const result = speculates ? resultOf(each) : "tagged";
        if (index >= code.localCount) carried.set(index, isItem ? "tagged" : "frame");
        else if (hasCalls && !isItem) carried.set(index, "frame");
        else carried.set(index, (carried.get(index) ?? result) === result ? result : "tagged");
      }
    }
    const read = body.flatMap((each) => operandsOfKind(each, "source", "optional", "sources", "register"));
    const registers = read.map((operand) => code.registerOf(operand)).filter((index) => index < code.registerCount);
    this.loops.push({ header: beginLoop(builder, carried, new Set(registers)), last });
  }
}
