// Runs a script of this folder on Pyodide, as `python script.py args` would.
import { readSync, writeSync } from "node:fs";
import { loadPyodide } from "pyodide";

const folder = import.meta.dirname;
const argv = process.argv.slice(2);
// Left to itself Pyodide opens process.stdin, which makes the descriptor non-blocking and each read wait 100 ms.
const pyodide = await loadPyodide({ stdin: () => null });
pyodide.setStdin({ read: (buffer) => readSync(0, buffer) });
pyodide.setStdout({ write: (buffer) => writeSync(1, buffer) });
pyodide.mountNodeFS("/bench", folder);
pyodide.FS.chdir("/bench");
pyodide.runPython("import runpy, sys; sys.argv = list(argv); runpy.run_path(argv[0], run_name='__main__')", {
  globals: pyodide.toPy({ argv }),
});
