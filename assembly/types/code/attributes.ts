// What Python sees of code objects. Building them from arguments is in host/python/_code.py.

import { CodeFlag, codeType, entryLineOf, LocalKind, nextPosition, openPositions, PyCode } from "../../eval/code";
import { instructionAfter } from "../../eval/link";
import { usableSize } from "../../heap/allocator";
import { Owned, retain, Value } from "../../heap/references";
import { startCallImported, startCallVector, startImportAttribute } from "../../object/calls";
import { settle, wait } from "../../object/continuation";
import { runtimeModule } from "../../object/core-modules";
import { Deferred, Hash } from "../../object/declarations";
import { raise } from "../../object/errors";
import { startIterate } from "../../object/iteration";
import { Slot } from "../../object/slots";
import { PyType } from "../../object/type";
import {
  boolValue,
  cast,
  hasType,
  Keywords,
  None,
  NotImplemented,
  tagInt,
  True,
  valueOf,
  Vector,
} from "../../object/value";
import { codeFromFields, fieldsOfCode } from "./fields";
import { dictSet, newDict } from "../dict/dict";
import { IndexError } from "../exceptions/hierarchy";
import { listAppend, listAppendOwned, newList, PyList, startTupleOf } from "../list/list";
import { newBuilder } from "../str/builder";
import { hashBytes } from "../str/hash";
import { hashString, PyStr } from "../str/string";
import { emptyTuple, PyTuple, tupleOf } from "../tuple/tuple";

/** The names of the locals of some kinds, without repeats. */
function localsOfKind(code: PyCode, kinds: u32): PyTuple | null {
  using names = newDict();
  for (let index = 0; names && index < code.localCount; index++) {
    if (code.localKinds.at(index) & kinds && !dictSet(names, code.localName(index).value, None)) return null;
  }
  return names ? cast<PyTuple | null>(settle(startTupleOf(names.value))) : null;
}

@getter("co_varnames")
function getVariableNames(self: PyCode): PyTuple | null {
  return localsOfKind(self, LocalKind.Variable);
}

@getter("co_cellvars")
function getCellNames(self: PyCode): PyTuple | null {
  return localsOfKind(self, LocalKind.Cell);
}

@getter("co_freevars")
function getFreeNames(self: PyCode): PyTuple | null {
  return localsOfKind(self, LocalKind.Free);
}

@getter("co_nlocals")
function getVariableCount(self: PyCode): i32 {
  using names = getVariableNames(self);
  return names ? names.length : -1;
}

@getter("co_stacksize")
function getTemporaryCount(self: PyCode): i32 {
  return self.registerCount - self.localCount;
}

@getter("co_flags")
function getFlags(self: PyCode): u32 {
  return self.flags & ~CodeFlag.Hidden;
}

@getter("co_names")
function getNames(self: PyCode): Deferred {
  return startCallImported("_code", "names", self.value);
}

@getter("co_lnotab")
function getOldLineTable(self: PyCode): Deferred {
  return startCallImported("_code", "old_line_table", self.value);
}

/** The bytecode. Specialised instructions live in a copy that has another format. */
@getter("_co_code_adaptive")
function getAdaptiveCode(self: PyCode): Value {
  return self.bytecode.value;
}

/** Return the name of the local that an instruction knows by this number. */
@method("_varname_from_oparg")
@keywords
function nameOfLocal(self: PyCode, oparg: i32): Value {
  if (<u32>oparg >= <u32>self.localCount) return raise(IndexError, "tuple index out of range");
  return self.localName(oparg).value;
}

function numberOrNone(number: i32, isKnown: bool): Value {
  return isKnown ? tagInt(number) : None;
}

/** Return an iterator over each instruction's line, end line, column and end column. */
@method("co_positions")
function iteratePositions(self: PyCode): Deferred {
  using list: PyList | null = newList();
  if (!list) return 0;
  const line = entryLineOf(self);
  const start = tupleOf(tagInt(line), tagInt(max(line, 1)), tagInt(0), tagInt(0));
  if (!listAppendOwned(list, valueOf(start))) return 0;
  openPositions(self);
  for (let position = nextPosition(); position; position = nextPosition()) {
    const hasLine = position.line != 0;
    const entry = tupleOf(
      numberOrNone(position.line, hasLine),
      numberOrNone(position.endLine, hasLine),
      numberOrNone(position.column, position.column >= 0),
      numberOrNone(position.endColumn, position.endColumn >= 0),
    );
    if (!listAppendOwned(list, valueOf(entry))) return 0;
  }
  if (list.length == 1) return startIterate(emptyTuple.value);
  return startIterate(list.value);
}

/** Return an iterator over the ranges of offsets that belong to one line, as start, end and line. */
@method("co_lines")
function iterateLines(self: PyCode): Deferred {
  return startCallImported("_code", "lines", self.value);
}

/** Return an iterator over the conditional jumps, as their offset and the two that can follow. */
@method("co_branches")
function iterateBranches(self: PyCode): Deferred {
  return startCallImported("_code", "branches", self.value);
}

function startPythonPart(name: PyStr, self: Value, args: Vector, count: i32, keywords: Keywords): Deferred {
  using callee = wait(startImportAttribute("_code", name));
  return callee ? startCallVector(callee, self, args, count, keywords) : 0;
}

/** Return a copy with some fields changed. */
@method("replace", "__replace__")
@signature("**changes")
function replace(self: PyCode, args: Vector, count: i32, keywords: Keywords): Deferred {
  return startPythonPart("replace", self.value, args, count, keywords);
}

@slot(Slot.Construct, codeType)
@signature("argcount, posonlyargcount, kwonlyargcount, nlocals, stacksize, flags, codestring, constants, names, varnames",
"filename, name, qualname, firstlineno, linetable, exceptiontable, freevars=(), cellvars=(), /")
function construct(type: PyType, args: Vector, count: i32, keywords: Keywords): Deferred {
  return startPythonPart("construct", 0, args, count, keywords);
}

/** Return its size in bytes. */
@method("__sizeof__")
function sizeOfCode(self: PyCode): u32 {
  return offsetof<PyCode>() + (self.executable ? usableSize(self.executable) : 0);
}

@slot(Slot.Repr)
function represent(self: PyCode): PyStr | null {
  const text = newBuilder().addOwned(`<code object ${self.name} at `).addAddress(self.value);
  return text.addOwned(`, file "${self.filename}", line ${self.firstLine}>`).finish();
}

@slot(Slot.Equal, Slot.NotEqual)
function compareCode(self: PyCode, other: Value, slot: Slot): Deferred {
  if (!hasType(other, codeType)) return NotImplemented;
  const same = wait(self.value == other ? True : startCallImported("_code", "are_equal", self.value, other));
  return same ? boolValue((same == True) == (slot == Slot.Equal)) : 0;
}

@slot(Slot.Hash)
function hashCode(self: PyCode): Hash {
  const hash = hashString(self.name) ^ (hashBytes(self.bytecode.data, self.bytecode.length) * 1000003 + self.firstLine);
  return hash == -1 ? -2 : hash;
}

/** Return a code object's stored fields. */
@method(runtimeModule)
function codeFields(code: PyCode): PyTuple | null {
  return fieldsOfCode(code);
}

/** Make a code object from its stored fields. */
@method(runtimeModule)
function makeCode(fields: PyTuple): PyCode | null {
  return codeFromFields(fields);
}

/** Return the opcode that each instruction has now, or None if the code has not run. */
@method(runtimeModule)
function currentOpcodes(code: PyCode): Owned {
  if (!code.instructions) return None;
  using opcodes = newList();
  for (let pc = code.instructions; opcodes && pc < code.handlers; pc = instructionAfter(pc)) {
    if (!listAppend(opcodes, tagInt(load<u8>(pc)))) return 0;
  }
  return retain(valueOf(opcodes));
}
