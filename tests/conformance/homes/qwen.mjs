import { json, NAMES } from "./draw.mjs";

export default {
  user: [".qwen", ".agents"],
  project: [".qwen", ".agents"],
  settingsFiles: {
    user: [".qwen/settings.json"],
    project: [".qwen/settings.json"],
    admin: ["qwen-code/settings.json"],
  },
  settings: (draw) => json({ skills: { disabled: draw.some(NAMES, 20) } }),
};
