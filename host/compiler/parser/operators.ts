import type * as ast from "../ast.ts";
import type { TokenType } from "../tokenizer/token.ts";

// Precedences, loosest first.
export const OR = 1;
export const AND = 2;
export const NOT = 3;
export const COMPARISON = 4;
export const BIT_OR = 5;
export const SUM = 9;
export const PRODUCT = 10;

export const COMPARISONS = new Map<TokenType, ast.CompareOperator>([
  ["==", "Eq"],
  ["!=", "NotEq"],
  ["<>", "NotEq"],
  ["<", "Lt"],
  ["<=", "LtE"],
  [">", "Gt"],
  [">=", "GtE"],
  ["in", "In"],
  ["not", "NotIn"],
  ["is", "Is"],
]);

export const UNARY_OPERATORS = new Map<TokenType, ast.UnaryOperator>([
  ["not", "Not"],
  ["-", "USub"],
  ["+", "UAdd"],
  ["~", "Invert"],
]);

/** Each binary operator with its precedence. `**` binds tighter than a sign, so `factor` deals with it. */
const BINARY_OPERATORS: readonly [TokenType, ast.Operator, number][] = [
  ["|", "BitOr", BIT_OR],
  ["^", "BitXor", BIT_OR + 1],
  ["&", "BitAnd", BIT_OR + 2],
  ["<<", "LShift", BIT_OR + 3],
  [">>", "RShift", BIT_OR + 3],
  ["+", "Add", SUM],
  ["-", "Sub", SUM],
  ["*", "Mult", PRODUCT],
  ["/", "Div", PRODUCT],
  ["//", "FloorDiv", PRODUCT],
  ["%", "Mod", PRODUCT],
  ["@", "MatMult", PRODUCT],
  ["**", "Pow", PRODUCT + 1],
];

export const INFIX = new Map<TokenType, { precedence: number; op: ast.Operator | null }>([
  ["or", { precedence: OR, op: null }],
  ["and", { precedence: AND, op: null }],
]);
for (const type of COMPARISONS.keys()) INFIX.set(type, { precedence: COMPARISON, op: null });
for (const [type, op, precedence] of BINARY_OPERATORS) INFIX.set(type, { precedence, op });

export const AUGMENTED_OPERATORS = new Map(BINARY_OPERATORS.map(([type, op]) => [`${type}=`, op]));
