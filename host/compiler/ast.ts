// The types of the tree that nodes.ts declares.
// Nodes and fields are named as in Python's `ast` module, with `kind` holding the class name.
// An absent field is null. Operators and contexts are their class names. `Constant.kind` is `string_kind` here.
// Chains such as `a + b + ...`, `a.b().c()...` and `elif` nest without limit, so walk them with a loop.

import type { ConstantValue } from "./constant.ts";
import type { ENUMERATIONS, NODES, POSITIONS } from "./nodes.ts";

/** Lines count from 1. Columns count UTF-8 bytes from 0, and the end is exclusive. */
export interface Position {
  lineno: number;
  col_offset: number;
  end_lineno: number;
  end_col_offset: number;
}

type Declarations = typeof NODES;
type Member<Type extends keyof typeof ENUMERATIONS> = (typeof ENUMERATIONS)[Type][number];

/** What each type in a declaration stands for. */
interface Types {
  identifier: string;
  string: string;
  int: number;
  constant: ConstantValue;
  expr_context: Context;
  boolop: BoolOperator;
  operator: Operator;
  unaryop: UnaryOperator;
  cmpop: CompareOperator;
  stmt: Statement;
  expr: Expression;
  comprehension: Comprehension;
  excepthandler: ExceptHandler;
  arguments: Arguments;
  arg: Arg;
  keyword: Keyword;
  alias: Alias;
  withitem: WithItem;
  match_case: MatchCase;
  pattern: Pattern;
  type_ignore: TypeIgnore;
  type_param: TypeParam;
}

/** An absent integer is 0. */
type FieldType<Declared> = Declared extends "int?"
  ? number
  : Declared extends `${infer Item}*`
    ? FieldType<Item>[]
    : Declared extends `${infer Present}?`
      ? FieldType<Present> | null
      : Types[Declared & keyof Types];

type Fields<Declared> = { -readonly [Name in keyof Declared]: FieldType<Declared[Name]> };

/** The union of a type's nodes. */
type NodesOf<Type extends keyof Declarations> = {
  [Kind in keyof Declarations[Type]]: { kind: Kind } & Fields<Declarations[Type][Kind]> &
    (Type extends keyof typeof POSITIONS ? Position : unknown);
}[keyof Declarations[Type]];

export type Context = Member<"expr_context">;
export type BoolOperator = Member<"boolop">;
export type Operator = Member<"operator">;
export type UnaryOperator = Member<"unaryop">;
export type CompareOperator = Member<"cmpop">;

export type Root = NodesOf<"mod">;
export type Statement = NodesOf<"stmt">;
export type Expression = NodesOf<"expr">;
export type Pattern = NodesOf<"pattern">;
export type TypeParam = NodesOf<"type_param">;
export type Comprehension = NodesOf<"comprehension">;
export type ExceptHandler = NodesOf<"excepthandler">;
export type Arguments = NodesOf<"arguments">;
export type Arg = NodesOf<"arg">;
export type Keyword = NodesOf<"keyword">;
export type Alias = NodesOf<"alias">;
export type WithItem = NodesOf<"withitem">;
export type MatchCase = NodesOf<"match_case">;
export type TypeIgnore = NodesOf<"type_ignore">;
export type AnyNode = { [Type in keyof Declarations]: NodesOf<Type> }[keyof Declarations];

type Node<Kind extends AnyNode["kind"]> = Extract<AnyNode, { kind: Kind }>;

export type Module = Node<"Module">;
export type Interactive = Node<"Interactive">;
export type ExpressionRoot = Node<"Expression">;
export type FunctionType = Node<"FunctionType">;
export type FunctionDef = Node<"FunctionDef">;
export type AsyncFunctionDef = Node<"AsyncFunctionDef">;
export type ClassDef = Node<"ClassDef">;
export type Return = Node<"Return">;
export type Delete = Node<"Delete">;
export type Assign = Node<"Assign">;
export type TypeAlias = Node<"TypeAlias">;
export type AugAssign = Node<"AugAssign">;
export type AnnAssign = Node<"AnnAssign">;
export type For = Node<"For">;
export type AsyncFor = Node<"AsyncFor">;
export type While = Node<"While">;
export type If = Node<"If">;
export type With = Node<"With">;
export type AsyncWith = Node<"AsyncWith">;
export type Match = Node<"Match">;
export type Try = Node<"Try">;
export type TryStar = Node<"TryStar">;
export type Assert = Node<"Assert">;
export type Import = Node<"Import">;
export type ImportFrom = Node<"ImportFrom">;
export type Global = Node<"Global">;
export type Nonlocal = Node<"Nonlocal">;
export type Expr = Node<"Expr">;
export type Break = Node<"Break">;
export type Continue = Node<"Continue">;
export type BoolOp = Node<"BoolOp">;
export type NamedExpr = Node<"NamedExpr">;
export type BinOp = Node<"BinOp">;
export type UnaryOp = Node<"UnaryOp">;
export type Lambda = Node<"Lambda">;
export type IfExp = Node<"IfExp">;
export type ListComp = Node<"ListComp">;
export type SetComp = Node<"SetComp">;
export type DictComp = Node<"DictComp">;
export type GeneratorExp = Node<"GeneratorExp">;
export type Await = Node<"Await">;
export type Compare = Node<"Compare">;
export type Call = Node<"Call">;
export type FormattedValue = Node<"FormattedValue">;
export type Interpolation = Node<"Interpolation">;
export type JoinedStr = Node<"JoinedStr">;
export type TemplateStr = Node<"TemplateStr">;
export type Constant = Node<"Constant">;
export type Attribute = Node<"Attribute">;
export type Subscript = Node<"Subscript">;
export type Starred = Node<"Starred">;
export type Name = Node<"Name">;
export type List = Node<"List">;
export type Tuple = Node<"Tuple">;
export type MatchSequence = Node<"MatchSequence">;
export type MatchMapping = Node<"MatchMapping">;
export type MatchClass = Node<"MatchClass">;
export type MatchOr = Node<"MatchOr">;
