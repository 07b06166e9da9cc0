import { expect, test } from "vitest";
import { runKrait } from "./run-krait.ts";

test.each([
  ["import socket; socket.socket()", "Krait has no network sockets"],
  ["import ctypes; ctypes.c_int(1)", "Krait cannot use C libraries or C data"],
  ["import subprocess; subprocess.run(['missing'])", "wasi does not support processes"],
])("%s is refused", { timeout: 60_000 }, async (source, message) => {
  const { stderr, status } = await runKrait(["-c", source]);
  expect(stderr).toContain(message);
  expect(status).toBe(1);
});
