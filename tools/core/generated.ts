// The core's source together with the files that the build generates for it.
import { cached } from "../shared/cache.ts";
import { unicodeTablesSource } from "../unicode/tables.ts";
import { instructionsSource } from "./instructions.ts";
import { loopSource } from "./loop.ts";
import { Project } from "./project.ts";
import { REGISTRY_PATH, registrySource } from "./transform.ts";

const unicodeTables = await cached("unicode-tables", ["tools/unicode"], unicodeTablesSource);

export function readProject(debug = false): Project {
  const project = Project.read();
  project.add("assembly/generated/options.ts", `@inline export const DEBUG: bool = ${debug};`);
  project.add("assembly/generated/unicode.ts", unicodeTables);
  project.add("assembly/generated/instructions.ts", instructionsSource(project));
  project.add("assembly/generated/loop.ts", loopSource(project));
  project.add(REGISTRY_PATH, registrySource());
  return project;
}
