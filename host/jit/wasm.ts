// Wasm's binary format, as far as compiled code needs it.
import type { Type } from "./graph.ts";

export const TYPE_CODES: Record<Type, number> = { i32: 0x7f, i64: 0x7e, f64: 0x7c, void: 0x40 };

function family<Name extends string>(first: number, result: Type, names: Name[]): Record<Name, [number, Type]> {
  return Object.fromEntries(names.map((name, index) => [name, [first + index, result]])) as never;
}

/** Each operation's opcode and result. */
export const OPERATIONS = {
  ...family(0x45, "i32", ["i32.eqz", "i32.eq", "i32.ne", "i32.lt_s", "i32.lt_u", "i32.gt_s"]),
  ...family(0x50, "i32", ["i64.eqz", "i64.eq", "i64.ne", "i64.lt_s", "i64.lt_u", "i64.gt_s", "i64.gt_u", "i64.le_s"]),
  ...family(0x58, "i32", ["i64.le_u", "i64.ge_s"]),
  ...family(0x61, "i32", ["f64.eq", "f64.ne", "f64.lt", "f64.gt", "f64.le", "f64.ge"]),
  ...family(0x6a, "i32", ["i32.add", "i32.sub", "i32.mul"]),
  ...family(0x71, "i32", ["i32.and", "i32.or", "i32.xor", "i32.shl"]),
  ...family(0x79, "i64", [
    "i64.clz",
    "i64.ctz",
    "i64.popcnt",
    "i64.add",
    "i64.sub",
    "i64.mul",
    "i64.div_s",
    "i64.div_u",
  ]),
  ...family(0x83, "i64", ["i64.and", "i64.or", "i64.xor", "i64.shl", "i64.shr_s", "i64.shr_u", "i64.rotl", "i64.rotr"]),
  ...family(0x99, "f64", ["f64.abs", "f64.neg"]),
  ...family(0x9f, "f64", ["f64.sqrt", "f64.add", "f64.sub", "f64.mul", "f64.div"]),
  ...family(0xa7, "i32", ["i32.wrap_i64"]),
  ...family(0xad, "i64", ["i64.extend_i32_u"]),
  ...family(0xb0, "i64", ["i64.trunc_f64_s"]),
  ...family(0xb9, "f64", ["f64.convert_i64_s"]),
  ...family(0xbd, "i64", ["i64.reinterpret_f64"]),
  ...family(0xbf, "f64", ["f64.reinterpret_i64"]),
};

export type Operation = keyof typeof OPERATIONS;

export const LOADS = { i32: 0x28, i64: 0x29, u8: 0x2d };
export const STORES = { i32: 0x36, i64: 0x37 };

export function unsigned(number: number): number[] {
  return number < 0x80 ? [number] : [(number & 0x7f) | 0x80, ...unsigned(number >>> 7)];
}

export function signed(number: bigint): number[] {
  const low = Number(number & 0x7fn);
  return number >= -64n && number < 64n ? [low] : [low | 0x80, ...signed(number >> 7n)];
}

export interface Signature {
  parameters: Type[];
  result: Type;
}

const list = (items: number[][]): number[] => unsigned(items.length).concat(...items);
const name = (text: string): number[] => [text.length, ...Array.from(text, (letter) => letter.charCodeAt(0))];
const section = (id: number, contents: number[]): number[] => [id, ...unsigned(contents.length)].concat(contents);

/** A module that imports the memory and some functions from "core", and exports one function as "run". */
export function encodeModule(imports: [string, Signature][], locals: Type[], code: number[]): Uint8Array<ArrayBuffer> {
  const signatures: Signature[] = [...imports.map(([, each]) => each), { parameters: ["i32"], result: "i64" }];
  const types = signatures.map(({ parameters, result }) => [
    0x60,
    ...list(parameters.map((type) => [TYPE_CODES[type]])),
    ...list(result === "void" ? [] : [[TYPE_CODES[result]]]),
  ]);
  const functions = imports.map(([field], index) => [...name("core"), ...name(field), 0, ...unsigned(index)]);
  const body = list(locals.map((type) => [1, TYPE_CODES[type]])).concat(code);
  return Uint8Array.from(
    [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0].concat(
      section(1, list(types)),
      section(2, list([[...name("core"), ...name("memory"), 2, 0, 0], ...functions])),
      section(3, list([unsigned(imports.length)])),
      section(7, list([[...name("run"), 0, ...unsigned(imports.length)]])),
      section(10, [1, ...unsigned(body.length)].concat(body)),
    ),
  );
}
