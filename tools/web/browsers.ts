// Starts the browsers that are installed. KRAIT_CHROMIUM and KRAIT_FIREFOX name ones that are not on the path.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import puppeteer, { type Browser } from "puppeteer-core";

const PROGRAMS = {
  chromium: ["chromium", "chromium-browser", "google-chrome"],
  firefox: ["firefox", "firefox-esr"],
  node26: [],
  deno: ["deno"],
  bun: ["bun"],
};

export function findProgram(name: keyof typeof PROGRAMS): string | undefined {
  const folders = process.env.PATH!.split(delimiter);
  const paths = PROGRAMS[name].flatMap((program) => folders.map((folder) => join(folder, program)));
  return process.env[`KRAIT_${name.toUpperCase()}`] ?? paths.find(existsSync);
}

export function launch(name: "chromium" | "firefox"): Promise<Browser> {
  const executablePath = findProgram(name);
  if (!executablePath) throw new Error(`${name} is not on the path: install it, or set KRAIT_${name.toUpperCase()}`);
  const common = { executablePath, timeout: 120_000, protocolTimeout: 0 };
  if (name === "firefox") return puppeteer.launch({ ...common, browser: "firefox" });
  const quiet = ["--disable-gpu", "--disable-quic", "--disable-component-update"];
  // It refuses to start as root with its sandbox on.
  return puppeteer.launch({ ...common, args: [...quiet, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])] });
}
