// A code object in its executable form: its instructions, what their caches have seen, and its loops.
import {
  FORMS,
  type InstructionDeclaration,
  type InstructionName,
  INSTRUCTIONS,
} from "../compiler/bytecode/instructions.ts";
import { LAYOUT } from "../generated/layout.ts";
import type { Heap } from "./heap.ts";

type Declaration = (typeof INSTRUCTIONS)[InstructionName];
type NamesOf<Each> = Each extends { operands: infer Operands }
  ? keyof Operands | (Each extends { cache: readonly (infer Name)[] } ? Name : never)
  : never;
export type FieldName = Exclude<NamesOf<Declaration>, "items" | "target">;

/** What a cache keeps in place of the type of an int that has no tag, and of such a float. */
export const [LARGE_INT, BOXED_FLOAT] = [1, 2];
/** Generators, coroutines and async generators. */
const RESUMABLE_FLAGS = 0x2a0;
export const enum CodeFlag {
  Optimized = 1,
  VariablePositional = 4,
  VariableKeywords = 8,
}

/** How the instructions of one family are laid out. Operands are given by their positions in words. */
export interface Family {
  readonly name: InstructionName;
  readonly declaration: InstructionDeclaration;
  readonly positions: Partial<Record<string, number>>;
  readonly size: number;
  readonly listKind: string | undefined;
  readonly sources: number[];
  readonly destinations: number[];
  /** It counts how often it has run. */
  readonly adapts: boolean;
}

/** These change their `register` operand. */
const CHANGES_IN_PLACE = ["Drop", "Unbind", "MakeCell", "YieldFrom"];
/** These have caches, but fast paths that seldom decline. */
const NEVER_COUNTED = ["Jump", "JumpIf", "JumpIfContains", "Unary", "Unpack", "Yield", "YieldFrom", "MakeGenerator"];
const families: Partial<Record<InstructionName, Family>> = {};

function describeFamily(name: InstructionName): Family {
  const declaration: InstructionDeclaration = INSTRUCTIONS[name];
  const { items: listKind, ...operands } = declaration.operands;
  const names = [...Object.keys(operands), ...(declaration.cache ?? [])];
  const positions = Object.fromEntries(names.map((each, index) => [each, index + 1]));
  const ofKind = (...kinds: string[]): number[] =>
    names.filter((each) => kinds.includes(operands[each])).map((each) => positions[each]);
  return {
    name,
    declaration,
    positions,
    listKind,
    size: names.length + 1,
    sources: ofKind("source", "optional", "register"),
    destinations: ofKind("destination", "result", "pair", CHANGES_IN_PLACE.includes(name) ? "register" : ""),
    adapts: !!declaration.cache && !NEVER_COUNTED.includes(name),
  };
}

export class Instruction {
  /** The index of the instruction that it may jump to, or -1. */
  target = -1;
  /** The innermost loop that it is in. */
  loop: Loop | undefined = undefined;
  /** The loop that starts with it, or that is entered by the jump just before it. */
  opens: Loop[] | undefined = undefined;
  readonly list: number[] = [];
  /** The operands that it writes, apart from those that it consumes. */
  readonly written: number[] = [];

  constructor(
    private readonly heap: Heap,
    readonly family: Family,
    readonly index: number,
    readonly address: number,
  ) {
    if (family.listKind) {
      for (let item = 1; item <= this.at(family.size); item++) this.list.push(this.at(family.size + item));
      if (family.listKind === "destinations") this.written.push(...this.list);
    }
    for (const position of family.destinations) if (this.at(position)) this.written.push(this.at(position));
    if (family.declaration.operands.destination === "pair") this.written.push(this.written[0] + 8);
  }

  at(position: number): number {
    return this.heap.words[(this.address >>> 2) + position];
  }

  /** An operand as it is linked, or a word of its cache. */
  get(name: FieldName): number {
    return this.heap.words[(this.address >>> 2) + this.family.positions[name]!];
  }

  addressOf(name: FieldName | "target"): number {
    return this.address + this.family.positions[name]! * 4;
  }

  get form(): string {
    return FORMS[this.at(0) & 0xff].name;
  }

  get isSafePoint(): boolean {
    return (this.at(0) & 0x100) !== 0;
  }

  /** How often it has looked at its operands. */
  get attempts(): number {
    return (this.at(0) >>> 16) & 15;
  }

  get isCold(): boolean {
    return this.family.adapts && !this.attempts && this.form !== "ForNextCompiled";
  }

  /** The operands that it reads. */
  get sources(): number[] {
    const sources = this.family.sources.map((position) => this.at(position));
    return this.family.listKind === "sources" ? sources.concat(this.list) : sources;
  }
}

export interface Loop {
  readonly first: number;
  last: number;
  /** Where each pass starts: a `while` at its first instruction, and a `for` at its last. */
  readonly header: number;
  outer?: Loop;
}

export class Code {
  readonly instructions: Instruction[] = [];
  /** By address. */
  readonly indexes = new Map<number, number>();
  /** Outer loops come first. */
  readonly loops: Loop[] = [];
  readonly localCount: number;
  readonly registerCount: number;
  readonly frameSize: number;
  readonly parameterCount: number;
  readonly firstFree: number;
  readonly isResumable: boolean;
  /** A bit for each parameter that it assigns to. */
  readonly rebound: number = 0;

  constructor(
    private readonly heap: Heap,
    readonly address: number,
  ) {
    const { instructions, indexes } = this;
    this.localCount = this.field("localCount");
    this.registerCount = this.field("registerCount");
    this.frameSize = this.field("frameSize");
    this.firstFree = this.localCount - this.field("freeCount");
    this.isResumable = this.has(RESUMABLE_FLAGS);
    const stars = Number(this.has(CodeFlag.VariablePositional)) + Number(this.has(CodeFlag.VariableKeywords));
    this.parameterCount = this.field("argumentCount") + this.field("keywordOnlyCount") + stars;
    for (let pc = this.field("instructions"), end = this.field("handlers"); pc < end;) {
      const name = FORMS[heap.word(pc) & 0xff].family;
      const family = (families[name] ??= describeFamily(name));
      const instruction = new Instruction(heap, family, instructions.length, pc);
      indexes.set(pc, instructions.push(instruction) - 1);
      pc += (family.size + (family.listKind ? instruction.list.length + 1 : 0)) * 4;
      for (const operand of instruction.written) {
        if (this.registerOf(operand) < this.parameterCount) this.rebound |= 1 << this.registerOf(operand);
      }
    }
    this.findLoops();
  }

  /** The instruction at an address, which may be that of a unit that stands for it. */
  indexAt(pc: number): number | undefined {
    return (
      this.indexes.get(pc) ?? (pc && !(pc & 1) ? this.indexes.get(this.heap.word(pc + LAYOUT.unit.target)) : undefined)
    );
  }

  /** Handlers stand after the rest, and jump back into it. Such a jump closes no loop, and nor does one that crosses one. */
  private findLoops(): void {
    const { instructions, loops } = this;
    const isReached = [true];
    for (const instruction of instructions) {
      const { index, family } = instruction;
      if (isReached[index] && !family.declaration.ends) isReached[index + 1] = true;
      if (!family.positions.target) continue;
      const target = (instruction.target = this.indexAt(instruction.at(family.positions.target))!);
      const arrival = instructions[target];
      // A `for` is entered by a jump to its last instruction.
      const body =
        arrival.family.name === "ForNext" ? this.indexAt(arrival.at(arrival.family.positions.target!))! : target;
      if (isReached[index]) isReached[target] = isReached[body] = true;
      if (target > index || (isReached[target] && !isReached[index])) continue;
      const header = family.name === "ForNext" ? index : target;
      const crossed = loops.filter(({ first, last }) => first < target && target <= last);
      // A `while` may have gone back from inside this loop, and so reaches at least as far.
      if (crossed.some((each) => each.header !== each.first || (header === target && !isReached[index]))) continue;
      for (const each of crossed) each.last = index;
      const known = loops.find((each) => each.header === header);
      if (known) known.last = index;
      else loops.push({ first: target, last: index, header });
    }
    loops.sort((left, right) => left.first - right.first || right.last - left.last);
    for (const loop of loops) {
      loop.outer = instructions[loop.first].loop;
      (instructions[loop.first].opens ??= []).push(loop);
      for (let index = loop.first; index <= loop.last; index++) instructions[index].loop = loop;
    }
  }

  field(name: keyof typeof LAYOUT.code): number {
    return this.heap.word(this.address + LAYOUT.code[name]);
  }

  has(flags: number): boolean {
    return (this.field("flags") & flags) !== 0;
  }

  /** Whether one of its caches has an int without a tag for an operand. */
  get hasSeenLargeInts(): boolean {
    return this.instructions.some(
      (each) =>
        each.family.positions.leftType && (each.get("leftType") === LARGE_INT || each.get("rightType") === LARGE_INT),
    );
  }

  get name(): string {
    return this.heap.text(this.field("qualifiedName"));
  }

  /** The register that an operand names. It is `registerCount` or more for a constant. */
  registerOf(operand: number): number {
    return (operand - LAYOUT.frame.registers) >> 3;
  }

  constantOf(operand: number): number | bigint {
    return this.heap.value(this.field("executable") + operand - this.field("constantsOffset"));
  }
}
