// Instructions on registers and cells.

import { LocalKind } from "../code";
import { Frame, registerIndex, SPENT } from "../frame";
import { DECLINE, Next, readRegister, take, write } from "../operands";
import { thread } from "../thread";
import {
  CheckBoundInstruction,
  DeleteCellInstruction,
  DropInstruction,
  LoadCellInstruction,
  MakeCellInstruction,
  MoveInstruction,
  NopInstruction,
  Op,
  StoreCellInstruction,
  UnbindInstruction,
} from "../../generated/instructions";
import { clearValueAt, Owned, releaseInline, retain, Value } from "../../heap/references";
import { succeeded } from "../../object/attributes";
import { Raised, Status } from "../../object/declarations";
import { errorMatches, raise } from "../../object/errors";
import { PyType } from "../../object/type";
import { cast, hasType } from "../../object/value";
import { NameError, SystemError, UnboundLocalError } from "../../types/exceptions/hierarchy";
import { PyNameError } from "../../types/exceptions/structs";
import { cellType, newCell, PyCell } from "../../types/functions/callables";
import { PyStr } from "../../types/str/string";

@fastPath(Op.Nop)
function doNothing(frame: Frame, instruction: NopInstruction): Next {
  return instruction.following;
}

@fastPath(Op.Move)
function move(frame: Frame, instruction: MoveInstruction): Next {
  write(frame, instruction.destination, take(frame, instruction.value));
  return instruction.following;
}

@fastPath(Op.Drop)
function drop(frame: Frame, instruction: DropInstruction): Next {
  write(frame, instruction.temporary, SPENT);
  return instruction.following;
}

@fastPath(Op.Unbind)
function unbind(frame: Frame, instruction: UnbindInstruction): Next {
  write(frame, instruction.local, 0);
  return instruction.following;
}

@fastPath(Op.CheckBound)
function checkBound(frame: Frame, instruction: CheckBoundInstruction): Next {
  if (!readRegister(frame, instruction.local)) return DECLINE;
  return instruction.following;
}

/** Raises NameError or a subclass with its `name`. It consumes the message. */
export function raiseNameError(type: PyType, name: PyStr, message: PyStr | null): Raised {
  raise(type, message);
  if (errorMatches(NameError)) changetype<PyNameError>(thread.exception).name = retain(name.value);
  return 0;
}

export function raiseUnbound(frame: Frame, offset: u32): Raised {
  const index = registerIndex(offset);
  if (index >= frame.code.localCount) return raise(SystemError, "a temporary is unbound");
  const name = frame.code.localName(index);
  const where = "where it is not associated with a value";
  if (frame.code.localKinds.at(index) & LocalKind.Free) {
    return raiseNameError(NameError, name, `cannot access free variable '${name}' ${where} in enclosing scope`);
  }
  return raise(UnboundLocalError, `cannot access local variable '${name}' ${where}`);
}

export function executeCheckBound(frame: Frame, instruction: CheckBoundInstruction): Raised {
  return raiseUnbound(frame, instruction.local);
}

export function executeMakeCell(frame: Frame, instruction: MakeCellInstruction, local: Value): Status {
  const cell = newCell(local);
  if (cell) write(frame, instruction.local, cell.value);
  return cell != null;
}

/** The verifier does not track types, so an instruction checks an operand that only forged code could get wrong. */
@inline
export function checkOperand(value: Value, type: PyType): Status {
  return hasType(value, type) || rejectOperand(type);
}

function rejectOperand(type: PyType): Status {
  return raise(SystemError, `bad bytecode: expected a ${type.name}`);
}

@fastPath(Op.LoadCell)
function loadCell(frame: Frame, instruction: LoadCellInstruction): Next {
  const cell = readRegister(frame, instruction.cell);
  const value = hasType(cell, cellType) ? cast<PyCell>(cell).contents : 0;
  if (!value) return DECLINE;
  write(frame, instruction.destination, retain(value));
  return instruction.following;
}

export function readCell(frame: Frame, offset: u32): Owned {
  const cell = readRegister(frame, offset);
  if (!checkOperand(cell, cellType)) return 0;
  return cast<PyCell>(cell).contents ? retain(cast<PyCell>(cell).contents) : raiseUnbound(frame, offset);
}

export function executeLoadCell(frame: Frame, instruction: LoadCellInstruction): Owned {
  return readCell(frame, instruction.cell);
}

@fastPath(Op.StoreCell)
function storeCell(frame: Frame, instruction: StoreCellInstruction): Next {
  const cell = readRegister(frame, instruction.cell);
  if (!hasType(cell, cellType)) return DECLINE;
  const old = cast<PyCell>(cell).contents;
  cast<PyCell>(cell).contents = take(frame, instruction.value);
  releaseInline(old);
  return instruction.following;
}

export function executeStoreCell(cell: Value): Status {
  return checkOperand(cell, cellType);
}

export function executeDeleteCell(frame: Frame, instruction: DeleteCellInstruction, cell: Value): Status {
  if (!succeeded(readCell(frame, instruction.cell))) return false;
  clearValueAt(<usize>cell + offsetof<PyCell>("contents"));
  return true;
}
