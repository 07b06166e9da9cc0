// Packs the package and installs it outside the checkout, once for all the tests of this folder.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export default function install({ provide }) {
  const root = join(import.meta.dirname, "../..");
  const project = mkdtempSync(join(tmpdir(), "krait project "));
  const npm = (cwd, ...args) => execFileSync("npm", [...args, "--ignore-scripts", "--silent"], { cwd }).toString();
  const tarball = join(project, npm(root, "pack", "--pack-destination", project).trim());
  writeFileSync(join(project, "package.json"), '{ "private": true, "type": "module" }');
  npm(project, "install", tarball, "--prefer-offline", "--no-audit");
  cpSync(join(root, "examples"), join(project, "examples"), { recursive: true });
  provide("project", project);
  provide("tarball", tarball);
  return () => rmSync(project, { recursive: true });
}
