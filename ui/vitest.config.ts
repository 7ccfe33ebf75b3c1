import { defineConfig, mergeConfig } from "vitest/config";
import build from "./vite.config";

export default mergeConfig(
  build,
  defineConfig({
    // Svelte's build for servers has no reactivity.
    resolve: { conditions: ["browser"] },
    test: { include: ["tests/*.test.ts"], environment: "happy-dom", restoreMocks: true },
  }),
);
