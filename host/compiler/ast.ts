// The syntax tree. Nodes and fields are named as in Python's `ast` module, with `kind` holding the class name.
// An absent field is null. Operators and contexts are their class names. `Constant.kind` is `string_kind` here.
// Chains such as `a + b + ...`, `a.b().c()...` and `elif` nest without limit, so walk them with a loop.

import type { ConstantValue } from "./constant.ts";

/** Lines count from 1. Columns count UTF-8 bytes from 0, and the end is exclusive. */
export interface Position {
  lineno: number;
  col_offset: number;
  end_lineno: number;
  end_col_offset: number;
}

/** A node of one kind with a position. */
type Located<Kind extends string, Fields = unknown> = { kind: Kind } & Fields & Position;

export type Context = "Load" | "Store" | "Del";
export type BoolOperator = "And" | "Or";
export type Operator =
  | "Add"
  | "Sub"
  | "Mult"
  | "MatMult"
  | "Div"
  | "Mod"
  | "Pow"
  | "LShift"
  | "RShift"
  | "BitOr"
  | "BitXor"
  | "BitAnd"
  | "FloorDiv";
export type UnaryOperator = "Invert" | "Not" | "UAdd" | "USub";
export type CompareOperator = "Eq" | "NotEq" | "Lt" | "LtE" | "Gt" | "GtE" | "Is" | "IsNot" | "In" | "NotIn";

export type Module = { kind: "Module"; body: Statement[]; type_ignores: TypeIgnore[] };
export type Interactive = { kind: "Interactive"; body: Statement[] };
export type ExpressionRoot = { kind: "Expression"; body: Expression };
export type FunctionType = { kind: "FunctionType"; argtypes: Expression[]; returns: Expression };
export type Root = Module | Interactive | ExpressionRoot | FunctionType;

export type FunctionDef = Located<
  "FunctionDef",
  {
    name: string;
    args: Arguments;
    body: Statement[];
    decorator_list: Expression[];
    returns: Expression | null;
    type_comment: string | null;
    type_params: TypeParam[];
  }
>;
export type AsyncFunctionDef = Located<
  "AsyncFunctionDef",
  {
    name: string;
    args: Arguments;
    body: Statement[];
    decorator_list: Expression[];
    returns: Expression | null;
    type_comment: string | null;
    type_params: TypeParam[];
  }
>;
export type ClassDef = Located<
  "ClassDef",
  {
    name: string;
    bases: Expression[];
    keywords: Keyword[];
    body: Statement[];
    decorator_list: Expression[];
    type_params: TypeParam[];
  }
>;
export type Return = Located<"Return", { value: Expression | null }>;
export type Delete = Located<"Delete", { targets: Expression[] }>;
export type Assign = Located<"Assign", { targets: Expression[]; value: Expression; type_comment: string | null }>;
export type TypeAlias = Located<"TypeAlias", { name: Expression; type_params: TypeParam[]; value: Expression }>;
export type AugAssign = Located<"AugAssign", { target: Expression; op: Operator; value: Expression }>;
export type AnnAssign = Located<
  "AnnAssign",
  { target: Expression; annotation: Expression; value: Expression | null; simple: number }
>;
export type For = Located<
  "For",
  { target: Expression; iter: Expression; body: Statement[]; orelse: Statement[]; type_comment: string | null }
>;
export type AsyncFor = Located<
  "AsyncFor",
  { target: Expression; iter: Expression; body: Statement[]; orelse: Statement[]; type_comment: string | null }
>;
export type While = Located<"While", { test: Expression; body: Statement[]; orelse: Statement[] }>;
export type If = Located<"If", { test: Expression; body: Statement[]; orelse: Statement[] }>;
export type With = Located<"With", { items: WithItem[]; body: Statement[]; type_comment: string | null }>;
export type AsyncWith = Located<"AsyncWith", { items: WithItem[]; body: Statement[]; type_comment: string | null }>;
export type Match = Located<"Match", { subject: Expression; cases: MatchCase[] }>;
export type Raise = Located<"Raise", { exc: Expression | null; cause: Expression | null }>;
export type Try = Located<
  "Try",
  { body: Statement[]; handlers: ExceptHandler[]; orelse: Statement[]; finalbody: Statement[] }
>;
export type TryStar = Located<
  "TryStar",
  { body: Statement[]; handlers: ExceptHandler[]; orelse: Statement[]; finalbody: Statement[] }
>;
export type Assert = Located<"Assert", { test: Expression; msg: Expression | null }>;
export type Import = Located<"Import", { names: Alias[] }>;
export type ImportFrom = Located<"ImportFrom", { module: string | null; names: Alias[]; level: number }>;
export type Global = Located<"Global", { names: string[] }>;
export type Nonlocal = Located<"Nonlocal", { names: string[] }>;
export type Expr = Located<"Expr", { value: Expression }>;
export type Pass = Located<"Pass">;
export type Break = Located<"Break">;
export type Continue = Located<"Continue">;
export type Statement =
  | FunctionDef
  | AsyncFunctionDef
  | ClassDef
  | Return
  | Delete
  | Assign
  | TypeAlias
  | AugAssign
  | AnnAssign
  | For
  | AsyncFor
  | While
  | If
  | With
  | AsyncWith
  | Match
  | Raise
  | Try
  | TryStar
  | Assert
  | Import
  | ImportFrom
  | Global
  | Nonlocal
  | Expr
  | Pass
  | Break
  | Continue;

export type BoolOp = Located<"BoolOp", { op: BoolOperator; values: Expression[] }>;
export type NamedExpr = Located<"NamedExpr", { target: Expression; value: Expression }>;
export type BinOp = Located<"BinOp", { left: Expression; op: Operator; right: Expression }>;
export type UnaryOp = Located<"UnaryOp", { op: UnaryOperator; operand: Expression }>;
export type Lambda = Located<"Lambda", { args: Arguments; body: Expression }>;
export type IfExp = Located<"IfExp", { test: Expression; body: Expression; orelse: Expression }>;
export type Dict = Located<"Dict", { keys: (Expression | null)[]; values: Expression[] }>;
export type SetDisplay = Located<"Set", { elts: Expression[] }>;
export type ListComp = Located<"ListComp", { elt: Expression; generators: Comprehension[] }>;
export type SetComp = Located<"SetComp", { elt: Expression; generators: Comprehension[] }>;
export type DictComp = Located<"DictComp", { key: Expression; value: Expression; generators: Comprehension[] }>;
export type GeneratorExp = Located<"GeneratorExp", { elt: Expression; generators: Comprehension[] }>;
export type Await = Located<"Await", { value: Expression }>;
export type Yield = Located<"Yield", { value: Expression | null }>;
export type YieldFrom = Located<"YieldFrom", { value: Expression }>;
export type Compare = Located<"Compare", { left: Expression; ops: CompareOperator[]; comparators: Expression[] }>;
export type Call = Located<"Call", { func: Expression; args: Expression[]; keywords: Keyword[] }>;
export type FormattedValue = Located<
  "FormattedValue",
  { value: Expression; conversion: number; format_spec: Expression | null }
>;
export type Interpolation = Located<
  "Interpolation",
  { value: Expression; str: ConstantValue; conversion: number; format_spec: Expression | null }
>;
export type JoinedStr = Located<"JoinedStr", { values: Expression[] }>;
export type TemplateStr = Located<"TemplateStr", { values: Expression[] }>;
export type Constant = Located<"Constant", { value: ConstantValue; string_kind: string | null }>;
export type Attribute = Located<"Attribute", { value: Expression; attr: string; ctx: Context }>;
export type Subscript = Located<"Subscript", { value: Expression; slice: Expression; ctx: Context }>;
export type Starred = Located<"Starred", { value: Expression; ctx: Context }>;
export type Name = Located<"Name", { id: string; ctx: Context }>;
export type List = Located<"List", { elts: Expression[]; ctx: Context }>;
export type Tuple = Located<"Tuple", { elts: Expression[]; ctx: Context }>;
export type Slice = Located<"Slice", { lower: Expression | null; upper: Expression | null; step: Expression | null }>;
export type Expression =
  | BoolOp
  | NamedExpr
  | BinOp
  | UnaryOp
  | Lambda
  | IfExp
  | Dict
  | SetDisplay
  | ListComp
  | SetComp
  | DictComp
  | GeneratorExp
  | Await
  | Yield
  | YieldFrom
  | Compare
  | Call
  | FormattedValue
  | Interpolation
  | JoinedStr
  | TemplateStr
  | Constant
  | Attribute
  | Subscript
  | Starred
  | Name
  | List
  | Tuple
  | Slice;

export type MatchValue = Located<"MatchValue", { value: Expression }>;
export type MatchSingleton = Located<"MatchSingleton", { value: ConstantValue }>;
export type MatchSequence = Located<"MatchSequence", { patterns: Pattern[] }>;
export type MatchMapping = Located<"MatchMapping", { keys: Expression[]; patterns: Pattern[]; rest: string | null }>;
export type MatchClass = Located<
  "MatchClass",
  { cls: Expression; patterns: Pattern[]; kwd_attrs: string[]; kwd_patterns: Pattern[] }
>;
export type MatchStar = Located<"MatchStar", { name: string | null }>;
export type MatchAs = Located<"MatchAs", { pattern: Pattern | null; name: string | null }>;
export type MatchOr = Located<"MatchOr", { patterns: Pattern[] }>;
export type Pattern =
  MatchValue | MatchSingleton | MatchSequence | MatchMapping | MatchClass | MatchStar | MatchAs | MatchOr;

export type TypeVar = Located<"TypeVar", { name: string; bound: Expression | null; default_value: Expression | null }>;
export type ParamSpec = Located<"ParamSpec", { name: string; default_value: Expression | null }>;
export type TypeVarTuple = Located<"TypeVarTuple", { name: string; default_value: Expression | null }>;
export type TypeParam = TypeVar | ParamSpec | TypeVarTuple;

export type ExceptHandler = Located<
  "ExceptHandler",
  { type: Expression | null; name: string | null; body: Statement[] }
>;
export type Comprehension = {
  kind: "comprehension";
  target: Expression;
  iter: Expression;
  ifs: Expression[];
  is_async: number;
};
export type Arguments = {
  kind: "arguments";
  posonlyargs: Arg[];
  args: Arg[];
  vararg: Arg | null;
  kwonlyargs: Arg[];
  kw_defaults: (Expression | null)[];
  kwarg: Arg | null;
  defaults: Expression[];
};
export type Arg = Located<"arg", { arg: string; annotation: Expression | null; type_comment: string | null }>;
export type Keyword = Located<"keyword", { arg: string | null; value: Expression }>;
export type Alias = Located<"alias", { name: string; asname: string | null }>;
export type WithItem = { kind: "withitem"; context_expr: Expression; optional_vars: Expression | null };
export type MatchCase = { kind: "match_case"; pattern: Pattern; guard: Expression | null; body: Statement[] };

export type TypeIgnore = { kind: "TypeIgnore"; lineno: number; tag: string };
