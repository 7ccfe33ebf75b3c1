#!/bin/sh
# Installs the versions in package.json, or with "newest" the newest ones. Chromium must be on PATH.
set -eu
cd "$(dirname "$0")"

install() {
  npm install --ignore-scripts --omit=dev --legacy-peer-deps --no-audit --no-fund --loglevel=error "$@"
}

if [ "${1:-}" = newest ]; then
  install --no-package-lock --save-exact code-server@latest playwright-core@latest
else
  install --no-package-lock
fi
# The package's own script would also compile native modules, which a chat does not need.
for folder in lib/vscode lib/vscode/extensions; do
  (cd "node_modules/code-server/$folder" && install)
done
