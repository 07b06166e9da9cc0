// Calling the host's builtins, which are listed in host/builtins/table.ts. Values cross in the `marshal` format.

import { chargeSteps } from "../eval/limits";
import { raiseRecursionError } from "../eval/thread";
import { Owned, Value } from "../heap/references";
import { unmarshal } from "../marshal/reader";
import { marshalValue } from "../marshal/writer";
import { startCallSpread } from "../object/calls";
import { settle } from "../object/continuation";
import { Raised } from "../object/declarations";
import { errorOccurred, raiseException } from "../object/errors";
import { allocateBytes } from "../object/memory";
import { registry } from "../object/registry";
import { PyType } from "../object/type";
import { cast } from "../object/value";
import { OSError, SystemError } from "../types/exceptions/hierarchy";
import { PyException } from "../types/exceptions/structs";
import { equalStrings, PyStr } from "../types/str/string";
import { PyTuple, tupleOf } from "../types/tuple/tuple";

/** What it costs to ask the host for anything. */
export const STEPS_PER_HOST_CALL = 200;

/** Gives the size of the reply, negated if it describes an exception, or 0 if the host's stack is full. */
@external("krait", "call")
declare function hostCall(request: usize, size: i32): i32;

@external("krait", "takeReply")
export declare function hostTakeReply(target: usize): void;

/** The host names a built-in exception's class, and gives its arguments. */
function raiseFromHost(description: PyTuple): Raised {
  // Nearly every one is for a file that is not there.
  let type: PyType | null = equalStrings(cast<PyStr>(description.items[0]), "OSError") ? OSError : registry.firstType;
  while (type && !equalStrings(type.fullName, cast<PyStr>(description.items[0]))) type = type.nextStatic;
  const made = settle(startCallSpread((type ? type : SystemError).value, cast<PyTuple>(description.items[1]), null));
  return raiseException(cast<PyException | null>(made));
}

/** Calls a host builtin with the arguments before the first that is 0. They must be of types that `marshal` knows. */
export function callHost(
  name: PyStr,
  first: Value = 0,
  second: Value = 0,
  third: Value = 0,
  fourth: Value = 0,
  fifth: Value = 0,
): Owned {
  using operands = tupleOf(first, second, third, fourth, fifth);
  using pair = operands ? tupleOf(name.value, operands.value) : null;
  using request = pair ? marshalValue(pair.value) : null;
  if (!request) return 0;
  const size = hostCall(request.data, request.length);
  chargeSteps(STEPS_PER_HOST_CALL + (abs(size) >> 4));
  // The builtin was stopped as it spent fuel.
  if (size <= 0 && errorOccurred()) return 0;
  if (!size) return raiseRecursionError();
  using data = allocateBytes(abs(size));
  if (!data) return 0;
  hostTakeReply(data);
  using reply = unmarshal(data, abs(size), true);
  if (reply && size < 0) return raiseFromHost(cast<PyTuple>(reply));
  return reply;
}
