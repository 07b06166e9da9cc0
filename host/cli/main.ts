#!/usr/bin/env node
// Starts the command, which is a bundle of its own so that the engine need not compile it each time.
import { runBundle } from "../node/scripts.ts";

runBundle<typeof import("./command.ts")>(__dirname, "command").exports.main(__dirname);
