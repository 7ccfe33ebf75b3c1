import { json, NAMES } from "./draw.mjs";

export default {
  user: [".factory", ".agents"],
  project: [".factory", ".agents"],
  settingsFiles: {
    user: [".factory/settings.json"],
    project: [".factory/settings.json", ".factory/settings.local.json"],
    admin: [],
  },
  settings: (draw) => json({ disabledSkills: draw.some(NAMES, 20) }),
};
