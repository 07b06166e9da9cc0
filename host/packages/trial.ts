// How a wheel without its C extension is tried: in an interpreter that sees nothing but packages.

/** Where an embedded interpreter has its packages. */
export const PACKAGES_FOLDER = "/site-packages";
/** Where a trial sees those that the command has installed already. */
export const INSTALLED_FOLDER = "/installed";

export function placeFiles(files: Map<string, Uint8Array>): Record<string, Uint8Array> {
  return Object.fromEntries([...files].map(([path, contents]) => [`${PACKAGES_FOLDER}/${path}`, contents]));
}

export function trialFor(modules: string[], files: Map<string, Uint8Array>) {
  const ignore = (): void => undefined;
  return {
    code:
      `import sys; sys.path += ${JSON.stringify([PACKAGES_FOLDER, INSTALLED_FOLDER])}\n` +
      `for name in ${JSON.stringify(modules)}: __import__(name)`,
    options: { files: placeFiles(files), stdout: ignore, stderr: ignore, limits: { maxMemoryBytes: 1 << 30 } },
  };
}
