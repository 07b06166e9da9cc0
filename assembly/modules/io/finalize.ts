// Closing the streams that a script left open.
//
// When a cycle dies, its finalisers are queued in no useful order. A stream that closed at once would lose what the
// layers above it, and any `__del__` that uses it, have yet to write. So it goes to the back of the queue, and the
// lower its layer, the more often.

import { AddressTable } from "../../heap/address-table";
import { enqueueFinalization, hasQueuedFinalizations, isFinalized } from "../../heap/finalizers";
import { Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { rawIoBaseType, textIoBaseType } from "./abstract";
import { ioBaseType, isStreamClosed, knownClosedness, PyStream } from "./base";
import { bufferedRandomType, bufferedReaderType, bufferedWriterType, isExactBuffered } from "./buffered";
import { bytesIoType } from "./bytes-io";
import { fileIoType } from "./file";
import { stringIoType } from "./string-io";
import { callStream } from "./support";
import { textWrapperType } from "./text";
import { setAttribute, succeeded } from "../../object/attributes";
import { showRepr } from "../../object/declarations";
import { clearError, reportUnraisable, restoreError, takeError } from "../../object/errors";
import { Slot } from "../../object/slots";
import { isInstance } from "../../object/type";
import { None, True, typeOf } from "../../object/value";

/** How many times each queued stream has given way. */
const turnsGiven = staticData<AddressTable>();

function turnsToGive(stream: Value): u32 {
  if (isInstance(stream, textIoBaseType)) return 1;
  if (isInstance(stream, rawIoBaseType)) return 4;
  return isExactBuffered(typeOf(stream)) ? 3 : 2;
}

function givesWay(stream: PyStream): bool {
  const address = changetype<usize>(stream);
  // A script's own call of `__del__` is not from the queue.
  if (!isFinalized(address) || stream.type.slot(Slot.Finalize) != ioBaseType.slot(Slot.Finalize)) return false;
  const turns = <u32>turnsGiven.get(address);
  if (hasQueuedFinalizations() && turns < turnsToGive(stream.value)) {
    if (turnsGiven.set(address, turns + 1) && enqueueFinalization(address)) return true;
  }
  turnsGiven.remove(address);
  return false;
}

@slot(
  Slot.NeedsFinalizing,
  ioBaseType,
  fileIoType,
  bufferedReaderType,
  bufferedWriterType,
  bufferedRandomType,
  textWrapperType,
  bytesIoType,
  stringIoType,
)
function needsClosing(self: PyStream): bool {
  return self.type != bytesIoType && self.type != stringIoType && knownClosedness(self.value) <= 0;
}

@slot(Slot.Finalize)
function finalize(self: PyStream): void {
  if (givesWay(self)) return;
  // A stream that cannot say whether it is closed was never set up.
  if (isStreamClosed(self.value)) return clearError();
  if (!setAttribute(self.value, "_finalizing", True)) clearError();
  if (succeeded(callStream(self.value, "close"))) return;
  const error = takeError();
  const message = `Exception ignored while finalizing file ${showRepr(self.value)}`;
  restoreError(error);
  reportUnraisable(message, None);
}
