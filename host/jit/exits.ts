// Sites: what the core needs in order to make the interpreter's frames. assembly/jit/frames.ts reads them.
import { LAYOUT } from "../generated/layout.ts";
import type { Builder } from "./builder.ts";
import type { Code, Instruction } from "./code.ts";
import { type Exit, type Node, Shape, Type } from "./graph.ts";
import type { Heap } from "./heap.ts";
import { fieldOf, GeneratorField } from "./rules/generators.ts";
import { type Activation, Flag } from "./state.ts";
import { blueprintOf } from "./virtuals.ts";

const { source: SOURCE } = LAYOUT;
/** With more stores than this, an exit leaves them to the code before it, so that the next need not repeat them. */
const MAX_STORES = 3;
const MAX_OBJECTS = 255;
const MAX_PLACE = 0xfff;
/** The position of the word that counts a site's failures. */
export const FAILURES = 1;

export interface Site {
  /** Among the unit's words. */
  readonly position: number;
  /** The guess that has failed if the code leaves here: see advice.ts. */
  readonly key: number;
  readonly instruction: Instruction;
  readonly activation: Activation;
  /** What the instruction's cache looked like. */
  readonly signature: number;
}

class SiteWriter {
  /** The registers whose slots are not up to date. */
  readonly stale: number[] = [];
  private objects: Node[] | undefined;
  readonly objectWords: number[] = [];

  constructor(private readonly builder: Builder) {}

  get objectCount(): number {
    return this.objects?.length ?? 0;
  }

  private numberOf(object: Node): number {
    const known = (this.objects ??= []).indexOf(object);
    if (known >= 0) return known;
    const { type, first, second, fields } = blueprintOf(object);
    const words = [type, fields.length, first, second];
    if (type === LAYOUT.types.generator) this.generator(words, object);
    fields.forEach(({ offset, form }, index) => this.source(words, object.number + index, (offset << 1) | form));
    this.objectWords.push(...words);
    if (this.objects.length >= MAX_OBJECTS) throw new RangeError("too many objects are not allocated");
    return this.objects.push(object) - 1;
  }

  source(words: number[], index: number, place: number): void {
    const { builder } = this;
    const { values, flags } = builder.state;
    const value = values[index];
    const flag = flags[index];
    if (place > MAX_PLACE) throw new RangeError("it has too many registers");
    if (value.shape === Shape.Virtual)
      return void words.push(SOURCE.object | (place << 4) | (this.numberOf(value) << 16));
    const word = (place << 4) | (!(flag & Flag.Owned) && builder.isCounted(value) ? SOURCE.borrowed : 0);
    if (value.shape === Shape.Constant) {
      const { number, wide } = value;
      if (wide !== undefined) words.push(word | SOURCE.wide, Number(wide & 0xffffffffn), Number(wide >> 32n));
      else if (number >= 0 && number < 0x10000) words.push(word | SOURCE.small | (number << 16));
      else words.push(word | SOURCE.wide, number >>> 0, Math.floor(number / 2 ** 32));
      return;
    }
    let slot = index;
    if (!(flag & Flag.Stored)) {
      // Another register's slot will do, unless that is going to be rewritten first.
      if (value.type === Type.Long && values[value.slot] === value && flags[value.slot] & Flag.Stored)
        slot = value.slot;
      else this.stale.push(index);
    }
    words.push(word | (value.type === Type.Float ? SOURCE.float : SOURCE.slot) | (slot << 16));
  }

  private generator(words: number[], generator: Node): void {
    const { builder } = this;
    this.source(words, fieldOf(builder, generator, GeneratorField.Function), 0);
    const place = builder.state.values[fieldOf(builder, generator, GeneratorField.Place)];
    this.registers(words, builder.codeAt(blueprintOf(generator).first), generator.number, place.number, true);
  }

  frame(words: number[], activation: Activation, { address }: Instruction): void {
    const { code, base, caller, generator } = activation;
    const end = base + code.registerCount;
    if (!caller) return this.registers(words, code, base, address, this.builder.isFunction);
    this.frame(words, caller, activation.call!);
    words.push(generator ? 0 : code.address, activation.restart ?? 0, activation.returnMode);
    const parts = generator
      ? [this.builder.state.values.indexOf(generator), end + GeneratorField.First, end + GeneratorField.Second]
      : [end, end + 1];
    for (const index of parts) this.source(words, index, 0);
    if (generator) words.push(address);
    else this.registers(words, code, base, address, true);
  }

  private registers(words: number[], code: Code, base: number, pc: number, isNew: boolean): void {
    const { builder } = this;
    const { values, flags } = builder.state;
    const count = words.push(pc, 0) - 1;
    for (let register = 0; register < code.registerCount; register++) {
      const value = values[base + register];
      const flag = flags[base + register];
      if (isNew) {
        const isEmpty = register < code.localCount ? value === builder.nothing : value === builder.spent;
        if (isEmpty || flag & Flag.Implied) continue;
      } else if (flag & Flag.Stored && value.type === Type.Long && (flag & Flag.Owned || !builder.isCounted(value))) {
        continue;
      }
      this.source(words, base + register, register);
      words[count]++;
    }
  }
}

/**
 * Describes the state before the builder's instruction. A `key` of 0 says that leaving is no failure. For a call,
 * everything is put in its slot at once.
 */
export function describeState(builder: Builder, key: number, isCall = false): Exit {
  const { words, activation, instruction } = builder;
  const position = words.length;
  const writer = new SiteWriter(builder);
  words.push(0, key ? 0 : -1, 0, 0);
  writer.frame(words, activation, instruction);
  words[position + 2] = (words.length - position) * 4;
  const addedDepth = isCall ? activation.depth : 0;
  words[position + 3] =
    writer.objectCount | ((activation.depth + 1) << 8) | (builder.stepsSpent << 16) | (addedDepth << 24);
  if (writer.objectCount) words.push(...writer.objectWords);
  builder.sites.push({
    position,
    key,
    instruction,
    activation,
    signature: key ? signatureOf(builder.heap, instruction) : 0,
  });
  const stores: Node[] = [];
  for (const index of writer.stale) {
    if (isCall || writer.stale.length > MAX_STORES) builder.flush(index);
    else stores.push(builder.storeInSlot(index));
  }
  return { site: position, stores, guards: 0 };
}

/** A number that changes when an instruction's cache learns something that compiling again could use. */
export function signatureOf(heap: Heap, instruction: Instruction): number {
  const { positions } = instruction.family;
  const opcode = instruction.at(0) & 0xff;
  // A loop's form also says whether it has a unit.
  if (!positions.guard) return positions.unit ? 0 : opcode;
  const isTable = instruction.form.endsWith("Polymorphic");
  return (
    opcode +
    256 * (isTable ? heap.word(instruction.get("payload") + 4) : instruction.get("version") + instruction.get("guard"))
  );
}
