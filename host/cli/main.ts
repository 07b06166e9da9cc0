#!/usr/bin/env node
// The command.
import { readFileSync, writeSync } from "node:fs";
import { compile, marshalCode } from "../compiler/compile.ts";
import { Core } from "../embed/core.ts";
import { restoreImage } from "../embed/image.ts";

declare const DEBUG: boolean;
const LEAK_EXIT_CODE = 99;

const asset = (name: string): Uint8Array<ArrayBuffer> => readFileSync(new URL(name, import.meta.url));
const core = new Core(new WebAssembly.Module(asset("core.wasm")), writeSync);
restoreImage(core.exports.memory, asset("image.bin"));
const filename = process.argv[2];
const code = marshalCode(compile(readFileSync(filename, "utf8"), { filename, mode: "exec" }));
const address = core.exports.allocate(code.length);
core.bytes.set(code, address);
process.exitCode = core.exports.runMarshalled(address, code.length);
if (DEBUG && core.exports.auditHeap(false)) process.exitCode = LEAK_EXIT_CODE;
