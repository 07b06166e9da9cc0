// The modules whose functions are declared beside the parts of the core that they are about.

import { defineModule } from "./declarations";

/** The functions, types and exceptions that every module can use without an import. */
export const builtinsModule = defineModule("builtins");

/** What the parts of the interpreter that are written in Python need from the core. */
export const runtimeModule = defineModule("_runtime");
