import { char } from "../../object/declarations";

/** The base64 digit for the low six bits. */
@inline
export function base64Digit(bits: u32): u32 {
  return load<u8>("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/".data + (bits & 63));
}

// prettier-ignore
const BASE64_VALUES = memory.data<i8>([
  62, -1, -1, -1, 63, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, -1, -1, -1, -1, -1, -1, -1,
  0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, -1, -1, -1, -1, -1, -1,
  26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51,
]);

/** The value of a base64 digit, or -1. */
@inline
export function base64Value(character: u32): i32 {
  return character - char("+") < 80 ? load<i8>(BASE64_VALUES + character - char("+")) : -1;
}
