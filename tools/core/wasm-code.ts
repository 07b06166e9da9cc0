// Just enough of Wasm's binary format to rewrite the control flow of functions.
import { Opcode } from "../../host/jit/opcodes.ts";
import { encoded, Reader, rewriteSections, Section, sized } from "./wasm-sections.ts";

export const VOID = 0x40;
export const I32 = 0x7f;
export const I64 = 0x7e;

export interface Instruction {
  opcode: number;
  /** Immediates, as they are encoded. */
  bytes?: Uint8Array;
  targets?: Block[];
  /** A hint on whether an `if` or a `br_if` finds its condition true. */
  isLikely?: boolean;
  /** Whether a call is on a path that is seldom taken. */
  isRare?: boolean;
  /** A call's. */
  signature?: Signature;
}

export interface Block extends Instruction {
  type: number;
  arms: Instruction[][];
}

export const isBlock = (instruction: Instruction): instruction is Block => "arms" in instruction;

/** How many numbers, and then how many plain bytes, follow an opcode. */
function immediatesOf(opcode: number, reader: Reader): [number, number] {
  if (opcode === 0xfc) return [{ 8: 2, 9: 1, 10: 2, 11: 1 }[reader.number()] ?? 0, 0];
  if (opcode === 0xfd) {
    const operation = reader.number();
    if (operation <= 11 || operation === 92 || operation === 93) return [2, 0];
    if (operation >= 84 && operation <= 91) return [2, 1];
    return [0, operation <= 13 ? 16 : operation >= 21 && operation <= 34 ? 1 : 0];
  }
  if (opcode === 0x11 || (opcode >= 0x28 && opcode <= 0x3e)) return [2, 0];
  if (opcode === 0x10 || (opcode >= 0x20 && opcode <= 0x24) || (opcode >= 0x3f && opcode <= 0x42)) return [1, 0];
  return [0, opcode === 0x43 ? 4 : opcode === 0x44 ? 8 : 0];
}

type CallSignature = (call: Instruction) => Signature | undefined;

function readArms(reader: Reader, enclosing: Block[], signatureOf: CallSignature): void {
  const { arms } = enclosing.at(-1)!;
  const label = (): Block => enclosing.at(-1 - reader.number())!;
  for (let opcode = reader.byte(); opcode !== Opcode.End; opcode = reader.byte()) {
    const code = arms.at(-1)!;
    if (opcode === Opcode.Else) {
      arms.push([]);
    } else if (opcode >= Opcode.Block && opcode <= Opcode.If) {
      const block: Block = { opcode, type: reader.byte(), arms: [[]] };
      enclosing.push(block);
      readArms(reader, enclosing, signatureOf);
      code.push(enclosing.pop()!);
    } else if (opcode >= Opcode.Branch && opcode <= Opcode.BranchTable) {
      code.push({ opcode, targets: [...(opcode === Opcode.BranchTable ? reader.list(label) : []), label()] });
    } else {
      const start = reader.position;
      const [numbers, bytes] = immediatesOf(opcode, reader);
      for (let index = 0; index < numbers; index++) reader.number();
      reader.position += bytes;
      const plain: Instruction = { opcode, bytes: reader.bytes.subarray(start, reader.position) };
      if (opcode === Opcode.Call || opcode === Opcode.CallIndirect) plain.signature = signatureOf(plain);
      code.push(plain);
    }
  }
}

function writeArms(output: number[], enclosing: Block[], hints: number[][]): void {
  enclosing.at(-1)!.arms.forEach((arm, index) => {
    if (index) output.push(Opcode.Else);
    for (const each of arm) {
      if (each.isLikely !== undefined) hints.push([...encoded(output.length), 1, Number(each.isLikely)]);
      output.push(each.opcode, ...(each.bytes ?? []));
      if (each.opcode === Opcode.BranchTable) output.push(...encoded(each.targets!.length - 1));
      for (const target of each.targets ?? [])
        output.push(...encoded(enclosing.length - 1 - enclosing.lastIndexOf(target)));
      if (!isBlock(each)) continue;
      output.push(each.type);
      enclosing.push(each);
      writeArms(output, enclosing, hints);
      enclosing.pop();
    }
  });
  output.push(Opcode.End);
}

/** The first immediate of an instruction: the function of a call, or the index of a local. */
export const indexIn = (instruction: Instruction): number => new Reader(instruction.bytes!).number();

export const withIndex = (opcode: number, index: number): Instruction => ({
  opcode,
  bytes: Uint8Array.from(encoded(index)),
});

export interface WasmFunction {
  /** The types of the parameters, and then of the other locals. */
  locals: number[];
  parameterCount: number;
  /** Its type is that of the result. */
  body: Block;
  /** As it was read, in bytes. */
  size: number;
}

interface Signature {
  parameters: Uint8Array;
  results: Uint8Array;
}

function readFunction(reader: Reader, { parameters, results }: Signature, signatureOf: CallSignature): WasmFunction {
  const others = reader.list(() => new Array<number>(reader.number()).fill(reader.byte())).flat();
  const body: Block = { opcode: Opcode.Block, type: results[0] ?? VOID, arms: [[]] };
  readArms(reader, [body], signatureOf);
  return { locals: [...parameters, ...others], parameterCount: parameters.length, body, size: reader.bytes.length };
}

function writeFunction({ locals, parameterCount, body }: WasmFunction, hints: number[][]): Uint8Array {
  const runs: [count: number, type: number][] = [];
  for (const type of locals.slice(parameterCount)) {
    if (runs.at(-1)?.[1] === type) runs.at(-1)![0]++;
    else runs.push([1, type]);
  }
  const output = [...encoded(runs.length), ...runs.flatMap(([count, type]) => [...encoded(count), type])];
  writeArms(output, [body], hints);
  return sized(Uint8Array.from(output));
}

/** Lets `rewrite` change the functions that the module defines, and adds the section for their branch hints. */
export function rewriteFunctions(
  wasm: Uint8Array,
  importCount: number,
  rewrite: (functions: WasmFunction[]) => void,
): Uint8Array {
  let types: Signature[] = [];
  let signatures: Signature[] = [];
  const signatureOf: CallSignature = (call) =>
    call.opcode === Opcode.Call ? signatures[indexIn(call) - importCount] : types[indexIn(call)];
  return rewriteSections(wasm, (id, contents, insert) => {
    const section = new Reader(contents);
    if (id === Section.Type) {
      types = section.list(() => {
        section.byte();
        return { parameters: section.take(section.number()), results: section.take(section.number()) };
      });
    } else if (id === Section.Function) {
      signatures = section.list(() => types[section.number()]);
    } else if (id === Section.Code) {
      const readers = section.list(() => new Reader(section.take(section.number())));
      const functions = readers.map((reader, index) => readFunction(reader, signatures[index], signatureOf));
      rewrite(functions);
      const hinted: number[][] = [];
      const bodies = functions.map((each, index) => {
        const hints: number[][] = [];
        const bytes = writeFunction(each, hints);
        if (hints.length) hinted.push([...encoded(importCount + index), ...encoded(hints.length), ...hints.flat()]);
        return bytes;
      });
      const hintList = Uint8Array.from([...encoded(hinted.length), ...hinted.flat()]);
      insert(Section.Custom, Buffer.concat([sized(Buffer.from("metadata.code.branch_hint")), hintList]));
      return Buffer.concat([Uint8Array.from(encoded(bodies.length)), ...bodies]);
    }
    return contents;
  });
}
