- id: skillscope
  name: Check skills
  description: Checks the skills that a commit changes, by the rules of the agents that load them. It needs skillscope on the PATH.
  entry: skillscope check --changed
  language: system
  require_serial: true
