// Expands a code object's stored bytecode into the form that the interpreter runs, when it is first called.
//
//  the frame's constants | instructions | handlers
//
// An instruction is 32-bit words: a header, its operands, its cache, and for a list the count and the items. A register
// is its offset in the frame, with bit 0 set if this use consumes it. A name, a code object and a target are addresses.
//
// Frames are reused, so each gets a copy of the constants that are sources when it is made, and a source is always an
// offset in the frame. The first of them is 0, for "nothing".

import { FIRST_COUNTDOWN } from "./caches/adaptive";
import { NumberReader, PyCode } from "./code";
import { registerOffset } from "./frame";
import { verifyCode } from "./verification";
import { fixedSizeOf, hasOperandList, OperandKind, operandKindsOf } from "../generated/instructions";
import { zeroWords } from "../heap/bytes";
import { TRACE_BIT } from "../heap/interrupts";
import { release, Value } from "../heap/references";
import { staticData } from "../heap/static-data";
import { toAttributeName } from "../object/attributes";
import { Status } from "../object/declarations";
import { nextVersion } from "../object/lookup";
import { allocateBytes } from "../object/memory";

const enum SourceTag {
  Borrowed,
  Consumed,
  Constant,
  Nothing,
}

//  0 opcode | 1 stops | 2 countdown
@unmanaged
export class Instruction {
  opcode: u8;
  /** SAFE_POINT_BIT and TRACE_BIT, shifted down. */
  stops: u8;
  /** See caches/adaptive.ts. */
  countdown: u16;

  @inline
  get address(): usize {
    return changetype<usize>(this);
  }
}

//  0 start | 4 end | 8 target | 12 register
@unmanaged
export class Handler {
  start: usize;
  end: usize;
  target: usize;
  register: i32;
}

const reader = staticData<NumberReader>();

@inline
function kindAt(kinds: u32): OperandKind {
  return kinds & 15;
}

export function instructionAfter(pc: usize): usize {
  const opcode = changetype<Instruction>(pc).opcode;
  const end = pc + fixedSizeOf(opcode);
  return hasOperandList(opcode) ? end + (load<u32>(end - 4) << 2) : end;
}

@unmanaged
class Measurements {
  /** Each instruction's offset, and that of the end. */
  offsets: usize;
  /** For each constant, its place among the frame's, or 0. */
  places: usize;
  size: usize;
  longestList: i32;
}

const layout = staticData<Measurements>();

function placeConstant(code: PyCode, source: u32): void {
  const place = layout.places + (source & ~3);
  if ((source & 3) != SourceTag.Constant || load<u32>(place)) return;
  store<u32>(place, code.frameConstantCount);
  code.frameConstantCount++;
}

function measure(code: PyCode): void {
  let offsets = layout.offsets;
  layout.size = layout.longestList = 0;
  code.frameConstantCount = 1;
  for (reader.open(code.bytecode); !reader.isDone; offsets += 4) {
    store<usize>(offsets, layout.size);
    const opcode = reader.read() >> 1;
    layout.size += fixedSizeOf(opcode);
    for (let kinds = operandKindsOf(opcode); kinds; kinds >>= 4) {
      const kind = kindAt(kinds);
      const number = reader.read();
      if (kind == OperandKind.Source || kind == OperandKind.Optional) placeConstant(code, number);
      if (kind < OperandKind.Sources) continue;
      for (let index: u32 = 0; index < number; index++) {
        const item = reader.read();
        if (kind == OperandKind.Sources) placeConstant(code, item);
      }
      layout.size += number << 2;
      layout.longestList = max(layout.longestList, <i32>number);
    }
  }
  store<usize>(offsets, layout.size);
}

function linkOperand(code: PyCode, kind: OperandKind, number: u32): u32 {
  switch (kind) {
    case OperandKind.Source:
    case OperandKind.Optional:
    case OperandKind.Sources:
      if ((number & 3) <= <u32>SourceTag.Consumed) return registerOffset(number >> 2) | (number & 1);
      return (
        code.constantsOffset + ((number & 3) == SourceTag.Constant ? load<u32>(layout.places + (number & ~3)) << 3 : 0)
      );
    case OperandKind.Result:
      return number ? registerOffset(number - 1) : 0;
    case OperandKind.Keywords:
      return number ? <u32>code.constants.items[number - 1] : 0;
    case OperandKind.Name:
    case OperandKind.Code:
      return <u32>code.constants.items[number];
    case OperandKind.Integer:
      return number;
    case OperandKind.Target:
      return code.instructions + load<usize>(layout.offsets + (number << 2));
    default:
      return registerOffset(number);
  }
}

/** Attribute names are compared by address. Code that was not made by the compiler may have other copies. */
function internNames(code: PyCode): Status {
  for (reader.open(code.bytecode); !reader.isDone;) {
    for (let kinds = operandKindsOf(reader.read() >> 1); kinds; kinds >>= 4) {
      let number = reader.read();
      if (kindAt(kinds) >= OperandKind.Sources) for (; number; number--) reader.read();
      if (kindAt(kinds) != OperandKind.Name) continue;
      const name = code.constants.items[number];
      const interned = toAttributeName(name);
      if (!interned) return false;
      code.constants.items[number] = interned.value;
      release(name);
    }
  }
  return true;
}

function linkInstructions(code: PyCode): void {
  reader.open(code.bytecode);
  for (let pc = code.instructions; !reader.isDone; pc = instructionAfter(pc)) {
    const header = reader.read();
    const instruction = changetype<Instruction>(pc);
    instruction.opcode = <u8>(header >> 1);
    instruction.stops = <u8>((header & 1) | (TRACE_BIT >> 8));
    instruction.countdown = FIRST_COUNTDOWN;
    let word = pc + 4;
    for (let kinds = operandKindsOf(header >> 1); kinds; kinds >>= 4, word += 4) {
      const number = reader.read();
      if (kindAt(kinds) < OperandKind.Sources) {
        store<u32>(word, linkOperand(code, kindAt(kinds), number));
        continue;
      }
      const list = pc + fixedSizeOf(header >> 1);
      store<u32>(list - 4, number);
      for (let index: u32 = 0; index < number; index++) {
        store<u32>(list + (index << 2), linkOperand(code, kindAt(kinds), reader.read()));
      }
    }
  }
}

function linkHandlers(code: PyCode): void {
  for (reader.open(code.exceptionTable); !reader.isDone; code.handlerCount++) {
    const handler = changetype<Handler>(code.handlers + code.handlerCount * offsetof<Handler>());
    handler.start = linkOperand(code, OperandKind.Target, reader.read());
    handler.end = linkOperand(code, OperandKind.Target, reader.read());
    handler.target = linkOperand(code, OperandKind.Target, reader.read());
    handler.register = reader.read();
  }
}

export function linkCode(code: PyCode): Status {
  if (!code.isVerified && !verifyCode(code)) return false;
  // An instruction takes at least a byte, and a handler four.
  const constantCount = code.constants.length;
  using scratch = allocateBytes((<i64>code.bytecode.length + constantCount + 2) << 2);
  if (!scratch || !internNames(code)) return false;
  zeroWords(scratch, constantCount << 2);
  layout.places = scratch;
  layout.offsets = scratch + (constantCount << 2);
  measure(code);
  const constantsSize = code.frameConstantCount << 3;
  const size = <i64>constantsSize + layout.size + ((<i64>code.exceptionTable.length) << 2);
  code.executable = allocateBytes(size);
  if (!code.executable) return false;
  zeroWords(code.executable, <usize>size);
  for (let index = 0; index < constantCount; index++) {
    const place = load<u32>(layout.places + (index << 2));
    if (place) store<Value>(code.executable + (place << 3), code.constants.items[index]);
  }
  code.instructions = code.executable + constantsSize;
  code.entry = code.instructions;
  code.serial = nextVersion();
  code.handlers = code.instructions + layout.size;
  code.constantsOffset = registerOffset(code.registerCount + layout.longestList + 1);
  code.frameSize = code.constantsOffset + constantsSize;
  linkInstructions(code);
  linkHandlers(code);
  return true;
}

export function findHandler(code: PyCode, pc: usize): Handler | null {
  for (let low = 0, high = code.handlerCount; low < high;) {
    const middle = (low + high) >> 1;
    const handler = changetype<Handler>(code.handlers + middle * offsetof<Handler>());
    if (pc < handler.start) high = middle;
    else if (pc >= handler.end) low = middle + 1;
    else return handler;
  }
  return null;
}
