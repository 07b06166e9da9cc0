// Asks the CPython that our library comes from for data that no package publishes.
import { readFileSync } from "node:fs";

/** Runs a Python file, whose `answer()` gives JSON. */
export async function askReference<T>(path: string): Promise<T> {
  const { loadPyodide } = await import("pyodide");
  const python = await loadPyodide();
  return JSON.parse(python.runPython(`${readFileSync(path, "utf8")}\nanswer()`) as string) as T;
}
