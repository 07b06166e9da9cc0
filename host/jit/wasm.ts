// Wasm's binary format, as far as compiled code needs it.
import { LAYOUT } from "../generated/layout.ts";
import { Type } from "./graph.ts";

export function signed(number: bigint): number[] {
  const low = Number(number & 0x7fn);
  return number >= -64n && number < 64n ? [low] : [low | 0x80, ...signed(number >> 7n)];
}

export function writeUnsigned(bytes: number[], number: number): void {
  for (; number >= 0x80; number >>>= 7) bytes.push((number & 0x7f) | 0x80);
  bytes.push(number);
}

/** For any safe integer. */
export function writeSigned(bytes: number[], number: number): void {
  for (; number < -64 || number >= 64; number = Math.floor(number / 128)) bytes.push((number & 0x7f) | 0x80);
  bytes.push(number & 0x7f);
}

/** A function by its place in the core's table, which is also its name as an import. That of a unit is negated. */
export interface Import {
  index: number;
  parameters: Type[];
  result: Type;
}

export interface FunctionBody {
  imports: Import[];
  locals: Type[];
  code: number[];
  /** The positions in `code` of the branches that are seldom taken, in order. */
  unlikely: number[];
}

function sized(contents: number[], count = contents.length): number[] {
  const bytes: number[] = [];
  writeUnsigned(bytes, count);
  return bytes.concat(contents);
}

const name = (text: string): number[] => sized(Array.from(text, (letter) => letter.charCodeAt(0)));
const CORE = name("core");
/** Where an engine checks addresses with code, as workerd does, the least size spares it most of the checks. */
const MEMORY = [...CORE, ...name("memory"), 2, 0, ...sized([], LAYOUT.initialPages)];
const HINTS = name("metadata.code.branch_hint");
const RUN = name("run");

/** A module that imports the memory and its functions from "core", and exports one function as "run". */
export function encodeModule({ imports, locals, code, unlikely }: FunctionBody): Uint8Array<ArrayBuffer> {
  const types: number[] = [];
  const imported = [...MEMORY];
  imports.forEach(({ index, parameters, result }, position) => {
    types.push(0x60, parameters.length, ...parameters, ...(result === Type.Void ? [0] : [1, result]));
    imported.push(...CORE, ...name(String(index)), 0, position);
  });
  types.push(0x60, 1, Type.Word, 1, Type.Long);
  const declarations: number[] = [];
  writeUnsigned(declarations, locals.length);
  for (const type of locals) declarations.push(1, type);
  const hints = [...HINTS, 1, imports.length];
  writeUnsigned(hints, unlikely.length);
  for (const position of unlikely) {
    writeUnsigned(hints, declarations.length + position);
    hints.push(1, 0);
  }
  const bodyStart = [1, ...sized(declarations, declarations.length + code.length)];
  const start = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0].concat(
    ...[1, sized(sized(types, imports.length + 1)), 2, sized(sized(imported, imports.length + 1))],
    ...[3, 2, 1, imports.length, 7, sized([1, ...RUN, 0, imports.length]), 0, sized(hints)],
    ...[10, sized(bodyStart, bodyStart.length + code.length)],
  );
  const bytes = new Uint8Array(start.length + code.length);
  bytes.set(start);
  bytes.set(code, start.length);
  return bytes;
}
