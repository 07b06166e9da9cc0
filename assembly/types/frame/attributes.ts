// What Python sees of frames and tracebacks. An instruction's offset is twice its index, as the library assumes.

import { entryLineOf, offsetAt } from "../../eval/code";
import { extrasOf, Frame, FrameExtras, lineOfFrame, visibleFrame } from "../../eval/frame";
import { GeneratorState, unchain } from "../../eval/generator";
import { spendInRounds } from "../../eval/limits";
import { PyTraceback, tracebackType } from "../../eval/transfer";
import { clearObjectAt, release, retain, Value } from "../../heap/references";
import { callerOf, upToDate } from "../../jit/frames";
import { Deferred, showRepr, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { Slot, startSlot } from "../../object/slots";
import { PyType } from "../../object/type";
import { cast, False, hasType, None, orNone, tagInt, True, typeName, valueOf } from "../../object/value";
import { RuntimeError, TypeError, ValueError } from "../exceptions/hierarchy";
import { startListOf } from "../list/list";
import { newBuilder } from "../str/builder";
import { PyStr } from "../str/string";
import { PyTuple, tupleOf } from "../tuple/tuple";

function lineOrNone(line: i32): Value {
  return line ? tagInt(line) : None;
}

@getter("f_back")
function getBack(self: Frame): Value {
  if (self.generator) unchain(self.generator!);
  return orNone(self.previous ? visibleFrame(callerOf(self)) : self.back);
}

@getter("f_code")
function getCode(self: Frame): Value {
  return self.code.value;
}

@getter("f_globals")
function getGlobals(self: Frame): Value {
  return self.globals.value;
}

@getter("f_builtins")
function getBuiltins(self: Frame): Value {
  return self.callee.builtins;
}

@getter("f_generator")
function getGenerator(self: Frame): Value {
  return orNone(self.generator);
}

@getter("f_lasti")
function getOffset(self: Frame): i32 {
  return offsetAt(self.code, upToDate(self).pc);
}

@getter("f_lineno")
function getLine(self: Frame): Value {
  return self.pc ? lineOrNone(lineOfFrame(self)) : tagInt(entryLineOf(self.code));
}

@getter("f_trace")
function getTracer(self: Frame): Value {
  return orNone(self.extras ? self.extras!.tracer : 0);
}

@setter("f_trace")
function setTracer(self: Frame, tracer: Value): Status {
  const extras = extrasOf(self);
  if (!extras) return false;
  const old = extras.tracer;
  extras.tracer = tracer == None ? 0 : retain(tracer);
  release(old);
  return true;
}

@getter("f_trace_lines")
function getTracesLines(self: Frame): bool {
  return !self.extras || !self.extras!.skipsLines;
}

@getter("f_trace_opcodes")
function getTracesOpcodes(self: Frame): bool {
  return self.extras != null && self.extras!.tracesOpcodes;
}

function extrasForFlag(frame: Frame, flag: Value): FrameExtras | null {
  if (!flag) return raise(TypeError, "can't delete numeric/char attribute");
  if (flag != True && flag != False) return raise(TypeError, "attribute value type must be bool");
  return extrasOf(frame);
}

@setter("f_trace_lines")
function setTracesLines(self: Frame, flag: Value): Status {
  const extras = extrasForFlag(self, flag);
  if (extras) extras.skipsLines = flag == False;
  return extras != null;
}

@setter("f_trace_opcodes")
function setTracesOpcodes(self: Frame, flag: Value): Status {
  const extras = extrasForFlag(self, flag);
  if (!extras) return false;
  extras.tracesOpcodes = flag == True;
  extras.steppedPc = 0;
  return true;
}

/** Drop the variables of a frame that has ended. */
@method
function clear(self: Frame): Deferred {
  if (self.generator) unchain(self.generator!);
  if (self.previous) return raise(RuntimeError, "cannot clear an executing frame");
  const generator = self.generator;
  if (generator && generator.state != GeneratorState.Created)
    return raise(RuntimeError, "cannot clear a suspended frame");
  if (generator) return startSlot(generator.type.slot(Slot.Finalize), Slot.Finalize, generator.value);
  self.clearContents();
  clearObjectAt(changetype<usize>(self) + offsetof<Frame>("extras"));
  return None;
}

/** Return its size in bytes. */
@method("__sizeof__")
function sizeOfFrame(self: Frame): u32 {
  return self.code.frameSize;
}

@slot(Slot.Repr)
function represent(self: Frame): PyStr | null {
  const text = newBuilder().add("<frame at ").addAddress(self.value);
  return text
    .addOwned(`, file ${showRepr(self.code.filename.value)}, line ${lineOfFrame(self)}, code ${self.code.name}>`)
    .finish();
}

function checkNext(next: Value): Status {
  if (next == None || hasType(next, tracebackType)) return true;
  return raise(TypeError, `expected traceback object or None, got '${typeName(next)}'`);
}

@slot(Slot.Construct, tracebackType)
@keywords
function construct(type: PyType, tbNext: Value, tbFrame: Frame, tbLasti: i32, tbLineno: i32): PyTraceback | null {
  const entry = checkNext(tbNext) ? newInstance<PyTraceback>(type) : null;
  if (!entry) return null;
  entry.next = tbNext == None ? null : retain(cast<PyTraceback>(tbNext));
  entry.frame = retain(tbFrame);
  entry.offset = tbLasti;
  entry.line = tbLineno;
  return entry;
}

@getter("tb_next")
function getNext(self: PyTraceback): Value {
  return orNone(self.next);
}

@setter("tb_next")
function setNext(self: PyTraceback, next: Value): Status {
  if (!next) return raise(TypeError, "can't delete tb_next attribute");
  if (!checkNext(next)) return false;
  const first = next == None ? null : cast<PyTraceback | null>(next);
  for (let entry = first, count = 0; entry; entry = entry.next) {
    if (entry == self) return raise(ValueError, "traceback loop detected");
    if (!spendInRounds(count++)) return false;
  }
  const old = self.next;
  self.next = retain(first);
  release(old);
  return true;
}

@getter("tb_lasti")
function getTracebackOffset(self: PyTraceback): i32 {
  return self.pc ? offsetAt(self.frame.code, self.pc) : self.offset;
}

@getter("tb_lineno")
function getTracebackLine(self: PyTraceback): Value {
  return lineOrNone(self.sourceLine);
}

/** Return the names of its attributes. */
@method("__dir__")
function listAttributes(self: PyTraceback): Deferred {
  using names: PyTuple | null = tupleOf("tb_frame".value, "tb_next".value, "tb_lasti".value, "tb_lineno".value);
  return names ? startListOf(valueOf(names)) : 0;
}
