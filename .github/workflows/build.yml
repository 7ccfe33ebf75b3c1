name: Test, bundle and release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  # On each system, scripts/test also starts the real window.
  test:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, macos-15, windows-2025]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - uses: Swatinem/rust-cache@v2
      - run: scripts/test ${{ runner.os == 'Linux' && '--all' || '' }}

  package:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        system: [macos-15, macos-15-intel, windows-2025]
        include:
          # A .deb needs the C library that it was built with, or a later one. So it is built on Debian 12.
          - system: ubuntu-24.04
            container: rust:1.95-bookworm
    container: ${{ matrix.container }}
    env:
      IS_RELEASE: ${{ github.ref_type == 'tag' }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: Swatinem/rust-cache@v2
        with:
          key: ${{ matrix.system }}
      - name: Check that the tag is the version
        if: env.IS_RELEASE == 'true'
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      # Dependencies' build scripts run here, where there is no secret yet.
      - run: scripts/package --build-only
      - name: Set up signing for Windows, if there is an account
        if: env.IS_RELEASE == 'true' && runner.os == 'Windows' && vars.AZURE_SIGNING_ENDPOINT != ''
        env:
          ENDPOINT: ${{ vars.AZURE_SIGNING_ENDPOINT }}
          ACCOUNT: ${{ vars.AZURE_SIGNING_ACCOUNT }}
          PROFILE: ${{ vars.AZURE_SIGNING_PROFILE }}
        run: |
          cargo install --locked artifact-signing-cli@0.12
          echo "WINDOWS_SIGN_COMMAND=artifact-signing-cli -e $ENDPOINT -a $ACCOUNT -c $PROFILE %1" >>"$GITHUB_ENV"
      - run: scripts/package --bundle-only
        env:
          APPLE_CERTIFICATE: ${{ github.ref_type == 'tag' && secrets.APPLE_CERTIFICATE || '' }}
          APPLE_CERTIFICATE_PASSWORD: ${{ github.ref_type == 'tag' && secrets.APPLE_CERTIFICATE_PASSWORD || '' }}
          APPLE_SIGNING_IDENTITY: ${{ github.ref_type == 'tag' && secrets.APPLE_SIGNING_IDENTITY || '' }}
          APPLE_ID: ${{ github.ref_type == 'tag' && secrets.APPLE_ID || '' }}
          APPLE_PASSWORD: ${{ github.ref_type == 'tag' && secrets.APPLE_PASSWORD || '' }}
          APPLE_TEAM_ID: ${{ github.ref_type == 'tag' && secrets.APPLE_TEAM_ID || '' }}
          AZURE_CLIENT_ID: ${{ github.ref_type == 'tag' && secrets.AZURE_CLIENT_ID || '' }}
          AZURE_CLIENT_SECRET: ${{ github.ref_type == 'tag' && secrets.AZURE_CLIENT_SECRET || '' }}
          AZURE_TENANT_ID: ${{ github.ref_type == 'tag' && secrets.AZURE_TENANT_ID || '' }}
      - uses: actions/upload-artifact@v6
        with:
          name: skillscope-${{ runner.os }}-${{ runner.arch }}
          if-no-files-found: error
          path: target/release/dist/*

  release:
    if: github.ref_type == 'tag'
    needs: [test, package]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: skillscope-*
          path: bundles
          merge-multiple: true
      - run: cd bundles && sha256sum -- * >../SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes bundles/* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
