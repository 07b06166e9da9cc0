import fc from "fast-check";
import type { Properties } from "./check.ts";
import { between, bytes, float, hugeInteger, integer, joined, listOf, oneOf, py, quoted, small } from "./values.ts";

const anyInteger = fc.oneof(integer, hugeInteger);
const number = fc.oneof(float, integer);
const order = oneOf("'big' 'little'");
const truth = oneOf("False True");
const numeral = (words: string) => quoted(joined(oneOf(`0 0 1 1 5 7 9 12 000 _ - + ␣ ٣ ${words}`), 8));

export const INTEGERS: Properties = {
  operators: py`${integer} ${oneOf("+ - * // % / & | ^ < <= == !=")} ${integer}`,
  huge: py`hex(${anyInteger} ${oneOf("+ - * * // // % % & | ^")} ${hugeInteger})`,
  shifts: py`${integer} ${oneOf("<< >>")} ${fc.oneof(small, between(0, 200))}`,
  "whole powers": py`${integer} ** ${between(0, 200)}`,
  "negative powers": py`format(${integer} ** ${between(-20, -1)}, ".12g")`,
  powers: py`pow(${integer}, ${integer}, ${integer})`,
  unary: py`${oneOf("- ~ abs hash float hex oct bin math.isqrt int.bit_length int.bit_count")}(${anyInteger})`,
  binary: py`${oneOf("divmod math.gcd math.lcm operator.truediv")}(${anyInteger}, ${anyInteger})`,
  counting: py`math.${oneOf("comb perm")}(${fc.oneof(integer, between(0, 300))}, ${between(-1, 70)})`,
  rounding: py`round(${integer}, ${between(-45, 2)})`,
  digits: py`(x := ${hugeInteger}, int(str(x)) == x)`,
  parsing: py`int(${numeral("0x 0b 0O f z 99999999999999999999")}, ${oneOf("0 0 2 8 10 10 16 36 1 37")})`,
  bytes: fc.oneof(
    py`${integer}.to_bytes(${between(0, 17)}, ${order}, signed=${truth})`,
    py`int.from_bytes(${bytes}, ${order}, signed=${truth})`,
  ),
  sums: py`${oneOf("sum math.prod min max")}(${listOf(integer, 9)})`,
  ranges: py`(r := range(${integer}, ${integer}, ${integer}), r[${integer}::${integer}], ${integer} in r, [*r[:3]], len(r))`,
};

// Powers and the other transcendental functions may differ from the C library's in the last digit.
export const FLOATS: Properties = {
  operators: py`${float} ${oneOf("+ - * / // % < <= == !=")} ${number}`,
  "beside integers": py`(x := ${integer}, [(x + 1 < y, x == y, y >= x) for y in (float(x), math.nextafter(x, 0))])`,
  unary: py`${oneOf(`repr int round abs float.hex float.as_integer_ratio float.is_integer math.floor math.ceil math.frexp
    math.modf math.sqrt math.ulp`)}(${float})`,
  hashes: py`(x := ${float}, x == x and hash(x))`,
  binary: py`${oneOf("divmod math.fmod math.remainder math.copysign math.nextafter math.hypot")}(${float}, ${number})`,
  powers: py`format(${float} ** ${fc.oneof(small, float)}, ".9g")`,
  functions: py`format(round(math.${oneOf("exp expm1 log log2 log10 log1p sin cos tan atan asinh tanh gamma erf")}(${number}), 300), ".9g")`,
  fused: py`math.fma(${float}, ${float}, ${float})`,
  rounding: py`${oneOf("round math.ldexp")}(${float}, ${fc.oneof(small, between(-330, 330))})`,
  sums: py`${oneOf("sum math.fsum math.prod")}(${listOf(number, 9)})`,
  parsing: py`${oneOf("float float complex float.fromhex")}(${numeral(". . e E- e308 e-324 inf nan j 0x p f ( )")})`,
  "long numerals": py`float("${between(0, 99)}.${joined(oneOf("0 9 5 000000 999999 4 1"), 40)}e${between(-345, 310)}")`,
  complex: py`complex(${float}, ${float}) ${oneOf("+ - * / ==")} ${fc.oneof(number, py`complex(${float}, ${float})`)}`,
};
