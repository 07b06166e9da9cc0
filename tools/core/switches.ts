// Takes most functions out of the table, and reaches them through switches.
//
// V8 makes an object for each entry of each instance's table, and marks them all at every collection. With natives,
// slots and the rest in it, that was most of the cost of an interpreter.
import { Opcode } from "../../host/jit/opcodes.ts";
import { encoded, Reader, rewriteSections, Section, sized } from "./wasm-sections.ts";
import { type Block, I32, indexIn, isBlock, VOID, withIndex } from "./wasm-code.ts";

/** A signature with fewer entries than this stays in the table. */
const FEWEST_SWITCHED = 400;
/** A switched function's place is its number in its switch, above the number of that switch, counted from 1. */
const SWITCH_SHIFT = 16;
const FUNCTION_TYPE = 0x60;
const FUNCTION_REFERENCE = 0x70;
const DECLARED_ELEMENTS = 3;
const CALL_INDIRECT = 0x11;
const GET_FROM_TABLE = 0x25;
const SUBTRACT = 0x6b;
const REFER_TO_FUNCTION = 0xd2;
/** AssemblyScript's object for a function that is used as a value: five words of header, then its place. */
const FUNCTION_OBJECT = { size: 32, payloadSize: 16, place: 20 };

type Bytes = number[];

interface Entry {
  callee: number;
  /** As the compiler numbered it. */
  place: number;
}

const listOf = (items: Bytes[]): Bytes => [...encoded(items.length), ...items.flat()];
const bodyOf = (code: Bytes): Bytes => [...sized(Uint8Array.from([...listOf([]), ...code, Opcode.End]))];

function appended(list: Uint8Array, items: Bytes[]): Uint8Array {
  const reader = new Reader(list);
  const count = encoded(reader.number() + items.length);
  return Buffer.concat([Uint8Array.from(count), list.subarray(reader.position), Uint8Array.from(items.flat())]);
}

/** Returns what `caseOf` computes for the entry whose place is in a local, or else goes on. */
function switchOver(entries: Entry[], number: number, local: number, caseOf: (callee: number) => Bytes): Bytes {
  const depths = entries.map((_, depth) => encoded(depth));
  return [
    ...[...entries, undefined].flatMap(() => [Opcode.Block, VOID]),
    ...[Opcode.Get, local, Opcode.Word, ...encoded(number << SWITCH_SHIFT), SUBTRACT],
    ...[Opcode.BranchTable, ...listOf(depths), ...encoded(entries.length)],
    ...entries.flatMap(({ callee }) => [Opcode.End, ...caseOf(callee), Opcode.Return]),
    Opcode.End,
  ];
}

/** Optimising keeps each place's signature, so this finds the same switches before and after. */
export class Switches {
  private types: { parameters: Bytes; results: Bytes }[] = [];
  private importCount = 0;
  /** Of each function that the module defines. */
  private typeIndexes: number[] = [];
  private kept: Entry[] = [];
  private readonly switched: { type: number; entries: Entry[] }[];

  constructor(wasm: Uint8Array) {
    rewriteSections(wasm, (id, contents) => void this.read(id, new Reader(contents)));
    const typeOf = ({ callee }: Entry): number => this.typeIndexes[callee - this.importCount];
    this.switched = [...new Set(this.kept.map(typeOf))]
      .map((type) => ({ type, entries: this.kept.filter((each) => typeOf(each) === type) }))
      .filter(({ entries }) => entries.length >= FEWEST_SWITCHED);
    this.kept = this.kept.filter((each) => !this.switched.some(({ type }) => type === typeOf(each)));
  }

  private read(id: Section, section: Reader): void {
    const types = (): Bytes => [...section.take(section.number())];
    if (id === Section.Type) {
      this.types = section.list(() => (section.byte(), { parameters: types(), results: types() }));
    } else if (id === Section.Import) {
      this.importCount = section.number();
    } else if (id === Section.Function) {
      this.typeIndexes = section.list(() => section.number());
    } else if (id === Section.Element) {
      if (section.take(5).join() !== [1, 0, Opcode.Word, 1, Opcode.End].join())
        throw new Error("the table is not one run of functions from place 1");
      this.kept = section.list(() => section.number()).map((callee, index) => ({ callee, place: index + 1 }));
    }
  }

  /** Writes the new places into the compiler's output. Its code reads them from the data, and has none of its own. */
  renumber(wasm: Uint8Array): void {
    const places = new Map(this.kept.map(({ place }, index) => [place, index + 1]));
    this.switched.forEach(({ entries }, position) => {
      entries.forEach(({ place }, index) => places.set(place, ((position + 1) << SWITCH_SHIFT) + index));
    });
    let next = 1;
    rewriteSections(wasm, (id, contents) => {
      if (id !== Section.Data) return undefined;
      const section = new Reader(contents);
      const segments = section.list(
        () => (section.take(2), section.number(), section.byte(), section.take(section.number())),
      );
      for (const { buffer, byteOffset, length } of segments) {
        const view = new DataView(buffer, byteOffset, length);
        if (
          length === FUNCTION_OBJECT.size &&
          view.getUint32(FUNCTION_OBJECT.payloadSize, true) === 8 &&
          view.getUint32(FUNCTION_OBJECT.place, true) === next
        )
          view.setUint32(FUNCTION_OBJECT.place, places.get(next++)!, true);
      }
    });
    if (next !== places.size + 1) throw new Error(`the data has no object for place ${next} of the table`);
  }

  /** The index of a function that `addTo` adds: one for each switch, and then `functionAt`. */
  private added(position: number): number {
    return this.importCount + this.typeIndexes.length + position;
  }

  /** A switch takes the place last, as `call_indirect` does. */
  redirectCalls(block: Block): void {
    block.arms = block.arms.map((arm) =>
      arm.map((each) => {
        if (isBlock(each)) this.redirectCalls(each);
        if (each.opcode !== CALL_INDIRECT) return each;
        const position = this.switched.findIndex(({ type }) => type === indexIn(each));
        return position < 0 ? each : withIndex(Opcode.Call, this.added(position));
      }),
    );
  }

  /** Also exports `functionAt`, which stands in for the table's `get`. */
  addTo(wasm: Uint8Array): Uint8Array {
    const functions = this.switched.map(({ type, entries }, position) => {
      const { parameters, results } = this.types[type];
      const passed = parameters.flatMap((_, index) => [Opcode.Get, index]);
      const call = (callee: number): Bytes => [...passed, Opcode.Call, ...encoded(callee)];
      const code = [...switchOver(entries, position + 1, parameters.length, call), Opcode.Unreachable];
      return { parameters: [...parameters, I32], results, code };
    });
    const refer = (callee: number): Bytes => [REFER_TO_FUNCTION, ...encoded(callee)];
    const references = this.switched.flatMap(({ entries }, position) => switchOver(entries, position + 1, 0, refer));
    const code = [...references, Opcode.Get, 0, GET_FROM_TABLE, 0];
    functions.push({ parameters: [I32], results: [FUNCTION_REFERENCE], code });

    const additions: Partial<Record<Section, Bytes[]>> = {
      [Section.Type]: functions.map(({ parameters, results }) =>
        [FUNCTION_TYPE, parameters.length, parameters, results.length, results].flat(),
      ),
      [Section.Function]: functions.map((_, index) => encoded(this.types.length + index)),
      [Section.Export]: [[...sized(Buffer.from("functionAt")), 0, ...encoded(this.added(this.switched.length))]],
      [Section.Code]: functions.map((each) => bodyOf(each.code)),
    };
    const calleesOf = (entries: Entry[]): Bytes => listOf(entries.map(({ callee }) => encoded(callee)));
    const replacements: Partial<Record<Section, Bytes>> = {
      [Section.Table]: listOf([[FUNCTION_REFERENCE, 0, ...encoded(this.kept.length + 1)]]),
      [Section.Element]: listOf([
        [0, Opcode.Word, 1, Opcode.End, ...calleesOf(this.kept)],
        [DECLARED_ELEMENTS, 0, ...calleesOf(this.switched.flatMap(({ entries }) => entries))],
      ]),
    };
    return rewriteSections(wasm, (id, contents) =>
      additions[id] ? appended(contents, additions[id]) : Uint8Array.from(replacements[id] ?? contents),
    );
  }
}
