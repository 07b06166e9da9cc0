// Builds the playground into build/playground/, and serves it. Usage: npm run playground [-- --port N | --picture FILE]
import { parseArgs } from "node:util";
import { buildPlayground } from "./web/playground.ts";
import { serve } from "./web/serve.ts";

const FOLDER = "build/playground";

const { values } = parseArgs({ options: { port: { type: "string" }, picture: { type: "string" } } });
await buildPlayground(FOLDER);

if (values.picture) {
  const { launch } = await import("./web/browsers.ts");
  const [server, browser] = [await serve(FOLDER), await launch("chromium")];
  const page = await browser.newPage();
  await page.setViewport({ width: 1280, height: 820, deviceScaleFactor: 1.5 });
  await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
  await page.goto(server.origin);
  await page.waitForFunction(`document.querySelector("#status").textContent.startsWith("Finished")`);
  await page.waitForNetworkIdle();
  await page.waitForSelector("mark");
  await page.screenshot({ path: values.picture as `${string}.png` });
  await browser.close();
  server.close();
} else {
  const asked = values.port ?? process.env.PORT;
  // If the usual port is taken, any will do.
  const { origin } = await (asked ? serve(FOLDER, Number(asked)) : serve(FOLDER, 8314).catch(() => serve(FOLDER)));
  console.log(`The playground is at ${origin}/`);
}
