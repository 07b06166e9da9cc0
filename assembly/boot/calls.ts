// The two ends of a call from the host into Python.

import { fuel } from "../eval/fuel";
import { takeRunResult } from "../eval/run";
import { endRun } from "../eval/scheduler";
import { free } from "../heap/allocator";
import { Owned, Value } from "../heap/references";
import { unmarshal } from "../marshal/reader";
import { marshalValue } from "../marshal/writer";
import { toAttributeName } from "../object/attributes";
import { startCallSpread, startImportAttribute } from "../object/calls";
import { wait } from "../object/continuation";
import { Deferred, Status } from "../object/declarations";
import { clearError, takeError } from "../object/errors";
import { cast, None } from "../object/value";
import { PyException } from "../types/exceptions/structs";
import { newBuilder } from "../types/str/builder";
import { PyStr } from "../types/str/string";
import { PyTuple } from "../types/tuple/tuple";

/** No bytes at all stand for None, which is how each of the library's calls ends. */
@external("krait", "deliver")
declare function hostDeliver(address: usize, size: i32): void;

/** `request` is a marshalled tuple of a module's name, a function's and the arguments, which this frees. */
export function startRequest(request: usize, size: i32): Deferred {
  using parts: Owned = unmarshal(request, size, false);
  free(request);
  if (!parts) return 0;
  using name: PyStr | null = toAttributeName(cast<PyTuple>(parts).items[1]);
  if (!name) return 0;
  using callable = wait(startImportAttribute(cast<PyStr>(cast<PyTuple>(parts).items[0]), name));
  return callable ? startCallSpread(callable, cast<PyTuple>(cast<PyTuple>(parts).items[2]), null) : 0;
}

/** A traceback that needs no Python to make, for when the usual one cannot be. */
function describePlainly(error: PyException): PyStr | null {
  const text = newBuilder();
  for (let entry = error.traceback; entry; entry = entry.next) {
    const code = entry.frame.code;
    text.addOwned(`  File "${code.filename}", line ${entry.sourceLine}, in ${code.name}\n`);
  }
  return text.add(error.type.fullName).add(": ").addStr(error.value).add("\n").finish();
}

function deliverToHost(value: Value): Status {
  if (value == None) {
    hostDeliver(0, 0);
    return true;
  }
  using bytes = value ? marshalValue(value) : null;
  if (bytes) hostDeliver(bytes.data, bytes.length);
  return bytes != null;
}

/** Delivers the run's result, or else the text of its exception. A run that was terminated delivers nothing. */
function deliverOutcome(): bool {
  using result = takeRunResult();
  if (!fuel.isTerminating && deliverToHost(result)) return true;
  using error = takeError();
  if (error && !fuel.isTerminating) {
    using text = describePlainly(error);
    clearError();
    deliverToHost(text ? text.value : error.type.fullName.value);
  }
  clearError();
  return false;
}

export function concludeRun(): bool {
  const hasReturned = deliverOutcome();
  endRun();
  return hasReturned;
}
