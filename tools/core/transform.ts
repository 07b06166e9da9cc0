// Turns the core's source into plain AssemblyScript. Each line keeps its number, and generated code follows it.
import MagicString from "magic-string";
import type ts from "typescript";
import { Declarations, type Stage, STAGES } from "./declarations.ts";
import { importsFor, isCoreImport } from "./imports.ts";
import { lowerLiterals } from "./literals.ts";
import { lowerNullable } from "./nullable.ts";
import type { Project } from "./project.ts";
import { lowerWaits } from "./resumable.ts";
import { lowerScopes } from "./scoped.ts";
import type { StaticData } from "./static-data.ts";
import { parse } from "./syntax.ts";

export const REGISTRY_PATH = "assembly/generated/registry.ts";

function rewrite(file: ts.SourceFile, pass: (file: ts.SourceFile, text: MagicString) => void): ts.SourceFile {
  const text = new MagicString(file.text);
  pass(file, text);
  return text.hasChanged() ? parse(file.fileName, text.toString()) : file;
}

/** The file that calls every file's part of each boot stage. */
export function registrySource(parts: { path: string; stage: Stage }[] = []): string {
  const imports = parts.map(
    ({ path, stage }, i) => `import { $${stage} as part${i} } from "../../${path.slice(0, -3)}";`,
  );
  const functions = STAGES.map((stage) => {
    const calls = parts.map((part, index) => (part.stage === stage ? `part${index}(); ` : ""));
    return `export function ${stage}(): void { ${calls.join("")}}`;
  });
  return [...imports, ...functions].join("\n");
}

export function transform(project: Project, data: StaticData): Map<string, string> {
  const output = new Map<string, string>();
  const parts: { path: string; stage: Stage }[] = [];
  for (const [path, original] of project.files) {
    let file = rewrite(rewrite(original, lowerNullable), (source, text) => {
      for (const node of source.statements.filter(isCoreImport)) {
        text.overwrite(node.getStart(), node.end, node.getText().replace(/[^\n]/g, " "));
      }
      lowerScopes(source, text, project);
      const { stages } = new Declarations(source, text, project, data);
      for (const stage of STAGES.filter((each) => stages[each].length)) {
        text.append(`\nexport function $${stage}(): void {\n${stages[stage].join("\n")}\n}`);
        parts.push({ path, stage });
      }
    });
    if (file.text.includes("wait(")) file = rewrite(file, (source, text) => lowerWaits(source, text, project));
    const text = new MagicString(file.text);
    const introduced = lowerLiterals(file, text, data);
    output.set(path, `${importsFor(file, project, introduced).join(" ")} ${text.toString()}`);
  }
  if (project.complaints.length) throw new Error(project.complaints.join("\n"));
  return output.set(REGISTRY_PATH, registrySource(parts));
}
