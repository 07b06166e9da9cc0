// The instruction set, declared once. The assembler, the verifier, `dis` and the core's decoders all derive from it.
//
// A frame's registers are its locals (parameters first, then other variables, cells and free variables), followed by
// temporaries. Every register always holds an owned value or nothing, so unwinding and the collector need no
// liveness tables. An instruction reads all its sources, releases the consumed ones, and then writes its destination,
// releasing what was there. If it raises, its destination is untouched.

/**
 * - `destination`: a register that is written. It may be a local, and may also be one of the sources.
 * - `result`: a destination, or nothing if the value is to be dropped.
 * - `source`: a constant, a borrowed register, or a temporary that this use consumes. It must be bound.
 * - `optional`: a source, or nothing.
 * - `register`: a register that the instruction works on in place.
 * - `pair`: two neighbouring temporaries that are written: a callable, and its `self` or nothing.
 * - `name`: a constant that is a string. `code`: one that is a code object.
 * - `keywords`: a constant that is a tuple of strings, or nothing.
 * - `integer`: an unsigned number. `target`: an instruction.
 * - `sources`, `destinations`: a counted list, which is always the last operand.
 */
export type OperandKind =
  | "destination"
  | "result"
  | "source"
  | "optional"
  | "register"
  | "pair"
  | "name"
  | "code"
  | "keywords"
  | "integer"
  | "target"
  | "sources"
  | "destinations";

export interface InstructionDeclaration {
  readonly operands: Readonly<Record<string, OperandKind>>;
  /** Control never passes to the next instruction. */
  readonly ends?: true;
  /**
   * Words of inline cache. They exist only in the core's executable form. One that is named after an operand, such as
   * `leftType`, gets that operand's type whenever the instruction specialises.
   */
  readonly cache?: readonly string[];
  /** The forms that the instruction rewrites itself to. They share its operands and cache. */
  readonly specializations?: readonly string[];
}

/** `Binary`'s operator. Adding `BINARY_OPERATORS.length` gives the in-place form. */
export const BINARY_OPERATORS = ["+", "-", "*", "/", "//", "%", "**", "<<", ">>", "&", "|", "^", "@"] as const;
export const UNARY_OPERATORS = ["-", "+", "~"] as const;
export const COMPARISONS = ["<", "<=", "==", "!=", ">", ">="] as const;
export const CONVERSIONS = ["", "s", "r", "a"] as const;
export const SPECIAL_METHODS = ["__enter__", "__exit__", "__aenter__", "__aexit__"] as const;
/** What asked for an awaitable, which decides the wording of the error. */
export const AWAIT_REASONS = ["await", "__aenter__", "__aexit__"] as const;

const attributeCache = ["version", "guardOffset", "guard", "payload", "detail"] as const;
const namespaceCache = ["version", "builtinsVersion", "valueAddress"] as const;
const methodCache = ["version", "method"] as const;
const operandTypes = ["leftType", "rightType"] as const;

export const INSTRUCTIONS = {
  // Registers and cells.

  /** Does nothing. It carries a position for a line that has no other instruction. */
  Nop: { operands: {} },
  Move: { operands: { destination: "destination", value: "source" } },
  /** Releases a temporary that no instruction consumes. */
  Drop: { operands: { temporary: "register" } },
  /** Makes a local unbound, whether or not it was bound. */
  Unbind: { operands: { local: "register" } },
  /** Raises UnboundLocalError unless the local is bound. It comes before any use that could find it unbound. */
  CheckBound: { operands: { local: "register" } },
  /** Replaces a local with a new cell that holds its value, if it has one. Free variables arrive as cells. */
  MakeCell: { operands: { local: "register" } },
  LoadCell: { operands: { destination: "destination", cell: "register" } },
  StoreCell: { operands: { cell: "register", value: "source" } },
  DeleteCell: { operands: { cell: "register" } },

  // Namespaces.

  LoadGlobal: {
    operands: { destination: "destination", name: "name" },
    cache: namespaceCache,
    specializations: ["LoadGlobalCached", "LoadBuiltinCached"],
  },
  StoreGlobal: {
    operands: { name: "name", value: "source" },
    cache: namespaceCache,
    specializations: ["StoreGlobalCached"],
  },
  DeleteGlobal: { operands: { name: "name" } },
  /** Looks in the namespace of a class body or module, then in the globals and builtins. */
  LoadName: {
    operands: { destination: "destination", name: "name" },
    cache: namespaceCache,
    specializations: ["LoadNameGlobal", "LoadNameBuiltin"],
  },
  StoreName: {
    operands: { name: "name", value: "source" },
    cache: namespaceCache,
    specializations: ["StoreNameGlobal"],
  },
  DeleteName: { operands: { name: "name" } },
  /** The mapping that `StoreName` writes to. */
  LoadNamespace: { operands: { destination: "destination" } },
  LoadFromMappingOrGlobal: { operands: { destination: "destination", mapping: "source", name: "name" } },
  LoadFromMappingOrCell: { operands: { destination: "destination", mapping: "source", cell: "register" } },
  LoadBuildClass: { operands: { destination: "destination" } },
  /** An attribute of the module `_intrinsics`, where rare constructs are written in Python. */
  LoadIntrinsic: { operands: { destination: "destination", name: "name" } },
  Import: { operands: { destination: "destination", name: "name", fromList: "source", level: "integer" } },
  ImportFrom: { operands: { destination: "destination", owner: "source", name: "name" } },

  // Attributes and items.

  LoadAttribute: {
    operands: { destination: "destination", owner: "source", name: "name" },
    cache: attributeCache,
    specializations: [
      "LoadAttributeSlot",
      "LoadAttributeModule",
      "LoadAttributeClass",
      "LoadAttributeProperty",
      "LoadAttributePolymorphic",
    ],
  },
  /** The pair becomes the `callee` and `self` of a `Call`, both consumed. No bound method is made. */
  LoadMethod: {
    operands: { destination: "pair", owner: "source", name: "name" },
    cache: attributeCache,
    specializations: ["LoadMethodCached", "LoadMethodModule", "LoadMethodPolymorphic", "LoadMethodNumber"],
  },
  /** `super().name` before a call. `callee` is what the name `super` gave, and `explicit` is 1 if it had arguments. */
  LoadSuperMethod: {
    operands: {
      destination: "pair",
      callee: "source",
      start: "source",
      owner: "source",
      name: "name",
      explicit: "integer",
    },
    cache: ["version", "startAddress", "method"],
    specializations: ["LoadSuperMethodCached"],
  },
  /** Looks up one of `SPECIAL_METHODS` on the type, for `with`. */
  LoadSpecial: { operands: { destination: "pair", owner: "source", method: "integer" }, cache: ["ownerType"] },
  StoreAttribute: {
    operands: { owner: "source", name: "name", value: "source" },
    cache: attributeCache,
    specializations: ["StoreAttributeSlot", "StoreAttributeNew", "StoreAttributePolymorphic"],
  },
  DeleteAttribute: { operands: { owner: "source", name: "name" } },
  LoadItem: {
    operands: { destination: "destination", container: "source", key: "source" },
    cache: [...methodCache, "containerType", "keyType"],
    specializations: ["LoadItemList", "LoadItemTuple", "LoadItemString", "LoadItemDict", "LoadItemPython"],
  },
  StoreItem: {
    operands: { container: "source", key: "source", value: "source" },
    cache: ["containerType", "keyType"],
    specializations: ["StoreItemList", "StoreItemDict"],
  },
  DeleteItem: { operands: { container: "source", key: "source" } },
  /** `container[start:stop]`, with None for a missing bound. */
  LoadSlice: {
    operands: { destination: "destination", container: "source", start: "source", stop: "source" },
    cache: ["containerType"],
  },

  // Operators.

  Binary: {
    operands: { destination: "destination", left: "source", right: "source", operator: "integer" },
    cache: [...methodCache, ...operandTypes],
    specializations: [
      "AddInt",
      "SubtractInt",
      "MultiplyInt",
      "FloorDivideInt",
      "RemainderInt",
      "ShiftLeftInt",
      "ShiftRightInt",
      "AndInt",
      "OrInt",
      "XorInt",
      "AddFloat",
      "SubtractFloat",
      "MultiplyFloat",
      "DivideFloat",
      "AddString",
      "BinaryPython",
    ],
  },
  Unary: { operands: { destination: "destination", value: "source", operator: "integer" }, cache: ["valueType"] },
  Not: { operands: { destination: "destination", value: "source" }, cache: ["valueType"] },
  Compare: {
    operands: { destination: "destination", left: "source", right: "source", operator: "integer" },
    cache: operandTypes,
    specializations: ["CompareScalars"],
  },
  /** `expected` is 1 for `is` and 0 for `is not`; likewise in `Contains`. */
  Is: { operands: { destination: "destination", left: "source", right: "source", expected: "integer" } },
  Contains: {
    operands: { destination: "destination", item: "source", container: "source", expected: "integer" },
    cache: ["containerType", "itemType"],
  },

  // Control. Only `Loop` and `ForNext` may jump backwards, and each spends one step.

  Jump: { operands: { target: "target" }, ends: true, specializations: ["EnterCompiled"] },
  Loop: { operands: { target: "target" }, ends: true },
  /** Each conditional jump is taken when the truth of its test equals `expected`. */
  JumpIf: { operands: { target: "target", value: "source", expected: "integer" }, cache: ["valueType"] },
  JumpIfIs: { operands: { target: "target", left: "source", right: "source", expected: "integer" } },
  JumpIfContains: {
    operands: { target: "target", item: "source", container: "source", expected: "integer" },
    cache: ["containerType", "itemType"],
  },
  JumpIfCompare: {
    operands: { target: "target", left: "source", right: "source", operator: "integer", expected: "integer" },
    cache: ["outcomes", ...operandTypes],
    specializations: [
      "JumpIfLessInt",
      "JumpIfLessEqualInt",
      "JumpIfEqualInt",
      "JumpIfNotEqualInt",
      "JumpIfGreaterInt",
      "JumpIfGreaterEqualInt",
      "JumpIfCompareFloat",
      "JumpIfEqualString",
    ],
  },
  GetIterator: { operands: { destination: "destination", iterable: "source" }, cache: ["iterableType"] },
  /**
   * Stands at the bottom of its loop. With an item, it writes it and jumps to the body. Without, it releases the
   * iterator, leaves the destination untouched and goes on.
   */
  ForNext: {
    operands: { destination: "destination", iterator: "register", target: "target" },
    cache: ["iteratorType", "unit"],
    specializations: [
      "ForNextCompiled",
      "ForNextRange",
      "ForNextList",
      "ForNextTuple",
      "ForNextAscii",
      "ForNextDict",
      "ForNextSet",
      "ForNextGenerator",
      "ForNextNative",
    ],
  },
  /** All temporaries but the value must have been consumed or dropped. */
  Return: { operands: { value: "source" }, ends: true },

  // Calls and functions.

  /** The last of `items` are named by `keywords`. `self` is the second half of a pair, or nothing. */
  Call: {
    operands: { destination: "result", callee: "source", self: "optional", keywords: "keywords", items: "sources" },
    cache: ["known", "entry", "receiver", "calleeType", "selfType", "firstType", "secondType"],
    specializations: [
      "CallKnownMethod",
      "CallKnownFunction",
      "CallPython",
      "CallPythonGeneral",
      "CallClass",
      "CallNative",
      "CallLength",
      "CallTypeOf",
      "CallIsInstance",
      "CallListAppend",
    ],
  },
  /** `callee(*positional, **named)`: any iterable, and a dict that `DictMerge` built. */
  CallStar: { operands: { destination: "destination", callee: "source", positional: "source", named: "optional" } },
  /**
   * `defaults` is a tuple, `keywordDefaults` a dict, `annotate` a function or the code of one that needs no closure,
   * and `items` are the cells for the code's free variables.
   */
  MakeFunction: {
    operands: {
      destination: "destination",
      code: "code",
      defaults: "optional",
      keywordDefaults: "optional",
      annotate: "optional",
      items: "sources",
    },
  },

  // Building and taking apart.

  BuildTuple: { operands: { destination: "destination", items: "sources" } },
  BuildList: { operands: { destination: "destination", items: "sources" } },
  BuildSet: { operands: { destination: "destination", items: "sources" } },
  /** Keys and values alternate. */
  BuildDict: { operands: { destination: "destination", items: "sources" } },
  BuildString: { operands: { destination: "destination", items: "sources" } },
  BuildSlice: { operands: { destination: "destination", start: "source", stop: "source", step: "source" } },
  /** One replacement field of an f-string. `conversion` indexes `CONVERSIONS`. */
  Format: {
    operands: { destination: "destination", value: "source", specification: "optional", conversion: "integer" },
    cache: ["valueType"],
  },
  ListAppend: { operands: { list: "source", item: "source" } },
  ListExtend: { operands: { list: "source", iterable: "source" } },
  ListToTuple: { operands: { destination: "destination", list: "source" } },
  SetAdd: { operands: { set: "source", item: "source" }, cache: ["itemType"] },
  SetUpdate: { operands: { set: "source", iterable: "source" } },
  DictAdd: { operands: { dict: "source", key: "source", value: "source" }, cache: ["keyType"] },
  DictUpdate: { operands: { dict: "source", mapping: "source" } },
  /** Like `DictUpdate`, for the keywords of a call to `callee`: a repeated key is an error. */
  DictMerge: { operands: { dict: "source", mapping: "source", callee: "source" } },
  /** Writes the destinations from left to right, and only once every item is in hand. */
  Unpack: { operands: { iterable: "source", items: "destinations" }, cache: ["iterableType"] },
  /** The destination at index `before` gets a list of the items that are left over. */
  UnpackStar: { operands: { iterable: "source", before: "integer", items: "destinations" } },

  // Exceptions. A handler starts with the exception in the register that its table entry names.

  /** With no exception, raises the one being handled. */
  Raise: { operands: { exception: "optional", cause: "optional" }, ends: true },
  /** Goes on unwinding, with no new traceback entry or context. */
  Reraise: { operands: { exception: "source" }, ends: true },
  /** Makes `exception` (or None) the one being handled. The destination gets the one before, for `LeaveHandler`. */
  EnterHandler: { operands: { destination: "destination", exception: "source" } },
  LeaveHandler: { operands: { saved: "source" } },
  JumpUnlessMatches: { operands: { target: "target", exception: "source", classes: "source" } },
  /** Calls `__exit__`, a pair from `LoadSpecial`, with the exception's type, itself and its traceback. */
  CallExit: { operands: { destination: "destination", callee: "source", self: "optional", exception: "source" } },

  // Generators and coroutines.

  /** Returns a generator, coroutine or async generator that owns the frame and starts at the next instruction. */
  MakeGenerator: { operands: {}, cache: ["resumeAt"] },
  /** The destination gets what is sent in. In an async generator this is `yield`, never `await`. */
  Yield: { operands: { destination: "result", value: "source" }, cache: ["resumeAt", "valueType"] },
  /**
   * The whole of `yield from` or `await`. `value` is a temporary that holds None beforehand and the result afterwards.
   * The iterator, also a temporary, is released at the end.
   */
  YieldFrom: { operands: { value: "register", iterator: "register" }, cache: ["resumeAt"] },
  GetYieldFromIterator: { operands: { destination: "destination", iterable: "source" } },
  /** `reason` indexes `AWAIT_REASONS`. */
  GetAwaitable: { operands: { destination: "destination", value: "source", reason: "integer" }, cache: ["valueType"] },
  GetAsyncIterator: { operands: { destination: "destination", iterable: "source" } },
  /** Calls `__anext__` and gives the iterator for `YieldFrom`. */
  GetAsyncNext: { operands: { destination: "destination", iterator: "source" } },
  /** Ends an `async for`: goes on after StopAsyncIteration, and reraises anything else. */
  EndAsyncFor: { operands: { exception: "source" } },

  // Pattern matching.

  IsSequence: { operands: { destination: "destination", subject: "source" } },
  IsMapping: { operands: { destination: "destination", subject: "source" } },
  GetLength: { operands: { destination: "destination", subject: "source" } },
  /** A tuple of the values for a tuple of keys, or None if one is missing. */
  MatchKeys: { operands: { destination: "destination", subject: "source", keys: "source" } },
  /** A tuple of the positional and then the named attributes, or None if the subject does not match. */
  MatchClass: {
    operands: {
      destination: "destination",
      subject: "source",
      pattern: "source",
      positionalCount: "integer",
      keywords: "keywords",
    },
  },
} as const satisfies Record<string, InstructionDeclaration>;

export type InstructionName = keyof typeof INSTRUCTIONS;

/** Indexed by opcode. Specialised forms are numbered after these, and are never stored. */
export const INSTRUCTION_NAMES = Object.keys(INSTRUCTIONS) as InstructionName[];

/** Indexed by opcode: each generic form, and then each specialised one. */
export const FORMS: { name: string; family: InstructionName }[] = [
  ...INSTRUCTION_NAMES.map((family) => ({ name: family, family })),
  ...INSTRUCTION_NAMES.flatMap((family) =>
    ((INSTRUCTIONS[family] as InstructionDeclaration).specializations ?? []).map((name) => ({ name, family })),
  ),
];
