// Saves the engine's own code for the compiler, which spares each start from parsing it. Usage: code-cache DIRECTORY
// It runs as a process of its own, because the engine refuses a cache that was made under other flags.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runPiece } from "../host/node.ts";

/** Only the functions that have run are in the cache, so the compiler first gets ordinary code to work on. */
const SAMPLES = ["host/python/_main.py", "host/python/_time.py"];

const [, , directory] = process.argv;
const { script, piece } = runPiece(directory, "compiler");
for (const path of SAMPLES) piece.compileForCore(undefined, readFileSync(path), false, [path, "exec", 0, 0, -1], 0);
writeFileSync(join(directory, "compiler.cache"), script.createCachedData());
