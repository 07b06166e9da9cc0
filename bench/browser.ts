// Runs the playground's race against Pyodide, on every program. Usage: npm run bench:browser [-- --firefox] [--json FILE]
import { parseArgs } from "node:util";
import { launch } from "../tools/web/browsers.ts";
import { buildPlayground } from "../tools/web/playground.ts";
import { serve } from "../tools/web/serve.ts";
import { runCommand, writeJson } from "./command.ts";
import { compare, formatTable, type Row } from "./report.ts";

const FOLDER = "build/playground";
const PEERS = ["krait", "pyodide"];

async function main(): Promise<void> {
  const { values } = parseArgs({ options: { firefox: { type: "boolean" }, json: { type: "string" } } });
  await buildPlayground(FOLDER);
  const browser = await launch(values.firefox ? "firefox" : "chromium");
  const server = await serve(FOLDER);
  try {
    const page = await browser.newPage();
    const status = (id: string): string => `document.getElementById("${id}").textContent`;
    page.setDefaultTimeout(0);
    await page.goto(server.origin);
    await page.waitForFunction(`/^(Finished|Failed)/.test(${status("status")})`);
    for (const id of ["race-tab", "all-programs", "start-race"]) await page.click(`#${id}`);
    await page.waitForFunction(`/^(Done|The race failed)/.test(${status("race-status")})`, { polling: 2000 });
    const outcome = (await page.evaluate(status("race-status"))) as string;
    if (!outcome.startsWith("Done")) throw new Error(outcome);
    const rows = (await page.evaluate(`document.getElementById("lanes").dataset.rows`)) as string;
    const { first, warm } = JSON.parse(rows) as Record<string, Row[]>;
    console.log(await browser.version(), outcome);
    console.log(formatTable("first call, ms", first, PEERS));
    console.log(formatTable("warm, ms", warm, PEERS));
    writeJson(values.json, { peers: PEERS, first: compare(first, PEERS), warm: compare(warm, PEERS) });
  } finally {
    server.close();
    await browser.close();
  }
}

await runCommand(main);
