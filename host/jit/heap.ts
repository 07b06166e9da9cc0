// Reading the core's memory: objects, and code in its executable form, with what its caches have seen.
import {
  FORMS,
  type InstructionDeclaration,
  type InstructionName,
  INSTRUCTIONS,
} from "../compiler/bytecode/instructions.ts";
import type { CoreExports } from "../generated/boundary.ts";
import { LAYOUT } from "../generated/layout.ts";
import type { Helper } from "./helpers.ts";

/** Strings, tuples, lists, dicts and sets all keep their length here. */
export const LENGTH = LAYOUT.list.length;

export class Heap {
  private cached: DataView;

  constructor(readonly core: CoreExports) {
    this.cached = new DataView(core.memory.buffer);
  }

  /** Call after anything that can grow the memory. */
  refresh(): void {
    if (this.cached.buffer !== this.core.memory.buffer) this.cached = new DataView(this.core.memory.buffer);
  }

  get view(): DataView {
    return this.cached;
  }

  word(address: number): number {
    return this.cached.getUint32(address, true);
  }

  setWord(address: number, word: number): void {
    this.cached.setUint32(address, word, true);
  }

  value(address: number): bigint {
    return this.cached.getBigInt64(address, true);
  }

  typeOf(object: number): number {
    return this.word(object + LAYOUT.object.type);
  }

  text(string: number): string {
    if (this.cached.getUint8(string + LAYOUT.str.shift)) return "?";
    const length = Math.min(this.word(string + LENGTH), 100);
    return String.fromCharCode(...new Uint8Array(this.cached.buffer, string + LAYOUT.str.data, length));
  }

  helper(name: Helper): (...operands: (number | bigint)[]) => number {
    return this.core.table.get(LAYOUT.helper[name]);
  }

  /** The code of the function at an address that a cache kept, if there still is one there, and it has run. */
  codeOfFunction(address: number | undefined): number | undefined {
    if (!address || !this.helper("isLiveContainer")(address) || this.typeOf(address) !== LAYOUT.types.function) return;
    const code = this.word(address + LAYOUT.function.code);
    return this.word(code + LAYOUT.code.serial) ? code : undefined;
  }
}

export interface Instruction {
  index: number;
  address: number;
  family: InstructionName;
  form: string;
  isSafePoint: boolean;
  /** It has caches, but has not run often enough to fill them. */
  isCold: boolean;
  /** Operands and caches by name, as they are linked. A target is the index of an instruction. */
  fields: Record<string, number>;
  list: number[];
  /** Where the target is stored. */
  targetAddress: number;
}

const FIELDS = FORMS.map(({ family }) => {
  const { operands, cache = [], specializations }: InstructionDeclaration = INSTRUCTIONS[family];
  const names = Object.keys(operands);
  const hasList = ["sources", "destinations"].includes(operands[names.at(-1)!]);
  return {
    names: [...(hasList ? names.slice(0, -1) : names), ...cache],
    hasList,
    adapts: !!specializations && family !== "Jump",
  };
});

/** A code object, as it is at the moment. */
export class Code {
  readonly instructions: Instruction[] = [];
  /** For the first instruction of each loop, the last. */
  readonly loops = new Map<number, number>();
  /** By address. */
  readonly indexes = new Map<number, number>();
  readonly serial: number;
  readonly localCount: number;
  readonly registerCount: number;

  constructor(
    private readonly heap: Heap,
    readonly address: number,
  ) {
    this.serial = this.field("serial");
    this.localCount = this.field("localCount");
    this.registerCount = this.field("registerCount");
    const { indexes } = this;
    const [start, end] = [this.field("instructions"), this.field("handlers")];
    for (let pc = start; pc < end; pc = this.decode(pc)) indexes.set(pc, this.instructions.length);
    for (const { fields } of this.instructions) {
      if (!fields.target) continue;
      // A jump to a loop that has been compiled goes through its CompiledUnit.
      fields.target = indexes.get(fields.target) ?? indexes.get(heap.word(fields.target + 4))!;
    }
    this.findLoops();
  }

  /** Handlers stand after the rest, and jump back into it. Such a jump closes no loop, and nor does one that crosses one. */
  private findLoops(): void {
    const isReached = [true];
    for (const { index, family, fields } of this.instructions) {
      const { target } = fields;
      if (isReached[index] && !(INSTRUCTIONS[family] as InstructionDeclaration).ends) isReached[index + 1] = true;
      if (target === undefined) continue;
      // A `for` is entered by a jump to its last instruction.
      const body = this.instructions[target].family === "ForNext" ? this.instructions[target].fields.target : target;
      if (isReached[index]) isReached[target] = isReached[body] = true;
      if (target > index || (isReached[target] && !isReached[index])) continue;
      if (![...this.loops].some(([first, last]) => first < target && target <= last)) this.loops.set(target, index);
    }
  }

  field(name: keyof typeof LAYOUT.code): number {
    return this.heap.word(this.address + LAYOUT.code[name]);
  }

  get name(): string {
    return this.heap.text(this.field("qualifiedName"));
  }

  /** Returns the address of the next. */
  private decode(address: number): number {
    const header = this.heap.word(address);
    const { name: form, family } = FORMS[header & 0xff];
    const { names, hasList, adapts } = FIELDS[header & 0xff];
    const fields: Record<string, number> = {};
    let word = address + 4;
    for (const name of names) [fields[name], word] = [this.heap.word(word), word + 4];
    const list: number[] = [];
    if (hasList) {
      for (let count = this.heap.word(word); count; count--) list.push(this.heap.word((word += 4)));
      word += 4;
    }
    this.instructions.push({
      ...{ index: this.instructions.length, address, family, form, fields, list },
      isSafePoint: (header & 0x100) !== 0,
      isCold: adapts && !((header >>> 16) & 15),
      targetAddress: address + 4 + names.indexOf("target") * 4,
    });
    return word;
  }

  /** The innermost loop around an instruction, by its first one. */
  loopAround(index: number, before = index + 1): number | undefined {
    let found: number | undefined;
    for (const [first, last] of this.loops) if (first < before && index <= last && first >= (found ?? 0)) found = first;
    return found;
  }

  /** The register that an operand names. It is `registerCount` or more for a constant. */
  registerOf(operand: number): number {
    return ((operand & ~1) - LAYOUT.frame.registers) / 8;
  }

  constantOf(operand: number): bigint {
    return this.heap.value(this.field("executable") + operand - this.field("constantsOffset"));
  }
}
