// Calls between the library's user and Python, in both directions.

import { codeType, PyCode } from "../../eval/code";
import { fuel, spendFuel } from "../../eval/fuel";
import { coroutineType } from "../../eval/generator";
import { startQueuedFinalizers } from "../../eval/run";
import { runUntilParked } from "../../eval/scheduler";
import { enterNative, leaveNative } from "../../eval/stack";
import { raiseRecursionError, thread } from "../../eval/thread";
import { GreenThread, spawnThread, threads } from "../../eval/threads";
import { hasQueuedFinalizations } from "../../heap/finalizers";
import { Own, Owned, release, retain, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { sourceBytes, startCompile } from "../builtins/execution";
import { isResultAwaited } from "./awaited";
import { takeMessage } from "./decode";
import { sendMessage } from "./encode";
import { readSlot, writeSlot, writeSlots } from "./mailbox";
import { embeddingModule, hostFunctionType, PyHostReference } from "./references";
import {
  keywordsToDict,
  startCallImported,
  startCallSpread,
  startCallVector,
  startImportAttribute,
} from "../../object/calls";
import { wait } from "../../object/continuation";
import { Deferred, defineType, Status } from "../../object/declarations";
import { clearError, errorOccurred, raiseMemoryError, raiseWith, takeError } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import {
  boolValue,
  cast,
  hasType,
  Keywords,
  None,
  orNone,
  PyObject,
  tagInt,
  True,
  typeName,
  valueOf,
  Vector,
} from "../../object/value";
import { callHost } from "../../system/host";
import { Answer, CallMode, Mail, RequestPart } from "../../system/wire";
import { PyBytes } from "../../types/bytes/bytes";
import { dictGetString, isDict, PyDict } from "../../types/dict/dict";
import { BaseException } from "../../types/exceptions/hierarchy";
import { PyException } from "../../types/exceptions/structs";
import { PyList } from "../../types/list/list";
import { exactString, isStr, PyStr } from "../../types/str/string";
import { newTuple, PyTuple, tupleFrom, tupleOf } from "../../types/tuple/tuple";

/** A call's share of the stack, for the host's frames. See eval/stack.ts. */
const HOST_STACK_UNITS = 8;
/** PyCF_ALLOW_TOP_LEVEL_AWAIT, and RETURNS_LAST_VALUE of host/compiler/compile.ts. */
const PROGRAM_FLAGS = 0x2000 | (1 << 29);

/**
 * Calls a reference with `count` arguments from the mailbox, or for -1 with those of the last message. Gives the size of
 * the answer, Mail.Answered, or 0 if the host's stack is full.
 */
@external("krait", "invokeReference")
declare function hostInvokeReference(number: i32, count: i32, isAwaited: bool): i32;

function startTakeAnswer(size: i32, isAwaited: bool): Deferred {
  using answer = takeMessage(size);
  if (!answer) return 0;
  const items: Vector = answer.items;
  if (items[0] == tagInt(Answer.Value)) return retain(items[1]);
  if (items[0] == tagInt(Answer.Failure)) return startCallImported("_embedding", "raise_host_error", items[1]);
  return startCallImported("_embedding", isAwaited ? "await_answer" : "wait_for_answer", items[1], items[2]);
}

function sendArguments(args: Vector, count: i32, keywords: Keywords): Status {
  using named = keywords ? keywordsToDict(keywords, args.skip(count)) : null;
  return (!keywords || named != null) && sendMessage(0, args, count, valueOf(named));
}

@slot(Slot.Call, hostFunctionType)
function callHostFunction(self: PyHostReference, args: Vector, count: i32, keywords: Keywords): Deferred {
  const isAwaited = isResultAwaited(self.value);
  if (!spendFuel(1) || !enterNative()) return 0;
  const isMailed = !keywords && writeSlots(args, count);
  let size = 0;
  thread.nativeHeadroom -= HOST_STACK_UNITS;
  if (isMailed || sendArguments(args, count, keywords))
    size = hostInvokeReference(self.number, isMailed ? count : -1, isAwaited);
  thread.nativeHeadroom += HOST_STACK_UNITS;
  leaveNative();
  if (errorOccurred()) return 0;
  if (fuel.isTerminating) return raiseWith(BaseException, 0);
  if (!size) return raiseRecursionError();
  return size == Mail.Answered ? readSlot(0) : startTakeAnswer(size, isAwaited);
}

/** `target` is a callable, or the name of one. */
function startFindCallable(target: Value): Deferred {
  const namespace = embedding.namespace;
  const known = !isStr(target) ? target : namespace ? dictGetString(namespace, cast<PyStr>(target)) : 0;
  return known ? retain(known) : startCallImported("_embedding", "find_callable", target);
}

function startRequested(request: PyList): Deferred {
  const target: Value = request.items[RequestPart.Target];
  const isHelper: bool = request.items[RequestPart.IsHelper] == True;
  using callable = wait(isHelper ? startImportAttribute("_embedding", cast<PyStr>(target)) : startFindCallable(target));
  using positional: PyTuple | null = callable
    ? tupleFrom(request.items.skip(RequestPart.Arguments), request.length - RequestPart.Arguments)
    : null;
  if (!positional) return 0;
  const named: Value = request.items[RequestPart.Keywords];
  return startCallSpread(callable, positional, isDict(named) ? cast<PyDict>(named) : null);
}

function startCarryOut(request: PyList | null, serial: i32, mode: CallMode): Deferred {
  using result = wait(request ? startRequested(request) : 0);
  return startAnswer(result, serial, mode);
}

/** Sends a call's outcome under the number `serial`, after awaiting it if it is a coroutine. Gives None. */
function startAnswer(outcome: Value, serial: i32, mode: CallMode): Deferred {
  const isVisitor: Value = boolValue(mode == CallMode.Spawned);
  const isCoroutine: bool = outcome != 0 && hasType(outcome, coroutineType);
  using result = wait(isCoroutine ? startCallImported("_embedding", "complete", outcome, isVisitor) : retain(outcome));
  if (result) {
    // A file that the last statement dropped has to be closed before the host looks at it.
    const done = wait(hasQueuedFinalizations() ? startQueuedFinalizers() : None);
    if (done && !fuel.isTerminating && sendAnswer(serial, Answer.Value, result)) return None;
  }
  if (fuel.isTerminating) return errorOccurred() ? 0 : None;
  using error: PyException | null = takeError();
  // Its type is the least that the host can be told, in case describing it fails.
  if (!error || !sendAnswer(serial, Answer.Failure, typeName(error.value).value)) return 0;
  const isOutermost: Value = boolValue(mode == CallMode.Outermost);
  using reported = wait(startCallImported("_failures", "report", error!.value, tagInt(serial), isOutermost));
  if (fuel.isTerminating) return reported;
  clearError();
  return mode != CallMode.Outermost && !sendAnswer(serial, Answer.Traceback, None) ? 0 : startQueuedFinalizers();
}

//  0 refcount | 4 type | 8 request | 12 serial
@unmanaged
export class PyVisit extends PyObject {
  request: Own<PyList | null>;
  serial: i32;
}

/** What the thread of a call from the host runs. */
const visitType = defineType<PyVisit>("_embedding.visit");

@slot(Slot.Call, visitType)
function carryOutVisit(self: PyVisit): Deferred {
  return startCarryOut(self.request, self.serial, CallMode.Spawned);
}

/** The thread has the identity and the context of the one that the host has interrupted. */
function spawnVisitor(request: PyList, serial: i32): GreenThread | null {
  using visit = newInstance<PyVisit>(visitType);
  if (!visit) return null;
  visit.request = retain(request);
  visit.serial = serial;
  const visitor = spawnThread(visit.value);
  if (!visitor) return null;
  visitor.isVisitor = true;
  visitor.identity = threads.current.identity;
  visitor.state.context = retain(thread.context);
  return visitor;
}

/** Carries out the host's waiting message. Gives True if a thread is left to answer it later. */
export function startEmbeddedCall(size: i32, serial: i32, mode: CallMode): Deferred {
  using request: PyList | null = takeMessage(size);
  const visitor: GreenThread | null = request && mode >= CallMode.Visiting ? spawnVisitor(request!, serial) : null;
  if (!visitor) return startCarryOut(errorOccurred() ? null : request, serial, mode);
  return mode == CallMode.Spawned || runUntilParked(visitor!) ? True : None;
}

/** Takes the arguments from the mailbox's slots after the first. */
function startMailedCall(count: i32): Deferred {
  using positional: PyTuple | null = newTuple(count);
  for (let index: i32 = 0; positional && index < count; index++) {
    positional.items[index] = readSlot(index + 1);
    if (!positional.items[index]) return 0;
  }
  using target: Owned = positional ? mailedTarget() : 0;
  using callable = wait(target ? startFindCallable(target) : 0);
  return callable ? startCallVector(callable, 0, positional!.items, count, null) : 0;
}

/** A name is kept, with its hash, and None stands for the same name again. */
function mailedTarget(): Owned {
  const target = readSlot(0);
  if (target == None) return embedding.lastName ? retain(embedding.lastName) : raiseMemoryError();
  if (target && !isStr(target)) return target;
  release(embedding.lastName);
  embedding.lastName = retain(target);
  return target;
}

/** An outermost call whose parts are in the mailbox. Gives True if it has not paused, and its result is there too. */
export function startQuickCall(count: i32, serial: i32): Deferred {
  const pauses: u32 = embedding.pauses;
  using result = wait(startMailedCall(count));
  const isSettled: bool = pauses == embedding.pauses && !fuel.wantsPause && !fuel.isTerminating;
  if (result && isSettled && !hasQueuedFinalizations() && writeSlot(0, result)) return True;
  return startAnswer(result, serial, CallMode.Outermost);
}

export function noteQuickCallGoesOn(): void {
  embedding.pauses++;
}

/** Answer one of the host's calls. */
@method(embeddingModule)
function sendAnswer(serial: i32, kind: i32, payload: Value): Status {
  using parts = tupleOf(tagInt(kind));
  return parts != null && sendMessage(-serial, parts.items, 1, payload);
}

@unmanaged
class Embedding {
  /** Where the host's calls find their functions. */
  namespace: Own<PyDict | null>;
  lastName: Owned;
  /** How many quick calls have had to go on as ordinary ones. */
  pauses: u32;
}

const embedding = staticData<Embedding>();

/** Say where the host's calls find their functions. */
@method(embeddingModule)
function useNamespace(namespace: PyDict): void {
  release(embedding.namespace);
  embedding.namespace = retain(namespace);
}

function attachSource(code: PyCode, source: PyStr): Status {
  if (code.source) return true;
  code.source = retain(source);
  if (!enterNative()) return false;
  let isDone = true;
  for (let index = 0; isDone && index < code.constants.length; index++) {
    const constant = code.constants.items[index];
    if (hasType(constant, codeType)) isDone = attachSource(cast<PyCode>(constant), source);
  }
  leaveNative();
  return isDone;
}

/** Compile statements to code that may await, gives the value of its last expression, and remembers its source. */
@method(embeddingModule)
function compileProgram(source: PyStr, filename: PyStr): Deferred {
  using bytes: PyBytes | null = sourceBytes(source.value, "compile");
  using text: PyStr | null = bytes ? exactString(source) : null;
  using name: PyStr | null = text ? exactString(filename) : null;
  if (!bytes || !text || !name) return 0;
  using code = wait(startCompile(bytes.value, true, name, "exec", PROGRAM_FLAGS, 0));
  if (code && hasType(code, codeType) && !attachSource(cast<PyCode>(code), text!)) return 0;
  return code;
}

/** Return the source of code from `compile_program`, or None. */
@method(embeddingModule)
function sourceOf(code: PyCode): Value {
  return orNone(code.source);
}

/** Give the host the prompt for the next line of input. Return whether it wants to show it. */
@method(embeddingModule)
function offerPrompt(prompt: PyStr): Owned {
  return callHost("offerPrompt", prompt.value);
}
