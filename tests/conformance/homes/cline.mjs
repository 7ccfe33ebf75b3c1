export default { user: [".cline", ".agents"], project: [".cline", ".agents", ".claude"] };
