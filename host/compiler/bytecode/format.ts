// The stored form of a code object. It travels in the `marshal` format (version 4, references allowed), where a code
// object is the byte "c" followed by `CODE_FIELDS`, each an ordinary marshalled value.
//
// Every number inside a table is an unsigned LEB128 varint. Instructions are counted from 0, and a target, a range or
// a position refers to that count.
//
// bytecode        for each instruction: opcode << 1 | isSafePoint, then its operands in declared order:
//                   source                    index << 2 | SourceTag
//                   optional                  the same, or SourceTag.Nothing alone
//                   result, keywords          0 for nothing, else index + 1
//                   sources, destinations     the count, then each one
//                   any other                 the index or number itself
// exceptionTable  start, end, handler, register: sorted ranges that do not overlap, with `end` excluded. The registers
//                 from `register` up are released, and the exception is put in `register`.
// positions       for each instruction, one of the forms of `Place`. The first "previous line" is firstLine. Columns
//                 are UTF-8 offsets, and -1 stands for unknown. An instruction that belongs to no line has line 0.
//
// Queued finalisers, the collector and fuel checks run only before a safe point. The first instruction of each
// statement is one, as is each call, the instruction after a call, the first instruction of the code, and the target
// of each `Loop`, `ForNext` and handler.

export const enum SourceTag {
  Borrowed,
  Consumed,
  Constant,
  Nothing,
}

/** The low two bits of an entry's first number in `positions`. */
export const enum Place {
  /** Nothing follows: it is the previous instruction's. */
  Same,
  /** Within the previous line: (endColumn - column) << 2, column + 1. */
  SameLine,
  /** The same within the line after it. */
  NextLine,
  /** Then zigzag(line - previous line), endLine - line, column + 1, endColumn + 1. */
  Anywhere,
}

/** Bits of `localKinds`. A parameter that a nested function uses is both a variable and a cell, in one register. */
export const enum LocalKind {
  /** A variable of an inlined comprehension. Its name may repeat another local's, which it hides while it is bound. */
  Hidden = 0x10,
  Variable = 0x20,
  Cell = 0x40,
  /** Free variables are the last locals. A call fills them with the function's cells. */
  Free = 0x80,
}

/** `flags` are CPython's `co_flags`, and this one: the frame is left out of tracebacks and introspection. */
export const HIDDEN_CODE_FLAG = 0x40000000;

export const CODE_FIELDS = [
  "argumentCount", // int, as co_argcount. Parameters are in the order of co_varnames.
  "positionalOnlyCount", // int
  "keywordOnlyCount", // int
  "registerCount", // int: locals and temporaries
  "flags", // int
  "bytecode", // bytes
  "constants", // tuple, names included. With CO_HAS_DOCSTRING the first is the docstring.
  "localNames", // tuple of str
  "localKinds", // bytes, one for each local
  "filename", // str
  "name", // str
  "qualifiedName", // str
  "firstLine", // int
  "positions", // bytes
  "exceptionTable", // bytes
] as const;
