#!/usr/bin/env bash
# The extension passes its linter and type checker. Packaged, it then works in a real VS Code.
# shellcheck source=.ci/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=.ci/hosts/lib.sh
source .ci/hosts/lib.sh
needs_command npm npm

cd editors/vscode
npm ci --silent --no-audit --no-fund
npm run --silent check
npm run --silent package >/dev/null
[[ "skillkit $(node -p 'require("./package.json").version')" == "$("$SKILLKIT" --version)" ]] ||
    fail "the extension's version is not the program's"

needs_vscode
mkdir "$SCRATCH/bin"
ln -s "$SKILLKIT" "$SCRATCH/bin/skillkit"
cp -R "$REPO/fixtures/valid" "$SCRATCH/project"
# Namespaces of their own cut the editor and the browser off from the network, and end them with the test.
HOME=$SCRATCH SHELL=/bin/sh unshare --map-root-user --net --pid --kill-child --mount-proc \
    bash -c 'ip link set lo up && node test/editor.mjs "$@"' test "$SCRATCH" "$(command -v chromium)"
