import { resolve } from "node:path";
import { defineConfig } from "vitest/config";

// The tests stay out of the user's own folders.
const env = { KRAIT_CACHE: resolve("build/compiled"), KRAIT_PACKAGES: resolve("build/site-packages") };
const common = { testTimeout: 60_000, hookTimeout: 120_000, expect: { poll: { timeout: 30_000 } }, env };

export default defineConfig({
  test: {
    maxWorkers: "100%",
    projects: [
      { test: { ...common, name: "node", include: ["tests/**/*.test.ts"], exclude: ["tests/web/**"] } },
      { test: { ...common, name: "web", include: ["tests/web/*.test.ts"], globalSetup: "tests/web/install.ts" } },
    ],
  },
});
