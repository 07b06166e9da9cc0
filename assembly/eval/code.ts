// Code objects. The stored fields are described in host/compiler/bytecode/format.ts.

import { freeCacheTables } from "./caches/attribute-cache";
import { Frame, freeSpareFrames } from "./frame";
import { instructionAfter } from "./link";
import { free, tryAllocate } from "../heap/allocator";
import { Contents } from "../heap/blocks";
import { Own } from "../heap/references";
import { staticData } from "../heap/static-data";
import { visit } from "../heap/walk";
import { CompiledUnit, freeUnits, visitUnits } from "../jit/units";
import { defineType, Status } from "../object/declarations";
import { raise } from "../object/errors";
import { TypeFlag } from "../object/type";
import { cast, hasType, PyObject } from "../object/value";
import { PyBytes } from "../types/bytes/bytes";
import { ValueError } from "../types/exceptions/hierarchy";
import { equalStrings, PyStr, strType } from "../types/str/string";
import { PyTuple } from "../types/tuple/tuple";

export const enum CodeFlag {
  Optimized = 1,
  NewLocals = 2,
  VariablePositional = 4,
  VariableKeywords = 8,
  Generator = 0x20,
  Coroutine = 0x80,
  IterableCoroutine = 0x100,
  AsyncGenerator = 0x200,
  HasDocstring = 0x4000000,
  Hidden = 0x40000000,
}

export const enum LocalKind {
  Hidden = 0x10,
  Variable = 0x20,
  Cell = 0x40,
  Free = 0x80,
}

@unmanaged
export class PyCode extends PyObject {
  /** The number of arguments that fill the parameters as they are, or -1 if binding is never that simple. */
  directArity: i32;
  /** Ended frames, chained by `previous`. They own nothing, and all their locals are unbound. */
  spareFrames: Frame | null;
  /** The first instruction of the executable form, or 0 until the code first runs. */
  instructions: usize;
  /** Where a call starts: at `instructions`, or at a CompiledUnit. */
  entry: usize;
  /** The unit at `entry`, which other compiled code calls without a frame. */
  direct: CompiledUnit | null;
  /** No other code object has had this number. */
  serial: u32;
  localCount: i32;
  freeCount: i32;

  @member("co_argcount")
  argumentCount: i32;
  @member("co_posonlyargcount")
  positionalOnlyCount: i32;
  @member("co_kwonlyargcount")
  keywordOnlyCount: i32;
  registerCount: i32;
  flags: u32;
  @member("co_firstlineno")
  firstLine: i32;
  @member("co_code")
  bytecode: Own<PyBytes>;
  @member("co_consts")
  constants: Own<PyTuple>;
  localNames: Own<PyTuple>;
  localKinds: Own<PyBytes>;
  @member("co_filename")
  filename: Own<PyStr>;
  @member("co_name")
  name: Own<PyStr>;
  @member("co_qualname")
  qualifiedName: Own<PyStr>;
  @member("co_linetable")
  positions: Own<PyBytes>;
  @member("co_exceptiontable")
  exceptionTable: Own<PyBytes>;

  /** It came straight from the compiler, or has passed the verifier. */
  isVerified: bool;
  /** The allocation that holds the executable form. */
  executable: usize;
  handlers: usize;
  handlerCount: i32;
  frameSize: usize;
  /** Where a frame has its copy of the constants that start the executable form. */
  constantsOffset: usize;
  frameConstantCount: i32;
  framesMade: i32;
  /** The tables of its polymorphic caches, chained. */
  cacheTables: usize;
  units: CompiledUnit | null;
  isKnownToHost: bool;
  /** For each word of the executable form, its instruction's index and line. Made when it is first needed. */
  locations: usize;
  /** The whole program, for code that the library's user ran. */
  source: Own<PyStr | null>;

  @inline
  has(flags: CodeFlag): bool {
    return (this.flags & flags) != 0;
  }

  localName(index: i32): PyStr {
    return cast<PyStr>(this.localNames.items[index]);
  }

  visitContents(): void {
    for (let frame = this.spareFrames; frame; frame = frame.previous) visit(frame);
    visitUnits(this);
  }

  clearContents(): void {
    freeSpareFrames(this);
    freeCacheTables(this);
    freeUnits(this);
    free(this.executable);
    free(this.locations);
    this.executable = this.instructions = this.locations = 0;
  }
}

/** Compiled Python source. */
export const codeType = defineType<PyCode>("code", TypeFlag.Acyclic | TypeFlag.AllowsWeakReferences);

/** Works out the fields that follow from the stored ones. */
export function completeCode(code: PyCode): Status {
  code.localCount = code.localNames.length;
  const stars = <i32>code.has(CodeFlag.VariablePositional) + <i32>code.has(CodeFlag.VariableKeywords);
  let isSound = code.localKinds.length == code.localCount && code.registerCount >= code.localCount;
  isSound = isSound && (code.argumentCount | code.positionalOnlyCount | code.keywordOnlyCount) >= 0;
  for (let index = 0; isSound && index < code.localCount; index++) {
    isSound = hasType(code.localNames.items[index], strType);
    if (code.localKinds.at(index) & LocalKind.Free) code.freeCount++;
  }
  const parameterCount = <i64>code.argumentCount + code.keywordOnlyCount + stars;
  if (!isSound || code.positionalOnlyCount > code.argumentCount || code.registerCount > 1 << 24) {
    return raise(ValueError, "code: its counts and names do not agree");
  }
  if (parameterCount > <i64>(code.localCount - code.freeCount))
    return raise(ValueError, "code: co_varnames is too small");
  code.directArity = stars || code.keywordOnlyCount ? -1 : code.argumentCount;
  return true;
}

/** Reads the unsigned LEB128 numbers of a table. Past the end it gives 0. */
@unmanaged
export class NumberReader {
  position: usize;
  end: usize;

  @inline
  get isDone(): bool {
    return this.position >= this.end;
  }

  open(table: PyBytes): NumberReader {
    this.position = table.data;
    this.end = table.data + table.length;
    return this;
  }

  read(): u32 {
    let number: u32 = 0;
    for (let shift: u32 = 0; !this.isDone; shift += 7) {
      const byte = <u32>load<u8>(this.position);
      this.position++;
      number |= (byte & 0x7f) << shift;
      if (byte < 0x80) break;
    }
    return number;
  }
}

/** See host/compiler/bytecode/format.ts. */
const enum Place {
  Same,
  SameLine,
  NextLine,
  Anywhere,
}

/** Line 0 means none, and column -1 unknown. */
@unmanaged
class SourcePosition {
  line: i32;
  endLine: i32;
  column: i32;
  endColumn: i32;

  /** Moves to the next instruction's position. */
  advance(reader: NumberReader): void {
    const head = reader.read();
    if (head == Place.Same) return;
    if (head != Place.Anywhere) {
      this.endLine = this.line += (head & 3) - Place.SameLine;
      this.column = <i32>reader.read() - 1;
      this.endColumn = this.column + (head >> 2);
      return;
    }
    const change = reader.read();
    this.line += (<i32>(change >> 1)) ^ -(<i32>(change & 1));
    this.endLine = this.line + <i32>reader.read();
    this.column = <i32>reader.read() - 1;
    this.endColumn = <i32>reader.read() - 1;
  }
}

const positionReader = staticData<NumberReader>();
const position = staticData<SourcePosition>();

/** Starts a walk over the positions with `nextPosition`. Nothing else may walk any until it is over. */
export function openPositions(code: PyCode): void {
  const table = code.positions;
  positionReader.open(table);
  // A table that ends in the middle of a number says nothing.
  if (table.length && table.at(table.length - 1) >= 0x80) positionReader.position = positionReader.end;
  position.line = position.endLine = code.firstLine;
  position.column = position.endColumn = -1;
}

export function nextPosition(): SourcePosition | null {
  if (positionReader.isDone) return null;
  position.advance(positionReader);
  return position;
}

/** Where an instruction stands in the stored form, and in the source. */
@unmanaged
export class Location {
  index: i32;
  line: i32;
}

const startLocation = staticData<Location>();

/** As in CPython, offset 0 stands for entering the code. Each instruction after that takes 2. */
export function offsetAt(code: PyCode, address: usize): i32 {
  return (locationAt(code, address).index + 1) * 2;
}

/** The line of offset 0: that of the `def`, or 0 for a module. */
export function entryLineOf(code: PyCode): i32 {
  return equalStrings(code.name, "<module>") ? 0 : code.firstLine;
}

/** The location of the instruction at an address. Without the memory for a table, it is the start. */
export function locationAt(code: PyCode, address: usize): Location {
  if (address < code.instructions || address >= code.handlers) {
    // A frame has no instruction yet while a tracer is told of the call.
    startLocation.index = -1;
    startLocation.line = entryLineOf(code);
    return startLocation;
  }
  if (!code.locations) {
    code.locations = tryAllocate((code.handlers - code.instructions) << 1, Contents.Bytes);
    if (!code.locations) return locationAt(code, 0);
    openPositions(code);
    for (let pc = code.instructions, index = 0; pc < code.handlers; pc = instructionAfter(pc), index++) {
      const next = nextPosition();
      locationAt(code, pc).index = index;
      locationAt(code, pc).line = next ? next.line : 0;
    }
  }
  return changetype<Location>(code.locations + ((address - code.instructions) << 1));
}
