// The core's functions that compiled code calls: see assembly/jit/. An engine refuses an import of the wrong type.
import type { LAYOUT } from "../generated/layout.ts";
import type { Type } from "./graph.ts";
import type { Signature } from "./wasm.ts";

export type Helper = keyof typeof LAYOUT.helper;

/** Parameters and result: `w` is a word, `v` a value and `f` a float. */
const SIGNATURES: Partial<Record<Helper, string>> = {
  putBorrowed: "wwv:",
  putFloat: "wwf:",
  restoreInlined: "wwvwv:w",
  leaveUnit: "ww:v",
  failUnit: "www:v",
  leaveAfterCall: "ww:v",
  refuelInPlace: ":",
  callFrame: "ww:v",
  callNativeEntry: "wwvw:v",
  callNext: "wv:v",
  callContains: "wvv:v",
  interpretOne: "ww:w",
  getPlainItem: "vv:v",
  setPlainItem: "vvv:v",
  findAttribute: "wvw:v",
  findCachedMethod: "wv:v",
  makeInstance: "v:v",
  makeTuple: "w:v",
  makeList: "w:v",
  makeListIterator: "v:v",
  makeRangeIterator: "vvv:v",
  endIteration: "v:",
  areEqualStrings: "vv:w",
  destroy: "w:",
  stockSpareFrame: "w:",
  tryGrowList: "w:w",
  quickIsInstance: "vv:w",
};

const TYPES: Record<string, Type> = { w: "i32", v: "i64", f: "f64", "": "void" };

export function signatureOf(helper: Helper): Signature {
  const [parameters, result] = SIGNATURES[helper]!.split(":");
  return { parameters: Array.from(parameters, (letter) => TYPES[letter]), result: TYPES[result] };
}
