// Rewrites the imports of each file of the core to be those that it uses. With --check it only reports.
import { writeFileSync } from "node:fs";
import MagicString from "magic-string";
import { readProject } from "./core/generated.ts";
import { importsFor, isCoreImport } from "./core/imports.ts";

const project = readProject();
const compact = (text: string): string => text.replace(/\s+|,(?=\s*})/g, "");

for (const [path, file] of project.files) {
  const present = file.statements.filter(isCoreImport);
  const wanted = importsFor(file, project).join("\n");
  if (path.includes("/generated/") || compact(present.map((node) => node.getText()).join("")) === compact(wanted))
    continue;
  if (process.argv.includes("--check")) {
    console.error(`${path}: its imports are out of date; run \`npm run format\``);
    process.exitCode = 1;
    continue;
  }
  const text = new MagicString(file.text);
  for (const node of present) text.remove(node.getStart(), node.end + 1);
  // They go after the comment that opens the file.
  const start = /^(\/\/.*\n)+(?=\n|import )/.exec(file.text)?.[0].length ?? 0;
  writeFileSync(path, text.appendLeft(start, `${start ? "\n" : ""}${wanted}\n\n`).toString());
}
