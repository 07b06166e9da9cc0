// The nodes of the syntax tree, declared once. The types in ast.ts and the classes of `_ast` both come from here.
// A field's type ends in `?` if it may be absent, and in `*` if it is a list.

const FUNCTION = {
  name: "identifier",
  args: "arguments",
  body: "stmt*",
  decorator_list: "expr*",
  returns: "expr?",
  type_comment: "string?",
  type_params: "type_param*",
} as const;
const FOR = { target: "expr", iter: "expr", body: "stmt*", orelse: "stmt*", type_comment: "string?" } as const;
const WITH = { items: "withitem*", body: "stmt*", type_comment: "string?" } as const;
const TRY = { body: "stmt*", handlers: "excepthandler*", orelse: "stmt*", finalbody: "stmt*" } as const;

/** Types whose nodes have no fields. The tree holds such a node as its name. */
// prettier-ignore
export const ENUMERATIONS = {
  expr_context: ["Load", "Store", "Del"],
  boolop: ["And", "Or"],
  operator: [
    "Add", "Sub", "Mult", "MatMult", "Div", "Mod", "Pow", "LShift", "RShift", "BitOr", "BitXor", "BitAnd", "FloorDiv",
  ],
  unaryop: ["Invert", "Not", "UAdd", "USub"],
  cmpop: ["Eq", "NotEq", "Lt", "LtE", "Gt", "GtE", "Is", "IsNot", "In", "NotIn"],
} as const;

/** The kinds of node that each type has, with their fields. */
export const NODES = {
  mod: {
    Module: { body: "stmt*", type_ignores: "type_ignore*" },
    Interactive: { body: "stmt*" },
    Expression: { body: "expr" },
    FunctionType: { argtypes: "expr*", returns: "expr" },
  },
  stmt: {
    FunctionDef: FUNCTION,
    AsyncFunctionDef: FUNCTION,
    ClassDef: {
      name: "identifier",
      bases: "expr*",
      keywords: "keyword*",
      body: "stmt*",
      decorator_list: "expr*",
      type_params: "type_param*",
    },
    Return: { value: "expr?" },
    Delete: { targets: "expr*" },
    Assign: { targets: "expr*", value: "expr", type_comment: "string?" },
    TypeAlias: { name: "expr", type_params: "type_param*", value: "expr" },
    AugAssign: { target: "expr", op: "operator", value: "expr" },
    AnnAssign: { target: "expr", annotation: "expr", value: "expr?", simple: "int" },
    For: FOR,
    AsyncFor: FOR,
    While: { test: "expr", body: "stmt*", orelse: "stmt*" },
    If: { test: "expr", body: "stmt*", orelse: "stmt*" },
    With: WITH,
    AsyncWith: WITH,
    Match: { subject: "expr", cases: "match_case*" },
    Raise: { exc: "expr?", cause: "expr?" },
    Try: TRY,
    TryStar: TRY,
    Assert: { test: "expr", msg: "expr?" },
    Import: { names: "alias*" },
    ImportFrom: { module: "identifier?", names: "alias*", level: "int?" },
    Global: { names: "identifier*" },
    Nonlocal: { names: "identifier*" },
    Expr: { value: "expr" },
    Pass: {},
    Break: {},
    Continue: {},
  },
  expr: {
    BoolOp: { op: "boolop", values: "expr*" },
    NamedExpr: { target: "expr", value: "expr" },
    BinOp: { left: "expr", op: "operator", right: "expr" },
    UnaryOp: { op: "unaryop", operand: "expr" },
    Lambda: { args: "arguments", body: "expr" },
    IfExp: { test: "expr", body: "expr", orelse: "expr" },
    Dict: { keys: "expr?*", values: "expr*" },
    Set: { elts: "expr*" },
    ListComp: { elt: "expr", generators: "comprehension*" },
    SetComp: { elt: "expr", generators: "comprehension*" },
    DictComp: { key: "expr", value: "expr", generators: "comprehension*" },
    GeneratorExp: { elt: "expr", generators: "comprehension*" },
    Await: { value: "expr" },
    Yield: { value: "expr?" },
    YieldFrom: { value: "expr" },
    Compare: { left: "expr", ops: "cmpop*", comparators: "expr*" },
    Call: { func: "expr", args: "expr*", keywords: "keyword*" },
    FormattedValue: { value: "expr", conversion: "int", format_spec: "expr?" },
    Interpolation: { value: "expr", str: "constant", conversion: "int", format_spec: "expr?" },
    JoinedStr: { values: "expr*" },
    TemplateStr: { values: "expr*" },
    Constant: { value: "constant", string_kind: "string?" },
    Attribute: { value: "expr", attr: "identifier", ctx: "expr_context" },
    Subscript: { value: "expr", slice: "expr", ctx: "expr_context" },
    Starred: { value: "expr", ctx: "expr_context" },
    Name: { id: "identifier", ctx: "expr_context" },
    List: { elts: "expr*", ctx: "expr_context" },
    Tuple: { elts: "expr*", ctx: "expr_context" },
    Slice: { lower: "expr?", upper: "expr?", step: "expr?" },
  },
  comprehension: { comprehension: { target: "expr", iter: "expr", ifs: "expr*", is_async: "int" } },
  excepthandler: { ExceptHandler: { type: "expr?", name: "identifier?", body: "stmt*" } },
  arguments: {
    arguments: {
      posonlyargs: "arg*",
      args: "arg*",
      vararg: "arg?",
      kwonlyargs: "arg*",
      kw_defaults: "expr?*",
      kwarg: "arg?",
      defaults: "expr*",
    },
  },
  arg: { arg: { arg: "identifier", annotation: "expr?", type_comment: "string?" } },
  keyword: { keyword: { arg: "identifier?", value: "expr" } },
  alias: { alias: { name: "identifier", asname: "identifier?" } },
  withitem: { withitem: { context_expr: "expr", optional_vars: "expr?" } },
  match_case: { match_case: { pattern: "pattern", guard: "expr?", body: "stmt*" } },
  pattern: {
    MatchValue: { value: "expr" },
    MatchSingleton: { value: "constant" },
    MatchSequence: { patterns: "pattern*" },
    MatchMapping: { keys: "expr*", patterns: "pattern*", rest: "identifier?" },
    MatchClass: { cls: "expr", patterns: "pattern*", kwd_attrs: "identifier*", kwd_patterns: "pattern*" },
    MatchStar: { name: "identifier?" },
    MatchAs: { pattern: "pattern?", name: "identifier?" },
    MatchOr: { patterns: "pattern*" },
  },
  type_ignore: { TypeIgnore: { lineno: "int", tag: "string" } },
  type_param: {
    TypeVar: { name: "identifier", bound: "expr?", default_value: "expr?" },
    ParamSpec: { name: "identifier", default_value: "expr?" },
    TypeVarTuple: { name: "identifier", default_value: "expr?" },
  },
} as const;

const OPEN_ENDED = { lineno: "int", col_offset: "int", end_lineno: "int?", end_col_offset: "int?" } as const;
const CLOSED = { ...OPEN_ENDED, end_lineno: "int", end_col_offset: "int" } as const;

/** The types whose nodes have a position. */
export const POSITIONS = {
  stmt: OPEN_ENDED,
  expr: OPEN_ENDED,
  excepthandler: OPEN_ENDED,
  arg: OPEN_ENDED,
  keyword: OPEN_ENDED,
  alias: OPEN_ENDED,
  pattern: CLOSED,
  type_param: CLOSED,
} as const;

export type Field = [name: string, type: string];

export interface NodeKind {
  name: string;
  type: string;
  fields: Field[];
  position: Field[];
}

/** Every kind of node. Its place in this list is its number in a flattened tree. */
export function nodeKinds(): NodeKind[] {
  const positions: Record<string, Record<string, string> | undefined> = POSITIONS;
  return [
    ...Object.entries(NODES).flatMap(([type, kinds]) =>
      Object.entries<Record<string, string>>(kinds).map(([name, fields]) => ({
        name,
        type,
        fields: Object.entries(fields),
        position: Object.entries(positions[type] ?? {}),
      })),
    ),
    ...Object.entries(ENUMERATIONS).flatMap(([type, names]) =>
      names.map((name) => ({ name, type, fields: [], position: [] })),
    ),
  ];
}
