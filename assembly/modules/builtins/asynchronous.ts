import { Value } from "../../heap/references";
import { wait } from "../../object/continuation";
import { builtinsModule } from "../../object/core-modules";
import { Deferred } from "../../object/declarations";
import { raise } from "../../object/errors";
import { Slot, startSlot } from "../../object/slots";
import { MISSING, typeName, typeOf } from "../../object/value";
import { TypeError } from "../../types/exceptions/hierarchy";
import { newNextWithDefault } from "../../types/generators/asynchronous";

/** Return an asynchronous iterator over an asynchronous iterable. */
@method(builtinsModule)
function aiter(asyncIterable: Value): Deferred {
  const entry: u32 = typeOf(asyncIterable).slot(Slot.AsyncIterate);
  if (!entry) return raise(TypeError, `'${typeName(asyncIterable)}' object is not an async iterable`);
  using iterator = wait(startSlot(entry, Slot.AsyncIterate, asyncIterable));
  if (!iterator || typeOf(iterator).slot(Slot.AsyncNext)) return iterator;
  return raise(TypeError, `aiter() returned not an async iterator of type '${typeName(iterator)}'`);
}

/** Return an awaitable for the next item of an asynchronous iterator, or for the default if it has no more. */
@method(builtinsModule)
function anext(asyncIterator: Value, default_: Value = MISSING): Deferred {
  const entry: u32 = typeOf(asyncIterator).slot(Slot.AsyncNext);
  if (!entry) return raise(TypeError, `'${typeName(asyncIterator)}' object is not an async iterator`);
  using awaitable = wait(startSlot(entry, Slot.AsyncNext, asyncIterator));
  if (!awaitable || !default_) return awaitable;
  return newNextWithDefault(awaitable, default_);
}
