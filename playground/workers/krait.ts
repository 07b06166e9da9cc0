// The package's own entry point for browsers, which tools/playground.ts copies beside the page.
import type { interpreterOf } from "../../host/embed/library.ts";

type Entry = typeof import("../../host/index.ts") & { _interpreterOf: typeof interpreterOf };

// @ts-expect-error It is there only once the playground is built.
import * as entry from "../krait/index.js";

export const { createPython, run, PythonError, _interpreterOf } = entry as Entry;
