import { svelte } from "@sveltejs/vite-plugin-svelte";
import icons from "unplugin-icons/vite";
import { defineConfig } from "vite";

export default defineConfig({
  // Icons are compiled to plain markup. Putting them together in the page would delay the first rows.
  plugins: [svelte(), icons({ compiler: "svelte" })],
  // The oldest web view that has the `dialog` element.
  build: { target: "safari15.4", reportCompressedSize: false, chunkSizeWarningLimit: 800 },
  logLevel: "warn",
});
