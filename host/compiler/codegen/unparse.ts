// Turns an expression back into text, for `from __future__ import annotations`. The text is CPython's to the letter.

import type * as ast from "../ast.ts";
import { codePoints, type ConstantValue, isStr } from "../constant.ts";
import { tick } from "../meter.ts";
import { COMPARISON_SYMBOLS } from "./conditions.ts";
import { OPERATOR_SYMBOLS, UNARY_SYMBOLS } from "./expressions.ts";

const enum Level {
  Tuple,
  Test,
  Or,
  And,
  Not,
  Comparison,
  BitOr,
  BitXor,
  BitAnd,
  Shift,
  Sum,
  Product,
  Sign,
  Power,
  Await,
  Atom,
}

const OPERATOR_LEVELS: Record<ast.Operator, Level> = {
  Add: Level.Sum,
  Sub: Level.Sum,
  Mult: Level.Product,
  MatMult: Level.Product,
  Div: Level.Product,
  Mod: Level.Product,
  FloorDiv: Level.Product,
  Pow: Level.Power,
  LShift: Level.Shift,
  RShift: Level.Shift,
  BitOr: Level.BitOr,
  BitXor: Level.BitXor,
  BitAnd: Level.BitAnd,
};
const ESCAPES: Record<string, string> = { "\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r" };

/** Adds parentheses if the expression binds less tightly than `level`. */
export function unparse(node: ast.Expression, level: Level = Level.Test): string {
  tick();
  const group = (own: Level, text: string): string => (level > own ? `(${text})` : text);
  switch (node.kind) {
    case "Name":
      return node.id;
    case "Constant":
      return (node.string_kind ?? "") + representConstant(node.value, "1e309");
    case "Attribute": {
      const isInteger = node.value.kind === "Constant" && typeof node.value.value === "bigint";
      return `${unparse(node.value, Level.Atom)}${isInteger ? " ." : "."}${node.attr}`;
    }
    case "Subscript":
      return `${unparse(node.value, Level.Atom)}[${unparse(node.slice, Level.Tuple)}]`;
    case "Slice":
      return [node.lower, node.upper, ...(node.step ? [node.step] : [])]
        .map((part) => (part ? unparse(part) : ""))
        .join(":");
    case "Starred":
      return `*${unparse(node.value, Level.BitOr)}`;
    case "BinOp": {
      const own = OPERATOR_LEVELS[node.op];
      const [left, right] = node.op === "Pow" ? [own + 1, own] : [own, own + 1];
      return group(own, `${unparse(node.left, left)} ${OPERATOR_SYMBOLS[node.op]} ${unparse(node.right, right)}`);
    }
    case "UnaryOp":
      if (node.op === "Not") return group(Level.Not, `not ${unparse(node.operand, Level.Not)}`);
      return group(Level.Sign, UNARY_SYMBOLS[node.op] + unparse(node.operand, Level.Sign));
    case "BoolOp": {
      const own = node.op === "And" ? Level.And : Level.Or;
      return group(own, node.values.map((value) => unparse(value, own + 1)).join(` ${node.op.toLowerCase()} `));
    }
    case "Compare": {
      const symbols = { ...COMPARISON_SYMBOLS, Is: "is", IsNot: "is not", In: "in", NotIn: "not in" };
      const links = node.ops.map(
        (operator, index) => ` ${symbols[operator]} ${unparse(node.comparators[index], Level.BitOr)}`,
      );
      return group(Level.Comparison, unparse(node.left, Level.BitOr) + links.join(""));
    }
    case "IfExp":
      return group(
        Level.Test,
        `${unparse(node.body, Level.Or)} if ${unparse(node.test, Level.Or)} else ${unparse(node.orelse)}`,
      );
    case "Lambda": {
      const space = node.args.posonlyargs.length + node.args.args.length > 0 ? " " : "";
      return group(Level.Test, `lambda${space}${parameters(node.args)}: ${unparse(node.body)}`);
    }
    case "NamedExpr":
      return group(Level.Tuple, `${unparse(node.target, Level.Atom)} := ${unparse(node.value, Level.Atom)}`);
    case "Await":
      return group(Level.Await, `await ${unparse(node.value, Level.Atom)}`);
    case "Yield":
      return node.value === null ? "(yield)" : `(yield ${unparse(node.value)})`;
    case "YieldFrom":
      return `(yield from ${unparse(node.value)})`;
    case "Tuple":
      return node.elts.length === 0 ? "()" : group(Level.Tuple, list(node.elts) + (node.elts.length === 1 ? "," : ""));
    case "List":
      return `[${list(node.elts)}]`;
    case "Set":
      return `{${node.elts.length === 0 ? "*()" : list(node.elts)}}`;
    case "Dict": {
      const entry = (key: ast.Expression | null, index: number): string =>
        key === null
          ? `**${unparse(node.values[index], Level.BitOr)}`
          : `${unparse(key)}: ${unparse(node.values[index])}`;
      return `{${node.keys.map(entry).join(", ")}}`;
    }
    case "ListComp":
      return `[${unparse(node.elt)}${clauses(node.generators)}]`;
    case "SetComp":
      return `{${unparse(node.elt)}${clauses(node.generators)}}`;
    case "GeneratorExp":
      return `(${unparse(node.elt)}${clauses(node.generators)})`;
    case "DictComp":
      return `{${unparse(node.key)}: ${unparse(node.value)}${clauses(node.generators)}}`;
    case "Call": {
      const callee = unparse(node.func, Level.Atom);
      const items = node.args.map((argument) => unparse(argument));
      for (const { arg, value } of node.keywords) items.push(`${arg === null ? "**" : `${arg}=`}${unparse(value)}`);
      return items.length === 1 && node.args.at(0)?.kind === "GeneratorExp"
        ? callee + items[0]
        : `${callee}(${items.join(", ")})`;
    }
    case "JoinedStr":
    case "TemplateStr":
      return (node.kind === "JoinedStr" ? "f" : "t") + representConstant(node.values.map(stringPiece).join(""));
    case "FormattedValue":
    case "Interpolation":
      return stringPiece(node);
  }
}

function list(nodes: readonly ast.Expression[]): string {
  return nodes.map((node) => unparse(node)).join(", ");
}

function clauses(generators: readonly ast.Comprehension[]): string {
  const clause = ({ target, iter, ifs, is_async }: ast.Comprehension): string =>
    `${is_async ? " async" : ""} for ${unparse(target, Level.Tuple)} in ${unparse(iter, Level.Or)}` +
    ifs.map((test) => ` if ${unparse(test, Level.Or)}`).join("");
  return generators.map(clause).join("");
}

function parameters(args: ast.Arguments): string {
  const withDefault = ({ arg }: ast.Arg, value?: ast.Expression | null): string =>
    value ? `${arg}=${unparse(value)}` : arg;
  const positional = [...args.posonlyargs, ...args.args];
  const required = positional.length - args.defaults.length;
  const items = positional.map((parameter, index) => withDefault(parameter, args.defaults[index - required]));
  if (args.posonlyargs.length > 0) items.splice(args.posonlyargs.length, 0, "/");
  if (args.vararg !== null || args.kwonlyargs.length > 0) items.push(`*${args.vararg?.arg ?? ""}`);
  args.kwonlyargs.forEach((parameter, index) => items.push(withDefault(parameter, args.kw_defaults[index])));
  if (args.kwarg !== null) items.push(`**${args.kwarg.arg}`);
  return items.join(", ");
}

function stringPiece(node: ast.Expression): string {
  if (node.kind === "JoinedStr") return node.values.map(stringPiece).join("");
  if (node.kind === "Constant") return textOf(node.value).replace(/[{}]/g, "$&$&");
  if (node.kind !== "FormattedValue" && node.kind !== "Interpolation") return unparse(node);
  const value = node.kind === "Interpolation" ? textOf(node.str) : unparse(node.value, Level.Or);
  const conversion = node.conversion < 0 ? "" : `!${String.fromCharCode(node.conversion)}`;
  const specification = node.format_spec === null ? "" : `:${stringPiece(node.format_spec)}`;
  return `{${value.startsWith("{") ? " " : ""}${value}${conversion}${specification}}`;
}

function textOf(value: ConstantValue): string {
  if (typeof value === "string") return value;
  return isStr(value)
    ? value.codePoints.map((point) => String.fromCodePoint(point)).join("")
    : representConstant(value);
}

/** Python's `repr`, except that Ellipsis is written as dots and infinity as `infinity`. */
export function representConstant(value: ConstantValue, infinity = "inf"): string {
  tick();
  if (value === null) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value === "bigint") return String(value);
  if (typeof value === "number") return representFloat(value, infinity).replace(/^-?\d+$/, "$&.0");
  if (isStr(value)) return quote(codePoints(value), /[^\p{C}\p{Z}]| /u);
  if (value instanceof Uint8Array) return `b${quote([...value], /[ -~]/)}`;
  if (value.kind === "ellipsis") return "...";
  if (value.kind === "complex") {
    const imaginary = `${representFloat(value.imag, infinity)}j`;
    if (Object.is(value.real, 0)) return imaginary;
    return `(${representFloat(value.real, infinity)}${imaginary.startsWith("-") ? "" : "+"}${imaginary})`;
  }
  const items = value.items.map((item) => representConstant(item, infinity)).join(", ");
  if (value.kind === "frozenset") return items === "" ? "frozenset()" : `frozenset({${items}})`;
  return `(${items}${value.items.length === 1 ? "," : ""})`;
}

function representFloat(value: number, infinity: string): string {
  if (Number.isNaN(value)) return "nan";
  if (value < 0 || Object.is(value, -0)) return `-${representFloat(-value, infinity)}`;
  if (value === Infinity) return infinity;
  if (value === 0 || (value >= 1e-4 && value < 1e16)) return String(value);
  return value.toExponential().replace(/e([+-])(\d)$/, "e$10$2");
}

function quote(points: readonly number[], printable: RegExp): string {
  const characters = points.map((point) => String.fromCodePoint(point));
  const mark = characters.includes("'") && !characters.includes('"') ? '"' : "'";
  const escaped = characters.map((character, index) => {
    if (character === mark) return `\\${mark}`;
    if (character in ESCAPES) return ESCAPES[character];
    if (printable.test(character)) return character;
    const point = points[index];
    const [letter, width] = point < 0x100 ? ["x", 2] : point < 0x10000 ? ["u", 4] : ["U", 8];
    return `\\${letter}${point.toString(16).padStart(width, "0")}`;
  });
  return mark + escaped.join("") + mark;
}
