export default { user: [".config/amp", ".agents", ".claude"], project: [".agents", ".claude"] };
