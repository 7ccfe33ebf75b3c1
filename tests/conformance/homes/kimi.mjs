export default { user: [".kimi-code", ".agents"], project: [".kimi-code", ".agents"] };
