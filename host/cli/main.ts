#!/usr/bin/env node
// The command.
import { readFileSync, writeSync } from "node:fs";
import { Runtime } from "../embed/runtime.ts";
import { loadAssets } from "../node.ts";
import { nodePlatform } from "./platform.ts";

declare const DEBUG: boolean;
const LEAK_EXIT_CODE = 99;

const key = Uint8Array.from({ length: 16 }, () => Math.random() * 256);
const runtime = new Runtime(loadAssets(__dirname), nodePlatform()).restore(key);
const outcome = runtime.call("_main", "main", process.argv[2], readFileSync(process.argv[2]));
if (outcome.state === "raised") writeSync(2, outcome.text);
process.exitCode = outcome.state === "returned" ? Number(outcome.value) : 1;
if (DEBUG) {
  const { faults, text } = runtime.audit(false);
  writeSync(2, text);
  if (faults) process.exitCode = LEAK_EXIT_CODE;
}
