name: Check the agents' newest versions

on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  newest:
    runs-on: ubuntu-24.04
    timeout-minutes: 300
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: Swatinem/rust-cache@v2
      - run: cargo build --locked --bin skillscope --package skillscope
      # As root, since the agents run in namespaces of their own, and Gemini CLI takes settings in /etc only from root.
      - name: Record the newest versions
        run: sudo env "PATH=$PATH" node tests/conformance/newest.mjs | tee changes.txt
      - name: Hold Skillscope to the new answers
        run: node tests/conformance/check.mjs target/debug/skillscope tests/conformance/cases/*.json
      - name: Try homes that were never tried
        run: sudo env "PATH=$PATH" node tests/conformance/random.mjs target/debug/skillscope --from "$((GITHUB_RUN_NUMBER * 1000))" --keep
      - name: Sum up
        if: always()
        run: sed 's/^/    /' changes.txt >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: recordings
          path: |
            tests/conformance/cases
            tests/conformance/package.json
            tests/conformance/requirements.txt
            tests/conformance/vscode/package.json
