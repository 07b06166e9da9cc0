import { builtinsModule } from "../../object/core-modules";
import { Status } from "../../object/declarations";
import { registry } from "../../object/registry";
import { PyType, TypeFlag } from "../../object/type";
import { Ellipsis, False, None, NotImplemented, True } from "../../object/value";
import { completeExceptionGroup } from "../../types/exceptions/group";
import { OSError } from "../../types/exceptions/hierarchy";
import { addToModule, addTypeToModule, PyModule } from "../../types/module";
import { PyStr } from "../../types/str/string";
import { equalBytes } from "../../types/text/characters";

/** The static types that are builtins, apart from the exceptions. */
const TYPE_NAMES =
  " bool bytearray bytes classmethod complex dict enumerate filter float frozenset int list map \
memoryview object property range reversed set slice staticmethod str super tuple type zip ";

function isBuiltinType(type: PyType): bool {
  if (type.has(TypeFlag.Exception)) return type.name == type.fullName;
  using word = changetype<PyStr>(` ${type.fullName} `);
  for (let start = 0; start + word.length <= TYPE_NAMES.length; start++) {
    if (equalBytes(TYPE_NAMES.data + start, word.data, word.length)) return true;
  }
  return false;
}

@moduleSetup(builtinsModule)
function setUp(module: PyModule): Status {
  completeExceptionGroup();
  for (let type = registry.firstType; type; type = type.nextStatic) {
    if (isBuiltinType(type) && !addTypeToModule(module, type)) return false;
  }
  return (
    addToModule(module, "None", None) &&
    addToModule(module, "True", True) &&
    addToModule(module, "False", False) &&
    addToModule(module, "Ellipsis", Ellipsis) &&
    addToModule(module, "NotImplemented", NotImplemented) &&
    addToModule(module, "__debug__", True) &&
    addToModule(module, "EnvironmentError", OSError.value) &&
    addToModule(module, "IOError", OSError.value)
  );
}
