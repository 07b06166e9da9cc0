import { defineModule, Status } from "../../object/declarations";
import { registry } from "../../object/registry";
import { addTypeToModule, PyModule } from "../../types/module";
import { equalBytes } from "../../types/text/characters";

/** Building blocks for iterators. */
export const itertoolsModule = defineModule("itertools");

@moduleSetup
function setUp(module: PyModule): Status {
  const prefix = "itertools.";
  for (let type = registry.firstType; type; type = type.nextStatic) {
    const isOurs = type.fullName.length > prefix.length && equalBytes(type.fullName.data, prefix.data, prefix.length);
    if (isOurs && !addTypeToModule(module, type)) return false;
  }
  return true;
}
