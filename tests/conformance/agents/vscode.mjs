// The listing in the first request of Copilot Chat's Local agent. It tells nothing of hidden skills.
// VS Code runs as code-server, and a headless Chromium types into its chat.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { firstRequest, installed, unescapeXml } from "../sandbox.mjs";

const require = createRequire(new URL("../vscode/", import.meta.url));
const SERVER = fileURLToPath(new URL("../vscode/node_modules/code-server/", import.meta.url));

export const { version } = require(join(SERVER, "lib/vscode/package.json"));

// The network namespace is this run's alone, so the port is free.
const ADDRESS = "127.0.0.1:8080";
const MODEL = "Stand-in";
const COMMAND = [
  installed("node-24/bin/node"),
  join(SERVER, "out/node/entry.js"),
  ...["--auth", "none", "--bind-addr", ADDRESS],
  ...["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"],
];
const OPENING_BRACE = /^(?:\s|\/\/.*|\/\*[^]*?\*\/)*\{/;
const ENTRY = /<skill>\n<name>([^<]*)<\/name>\n<description>([^<]*)<\/description>\n<file>(.*)<\/file>\n<\/skill>/g;

/** The case's settings, with chat turned on as it is in the desktop editor. */
function settingsOf(home) {
  const file = join(home, ".config/Code/User/settings.json");
  const text = (existsSync(file) && readFileSync(file, "utf8")) || "{}";
  return text.replace(OPENING_BRACE, '$&"chat.disableAIFeatures": false,');
}

function writeData(data, home, url) {
  // A server takes the settings that belong to a machine from a second file.
  for (const folder of ["User", "Machine"]) {
    mkdirSync(join(data, folder));
    writeFileSync(join(data, folder, "settings.json"), settingsOf(home));
  }
  const limits = { toolCalling: true, vision: false, maxInputTokens: 1_000_000, maxOutputTokens: 4000 };
  const models = [{ id: "m", name: MODEL, url: `${url}/v1/chat/completions`, ...limits }];
  const provider = { name: "p", vendor: "customendpoint", apiKey: "placeholder", apiType: "chat-completions", models };
  writeFileSync(join(data, "User/chatLanguageModels.json"), JSON.stringify([provider]));
}

function startBrowser(home) {
  const executablePath = process.env.PATH.split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)))
    .find(existsSync);
  if (!executablePath) throw new Error("chromium is not on PATH");
  const env = { HOME: home, PATH: process.env.PATH, TMPDIR: tmpdir() };
  // Chromium's own sandbox does not start as root.
  return require("playwright-core").chromium.launch({ executablePath, env, chromiumSandbox: process.getuid() !== 0 });
}

async function serverAnswers() {
  for (let tries = 0; tries < 300; tries++) {
    if (await fetch(`http://${ADDRESS}/healthz`).catch(() => false)) return;
    await sleep(200);
  }
  throw new Error("code-server did not start");
}

/** The palette shows only the commands that it had on opening, and extensions add theirs later. */
async function runCommand(page, title) {
  const row = page.locator(".quick-input-list .monaco-list-row", { hasText: title }).first();
  for (let tries = 1; ; tries++) {
    try {
      await page.keyboard.press("F1");
      await page.locator(".quick-input-box input").fill(`>${title}`, { timeout: 2000 });
      return await row.click({ timeout: 2000 });
    } catch (error) {
      if (tries === 20) throw error;
      await page.keyboard.press("Escape");
    }
  }
}

async function sayHello(browser, cwd) {
  await serverAnswers();
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  page.setDefaultTimeout(60_000);
  await page.goto(`http://${ADDRESS}/?folder=${encodeURIComponent(cwd)}`);
  const input = page.locator(".interactive-input-part .monaco-editor").first();
  await input.waitFor();
  // A model of one's own comes into use once this list has shown it.
  await runCommand(page, "Chat: Manage Language Models");
  await page.locator(".monaco-list-row", { hasText: MODEL }).first().waitFor();
  await page.keyboard.press("Escape");
  await page.locator(".interactive-input-part", { hasText: MODEL }).first().waitFor();
  await input.click();
  await page.keyboard.type("hello");
  await page.keyboard.press("Enter");
}

export async function ask(place) {
  const data = mkdtempSync(join(tmpdir(), "vscode-"));
  const launch = (url) => {
    writeData(data, place.home, url);
    return [[...COMMAND, "--user-data-dir", data], { EXTENSIONS_GALLERY: "{}" }];
  };
  let browser;
  try {
    browser = await startBrowser(data);
    const texts = await firstRequest(place, launch, () => sayHello(browser, place.cwd));
    if (!texts) throw new Error("VS Code made no request");
    const listing = texts.map((text) => text.match(/<skills>\n[^]*<\/skills>/)?.[0]).find(Boolean) ?? "";
    const skills = [...listing.matchAll(ENTRY)]
      .filter(([, , , path]) => !path.startsWith(SERVER))
      .map(([, name, description, path]) => ({
        name: unescapeXml(name),
        status: "listed",
        path,
        description: unescapeXml(description),
      }));
    return { skills, listing };
  } finally {
    await browser?.close();
    rmSync(data, { recursive: true, force: true, maxRetries: 5 });
  }
}
