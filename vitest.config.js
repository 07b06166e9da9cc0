import { resolve } from "node:path";
import { defineConfig } from "vitest/config";

// The tests stay out of the user's own folders.
const env = { KRAIT_CACHE: resolve("build/compiled"), KRAIT_PACKAGES: resolve("build/site-packages") };

export default defineConfig({
  test: { include: ["tests/**/*.test.ts"], testTimeout: 60_000, maxWorkers: "100%", env },
});
