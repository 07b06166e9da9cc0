// What the host needs in order to copy an interpreter that has been running.

import { codeType, PyCode } from "../eval/code";
import { Frame, frameType } from "../eval/frame";
import { Instruction, instructionAfter } from "../eval/link";
import { OperandKind, operandKindsOf } from "../generated/instructions";
import { Block, blockOf, Contents, heap } from "../heap/blocks";
import { forEachObject } from "../heap/walk";
import { uncompiled } from "../jit/units";

/** Where the unused part of the first free block after `address` starts, or 0. `address` is 0 or an earlier result. */
export function nextFreeRange(address: usize): usize {
  let block = address ? blockOf(address).following : changetype<Block>(heap.start);
  while (block.size && !block.isFree) block = block.following;
  return block.size ? block.payload : 0;
}

function leaveCompiledCode(address: usize): void {
  const frame = changetype<Frame>(address);
  if (frame.type != frameType) return;
  for (let unit = frame.code.units; unit; unit = unit.next) if (frame.pc == unit.address) frame.pc = unit.target;
}

function restoreJumps(address: usize): void {
  const code = changetype<PyCode>(address);
  if (code.type != codeType) return;
  code.isKnownToHost = false;
  if (!code.units) return;
  code.entry = code.instructions;
  for (let pc = code.instructions; pc < code.handlers; pc = instructionAfter(pc)) {
    let word = pc + 4;
    for (let kinds = operandKindsOf(changetype<Instruction>(pc).opcode); kinds; kinds >>= 4, word += 4) {
      if (<OperandKind>(kinds & 15) == OperandKind.Target) store<usize>(word, uncompiled(load<usize>(word)));
    }
  }
}

/** For a copy, whose table has none of the JIT's functions. The units stay, unused, until their code dies. */
export function forgetCompiledCode(): void {
  forEachObject(Contents.Container, leaveCompiledCode);
  forEachObject(Contents.Leaf, restoreJumps);
  forEachObject(Contents.Container, restoreJumps);
}
