// Pi's own resource loader, called in this process. Extensions are never run and nothing is installed.
import { parseArgs } from "node:util";
import { installed, versionOf, xmlListing } from "../sandbox.mjs";

const PACKAGE = "@earendil-works/pi-coding-agent";
const MODULES = [
  "config",
  "utils/paths",
  "core/resource-loader",
  "core/settings-manager",
  "core/skills",
  "core/trust-manager",
  "core/project-trust",
];
const FLAG = { type: "boolean" };
const OPTIONS = {
  skill: { type: "string", multiple: true, default: [] },
  "no-skills": FLAG,
  "assume-trusted": FLAG,
  "assume-untrusted": FLAG,
};

process.env.PI_OFFLINE = "1";
const pi = Object.assign(
  {},
  ...(await Promise.all(MODULES.map((name) => import(installed(`${PACKAGE}/dist/${name}.js`))))),
);

export const version = versionOf(PACKAGE);

export async function ask({ home, cwd, args, env }) {
  const { values: flags } = parseArgs({ args, options: OPTIONS });
  delete process.env.PI_CODING_AGENT_DIR;
  Object.assign(process.env, { HOME: home }, env);
  process.chdir(cwd);
  try {
    return await load(process.cwd(), flags);
  } finally {
    process.chdir("/");
  }
}

async function load(cwd, flags) {
  const started = performance.now();
  const agentDir = pi.getAgentDir();
  const settings = (projectTrusted) => pi.SettingsManager.create(cwd, agentDir, { projectTrusted });
  const settingsManager = settings(
    await pi.resolveProjectTrusted({
      cwd,
      trustOverride: flags["assume-untrusted"] ? false : flags["assume-trusted"],
      trustStore: new pi.ProjectTrustStore(agentDir),
      defaultProjectTrust: settings(false).getDefaultProjectTrust(),
      projectTrustContext: { cwd, mode: "print", hasUI: false },
    }),
  );
  // Pi reads a string here as one path per character, so a "/" in it would scan the whole disk.
  if (
    [settingsManager.getGlobalSettings(), settingsManager.getProjectSettings()].some(
      (s) => typeof s.skills === "string",
    )
  )
    throw new Error("refused: the `skills` setting is a string, not a list");
  const loader = new pi.DefaultResourceLoader({
    cwd,
    agentDir,
    settingsManager,
    additionalSkillPaths: flags.skill.map((path) => pi.resolvePath(path, cwd)),
    noSkills: flags["no-skills"] === true,
    noExtensions: true,
    noPromptTemplates: true,
    noThemes: true,
    noContextFiles: true,
  });
  await loader.reload();
  const loadMs = performance.now() - started;
  const { skills, diagnostics } = loader.getSkills();
  return {
    skills: [
      ...skills.map((s) => ({
        name: s.name,
        status: s.disableModelInvocation ? "hidden" : "listed",
        path: s.filePath,
        description: s.description,
      })),
      ...diagnostics.flatMap(({ collision: c }) =>
        c ? [{ name: c.name, status: "shadowed", path: c.loserPath }] : [],
      ),
    ],
    listing: xmlListing([pi.formatSkillsForPrompt(skills)]).listing,
    loadMs,
  };
}
