// Everything that the build makes from assembly/. Loading the compilers takes seconds, so only a cache miss imports it.
import { boundarySource } from "../boundary.ts";
import { compileCore, type Core } from "./compile.ts";
import { Project } from "./project.ts";

export interface BuiltCore extends Core {
  boundary: string;
  moduleNames: string[];
}

export async function buildCore(debug: boolean, optimize: boolean): Promise<BuiltCore> {
  const project = Project.read();
  const texts = [...project.files.values()].map(({ text }) => text);
  return {
    ...(await compileCore({ debug, optimize, sourceDirectory: "build/source" })),
    boundary: boundarySource(project),
    moduleNames: texts.flatMap((text) => [...text.matchAll(/= defineModule\("(\w+)"\)/g)].map(([, name]) => name)),
  };
}
