- id: skillscope
  name: Check skills
  description: Checks the skills that a commit changes, by the rules of the agents that load them. It needs skillscope on the PATH.
  entry: skillscope check --changed
  language: system
  require_serial: true
  # Links count too. A commit that only deletes names no file, and a name with a dash in front would pass for an option.
  types: []
  always_run: true
  exclude: ^-
