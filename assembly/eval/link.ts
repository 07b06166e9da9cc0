// Expands a code object's stored bytecode into the form that the interpreter runs, when it is first called.
//
//  nothing (0) | constants | instructions | handlers
//
// An instruction is 32-bit words: a header, its operands, its cache, and for a list the count and the items. A register
// is its offset in the frame, with bit 0 set if this use consumes it. A constant is its negative offset from the
// instruction. A name, a code object and a target are addresses.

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

/** Records each instruction's offset, and that of the end. Returns the longest list of operands. */
function measure(code: PyCode, offsets: usize): i32 {
  let longest = 0;
  let offset: usize = 0;
  for (reader.open(code.bytecode); !reader.isDone; offsets += 4) {
    store<usize>(offsets, offset);
    const opcode = reader.read() >> 1;
    offset += fixedSizeOf(opcode);
    for (let kinds = operandKindsOf(opcode); kinds; kinds >>= 4) {
      const number = reader.read();
      if (kindAt(kinds) < OperandKind.Sources) continue;
      for (let index: u32 = 0; index < number; index++) reader.read();
      offset += number << 2;
      longest = max(longest, <i32>number);
    }
  }
  store<usize>(offsets, offset);
  store<usize>(offsets + 4, 0);
  return longest;
}

function linkOperand(code: PyCode, pc: usize, kind: OperandKind, number: u32, offsets: usize): u32 {
  switch (kind) {
    case OperandKind.Source:
    case OperandKind.Optional:
    case OperandKind.Sources:
      if ((number & 3) <= <u32>SourceTag.Consumed) return registerOffset(number >> 2) | (number & 1);
      return code.executable + ((number & 3) == SourceTag.Constant ? ((number >> 2) + 1) << 3 : 0) - pc;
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
      return code.instructions + load<usize>(offsets + (number << 2));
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

function linkInstructions(code: PyCode, offsets: usize): void {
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
        store<u32>(word, linkOperand(code, pc, kindAt(kinds), number, offsets));
        continue;
      }
      const list = pc + fixedSizeOf(header >> 1);
      store<u32>(list - 4, number);
      for (let index: u32 = 0; index < number; index++) {
        store<u32>(list + (index << 2), linkOperand(code, pc, kindAt(kinds), reader.read(), offsets));
      }
    }
  }
}

function linkHandlers(code: PyCode, offsets: usize): void {
  for (reader.open(code.exceptionTable); !reader.isDone; code.handlerCount++) {
    const handler = changetype<Handler>(code.handlers + code.handlerCount * offsetof<Handler>());
    handler.start = linkOperand(code, 0, OperandKind.Target, reader.read(), offsets);
    handler.end = linkOperand(code, 0, OperandKind.Target, reader.read(), offsets);
    handler.target = linkOperand(code, 0, OperandKind.Target, reader.read(), offsets);
    handler.register = reader.read();
  }
}

export function linkCode(code: PyCode): Status {
  if (!code.isVerified && !verifyCode(code)) return false;
  // An instruction takes at least a byte, and a handler four.
  using offsets = allocateBytes((<i64>code.bytecode.length + 2) << 2);
  if (!offsets || !internNames(code)) return false;
  const longestList = measure(code, offsets);
  let last = offsets;
  while (load<usize>(last + 4)) last += 4;
  const constantsSize = (code.constants.length + 1) << 3;
  const size = <i64>constantsSize + load<usize>(last) + ((<i64>code.exceptionTable.length) << 2);
  code.executable = allocateBytes(size);
  if (!code.executable) return false;
  zeroWords(code.executable, <usize>size);
  copyBytes(code.executable + 8, code.constants.items.address, constantsSize - 8);
  code.instructions = code.executable + constantsSize;
  code.handlers = code.instructions + load<usize>(last);
  code.frameSize = registerOffset(code.registerCount + longestList + 1);
  linkInstructions(code, offsets);
  linkHandlers(code, offsets);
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

export function verifyCode(code: PyCode): Status {
  return raise(
    NotImplementedError,
    `code object '${code.name}' did not come from the compiler, and cannot be verified`,
  );
}
