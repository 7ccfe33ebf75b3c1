export default { user: [".kilo", ".config/kilo", ".agents"], project: [".kilo", ".agents"] };
