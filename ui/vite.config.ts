import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [svelte()],
  // The oldest web view that has the `dialog` element.
  build: { target: "safari15.4", reportCompressedSize: false, chunkSizeWarningLimit: 800 },
  logLevel: "warn",
});
