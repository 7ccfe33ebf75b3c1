export default { user: [".openclaw", ".agents", ".openclaw/workspace"], project: [] };
