// node newest.mjs [AGENT]...
// Installs every agent's newest version, records its cases again, and prints what changed.
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const here = { cwd: fileURLToPath(new URL(".", import.meta.url)), stdio: "inherit" };
const chosen = process.argv.slice(2);
const { dependencies } = JSON.parse(readFileSync(new URL("package.json", import.meta.url), "utf8"));
// Node itself is only what the agents run on.
const packages = Object.keys(dependencies).filter((name) => !name.startsWith("node-"));
const install = ["install", "--ignore-scripts", "--save-exact", "--no-audit", "--no-fund", "--loglevel=error"];
execFileSync("npm", [...install, ...packages.map((name) => `${name}@latest`)], here);
execFileSync("python3", ["-m", "venv", ".venv"], here);
const WHEELS = { hermes: "hermes-agent", antigravity: "google-antigravity" };
execFileSync(".venv/bin/pip", ["install", "--quiet", "--upgrade", ...Object.values(WHEELS)], here);
const pin = async ([agent, wheel]) => `${wheel}==${(await import(`./agents/${agent}.mjs`)).version}\n`;
writeFileSync(
  new URL("requirements.txt", import.meta.url),
  (await Promise.all(Object.entries(WHEELS).map(pin))).join(""),
);

// A release of code-server can name a package that is not to be had. That must not keep the other agents from being checked.
const pinned = readFileSync(new URL("vscode/package.json", import.meta.url));
if (spawnSync("vscode/install.sh", ["newest"], here).status !== 0) {
  console.log("vscode: the newest version does not install, so the pinned one is recorded");
  writeFileSync(new URL("vscode/package.json", import.meta.url), pinned);
  execFileSync("vscode/install.sh", here);
}

const isChosen = (file) => chosen.length === 0 || chosen.includes(file.split(/[-.]/)[0]);
const files = readdirSync(new URL("cases", import.meta.url)).filter(isChosen);
const { status } = spawnSync(process.execPath, ["record.mjs", ...files.map((file) => `cases/${file}`)], here);
process.exitCode = status ?? 1;
