import { Own, Owned, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { pickleBufferType } from "./buffer";
import { runUnpickler } from "./load";
import { initializePickler, picklerType, PyPickler, runPickler } from "./pickler";
import { initializeUnpickler, PyUnpickler, unpicklerType } from "./unpickler";
import { defineModule, Status } from "../../object/declarations";
import { errorOccurred } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { PyType } from "../../object/type";
import { None } from "../../object/value";
import { acquireBytes } from "../../types/bytes/buffer";
import { PyBytes } from "../../types/bytes/bytes";
import { newExceptionClass } from "../../types/exceptions/classes";
import { Exception } from "../../types/exceptions/hierarchy";
import { addTypeToModule, PyModule } from "../../types/module";
import { PyStr } from "../../types/str/string";

/** Turning objects into bytes and back. The `pickle` module publishes it. */
export const pickleModule = defineModule("_pickle");

@unmanaged
class PickleErrors {
  base: Own<PyType>;
  pickling: Own<PyType>;
  unpickling: Own<PyType>;
}

export const pickleErrors = staticData<PickleErrors>();

function errorClass(name: PyStr, base: PyType): PyType {
  return changetype<PyType>(errorOccurred() ? null : newExceptionClass("_pickle", name, base));
}

@moduleSetup
function setUp(module: PyModule): Status {
  if (!pickleErrors.base) pickleErrors.base = errorClass("PickleError", Exception);
  if (!pickleErrors.pickling) pickleErrors.pickling = errorClass("PicklingError", pickleErrors.base);
  if (!pickleErrors.unpickling) pickleErrors.unpickling = errorClass("UnpicklingError", pickleErrors.base);
  return (
    !errorOccurred() &&
    addTypeToModule(module, pickleErrors.base) &&
    addTypeToModule(module, pickleErrors.pickling) &&
    addTypeToModule(module, pickleErrors.unpickling) &&
    addTypeToModule(module, picklerType) &&
    addTypeToModule(module, unpicklerType) &&
    addTypeToModule(module, pickleBufferType)
  );
}

/** Write the pickle of an object to a binary file. */
@method("dump")
@keywords
@keywordOnly("fixImports")
function dumpToFile(
  obj: Value,
  file: Value,
  protocol: Value = None,
  fixImports: bool = true,
  bufferCallback: Value = None,
): Status {
  using pickler = newInstance<PyPickler>(picklerType);
  if (!pickler) return false;
  return initializePickler(pickler, file, protocol, fixImports, bufferCallback) && runPickler(pickler, obj);
}

/** Return the pickle of an object, as bytes. */
@method("dumps")
@keywords
@keywordOnly("fixImports")
function dumpToBytes(
  obj: Value,
  protocol: Value = None,
  fixImports: bool = true,
  bufferCallback: Value = None,
): PyBytes | null {
  using pickler = newInstance<PyPickler>(picklerType);
  if (!pickler) return null;
  const isDone = initializePickler(pickler, 0, protocol, fixImports, bufferCallback) && runPickler(pickler, obj);
  return isDone ? pickler.takeOutput() : null;
}

/** Read one pickle from a binary file. A pickle can run any code, so load only what you trust. */
@method("load")
@keywords
@keywordOnly("fixImports")
function loadFromFile(
  file: Value,
  fixImports: bool = true,
  encoding: PyStr = "ASCII",
  errors: PyStr = "strict",
  buffers: Value = None,
): Owned {
  using unpickler = newInstance<PyUnpickler>(unpicklerType);
  if (!unpickler) return 0;
  return initializeUnpickler(unpickler, file, fixImports, encoding, errors, buffers) ? runUnpickler(unpickler) : 0;
}

/** Read one pickle from bytes. A pickle can run any code, so load only what you trust. */
@method("loads")
@keywords("fixImports")
@keywordOnly("fixImports")
function loadFromBytes(
  data: Value,
  fixImports: bool = true,
  encoding: PyStr = "ASCII",
  errors: PyStr = "strict",
  buffers: Value = None,
): Owned {
  using unpickler = newInstance<PyUnpickler>(unpicklerType);
  if (!unpickler) return 0;
  using view = acquireBytes(data);
  if (!view || !initializeUnpickler(unpickler, 0, fixImports, encoding, errors, buffers)) return 0;
  unpickler.position = view.data;
  unpickler.end = view.data + view.length;
  const result = runUnpickler(unpickler);
  unpickler.position = unpickler.end = 0;
  return result;
}
