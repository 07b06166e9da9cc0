import { ESLint } from "eslint";
import { expect, test } from "vitest";

const SOURCE = `
import { listType, Slot, idle } from "./elsewhere";
@method("append", listType)
function registered(ignored: Width): void {}
function toWidth(value: Value): Width {}
@slot(Slot.Length)
export function exported(): void {}
@inline
function inlined(): void {}
function plain(): void {}
`;

test("in the core, only what a decorator registers or names counts as used", async () => {
  const [{ messages }] = await new ESLint().lintText(SOURCE, { filePath: "assembly/sample.ts" });
  expect(messages.map(({ message }) => message)).toEqual(
    ["idle", "inlined", "plain"].map((name) => expect.stringContaining(`'${name}' is defined but never used`)),
  );
});
