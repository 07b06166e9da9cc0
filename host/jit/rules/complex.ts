// Complex numbers, which stay in registers until they escape. The rules are those of assembly/types/complex/.
import { LAYOUT } from "../../generated/layout.ts";
import type { Builder } from "../builder.ts";
import type { Node } from "../graph.ts";
import { Float, Long } from "../operations.ts";
import { Place } from "../state.ts";
import { blueprint, longField, makeVirtual, raw } from "../virtuals.ts";
import { asNumber } from "./arithmetic.ts";

const { types: TYPES, complex: COMPLEX } = LAYOUT;
const FIELDS = [COMPLEX.real, COMPLEX.imag].map((offset) => ({ offset, form: LAYOUT.form.long }));

/** A real number has no second part, which is not the same as a zero there. */
type Parts = [real: Node, imaginary?: Node];

export function makeComplex(builder: Builder, ...parts: [Node, Node]): Node {
  const contents = parts.map((part) => raw(builder, builder.pure(Float.bits, part)));
  return makeVirtual(builder, blueprint(TYPES.complex, COMPLEX.imag + 8, FIELDS, false), contents);
}

export function partsOfComplex(builder: Builder, value: Node): [Node, Node] {
  builder.asType(value, TYPES.complex);
  const part = (offset: number): Node => {
    const bits = longField(builder, value, offset, Place.Immutable);
    return bits.operation === Float.bits ? bits.a! : builder.pure(Long.asFloat, bits);
  };
  return [part(COMPLEX.real), part(COMPLEX.imag)];
}

/** One operand is complex, and the other may be real. It gives undefined, with no effect, for a complex divisor. */
export function calculateComplex(
  builder: Builder,
  operator: string,
  values: Node[],
  types: number[],
): Node | undefined {
  if (operator === "/" && types[1] === TYPES.complex) return undefined;
  const [[a, b], [c, d]] = values.map((value, index): Parts =>
    types[index] === TYPES.complex ? partsOfComplex(builder, value) : [asNumber(builder, value, types[index])],
  );
  const times = (x: Node, y: Node): Node => builder.pure(Float.multiply, x, y);
  if (operator === "/") {
    builder.guard(builder.pure(Float.notEqual, c, 0));
    return makeComplex(builder, builder.pure(Float.divide, a, c), builder.pure(Float.divide, b!, c));
  }
  if (operator !== "*") {
    const [x, y] = [c, d].map((part) => (part && operator === "-" ? builder.pure(Float.negate, part) : part));
    return makeComplex(builder, builder.pure(Float.add, a, x), b && y ? builder.pure(Float.add, b, y) : (b ?? y!));
  }
  if (!b || !d) return makeComplex(builder, times(a, c), b ? times(b, c) : times(a, d!));
  const real = builder.pure(Float.subtract, times(a, c), times(b, d));
  // A product that is not a number may turn out to be infinite.
  builder.guard(builder.pure(Float.equal, real, real));
  return makeComplex(builder, real, builder.pure(Float.add, times(a, d), times(b, c)));
}
