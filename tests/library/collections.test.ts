import { expect, test } from "vitest";
import { MemoryAccount } from "../../host/system/memory-account.ts";

const MEBIBYTE = 1 << 20;

function accountWith(remainingMilliseconds: number): MemoryAccount {
  return Object.assign(new MemoryAccount(), { clock: { remainingMilliseconds } });
}

test("only a collection that would end long after the time limit is put off", () => {
  expect(accountWith(60_000).mayCollect(512 * MEBIBYTE)).toBe(true);
  expect(accountWith(0).mayCollect(4 * MEBIBYTE)).toBe(true);
  expect(accountWith(50).mayCollect(256 * MEBIBYTE)).toBe(false);
  expect(new MemoryAccount().mayCollect(4000 * MEBIBYTE)).toBe(true);
});

test("short calls cannot put off a collection for ever", () => {
  const account = accountWith(50);
  expect([256, 4, 256].map((size) => account.mayCollect(size * MEBIBYTE))).toEqual([false, true, false]);
  account.clock = { remainingMilliseconds: 50 };
  expect([256, 256].map((size) => account.mayCollect(size * MEBIBYTE))).toEqual([true, false]);
});
