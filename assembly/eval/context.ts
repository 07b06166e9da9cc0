import { Own } from "../heap/references";
import { PyObject } from "../object/value";
import { PyDict } from "../types/dict/dict";

//  0 refcount | 4 type | 8 values | 12 isEntered | 16 version
@unmanaged
export class PyContext extends PyObject {
  /** Every task copies a context and few change it, so copies and views share this until one of them writes. */
  values: Own<PyDict>;
  isEntered: bool;
  /** Contexts with the same version have the same values. An empty one starts at 0. */
  version: i64;
}
