import { resolve } from "node:path";
import { defineConfig } from "vitest/config";
import { ENTRIES } from "./vite.config.ts";

// One for each run, so that two can overlap.
process.env.TEST_SCRATCH ??= resolve(`.cache/test-scratch/${process.pid}`);

export default defineConfig({
  test: {
    globalSetup: "test/support/scratch.ts",
    // Most of an end-to-end test is waiting for a browser.
    maxWorkers: "100%",
    projects: [
      {
        resolve: { alias: ENTRIES },
        // Importing takes longer than testing, so the files share their modules.
        test: { name: "unit", include: ["test/unit/**/*.test.ts"], isolate: false, testTimeout: 30_000 },
      },
      {
        resolve: { alias: ENTRIES },
        test: {
          name: "e2e",
          include: ["test/e2e/**/*.test.ts"],
          globalSetup: "test/support/setup.ts",
          testTimeout: 180_000,
          hookTimeout: 300_000,
        },
      },
    ],
  },
});
